package main

import (
	"github.com/spf13/cobra"

	"github.com/tact-notify/tact/scripts/ops/terminal"
	"github.com/tact-notify/tact/scripts/simulate"
	"github.com/tact-notify/tact/scripts/simulate/eventfile"
	"github.com/tact-notify/tact/scripts/simulate/split"
)

// runSimulation uses every core, and shows a bar on a terminal.
func runSimulation(cmd *cobra.Command, events []eventfile.Event, unread []eventfile.Problem, options simulate.Options) (*simulate.Result, error) {
	bar := terminal.NewBar(cmd.ErrOrStderr())
	defer bar.Clear()
	options.Parts, options.Progress = split.Wanted(len(events)), bar.Start
	return simulate.Run(cmd.Context(), events, unread, options)
}

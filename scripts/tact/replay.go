package main

import (
	"time"

	"github.com/spf13/cobra"

	"github.com/tact-notify/tact/scripts/ops/terminal"
	"github.com/tact-notify/tact/scripts/simulate/replay"
	"github.com/tact-notify/tact/shared/rules/policy"
)

type replayFlags struct {
	target targetFlags
	// output has the flags that replay shares with simulate.
	output       simulateFlags
	since, until string
}

func replayCommand() *cobra.Command {
	var f replayFlags
	cmd := &cobra.Command{
		Use:   "replay --against POLICY",
		Short: "Show what another policy would have done to a stack's real requests",
		Long: `Runs the stack's recorded requests through the simulator, against people's current profiles,
and prints what would differ from what happened. It only reads the stack, and sends nothing.

What depends on data or on a confirm URL is taken as it turned out.`,
		Example: "  tact replay --since 7d --against new.yaml",
		Args:    cobra.NoArgs,
		RunE:    escapingErrors(func(cmd *cobra.Command, _ []string) error { return f.run(cmd) }),
	}
	f.target.register(cmd)
	flags := cmd.Flags()
	flags.StringVar(&f.since, "since", "7d", "start at `TIME`: an instant, a date, or an age such as 12h")
	flags.StringVar(&f.until, "until", "", "stop before `TIME` (default: now)")
	flags.StringVar(&f.output.against, "against", "", "the `POLICY` file to try")
	flags.BoolVar(&f.output.json, "json", false, "print a JSON line for each message that would differ, then a summary")
	flags.StringVar(&f.output.html, "html", "", "also write a report with charts to `FILE`")
	return cmd
}

func (f *replayFlags) run(cmd *cobra.Command) error {
	span, err := spanFlags{f.since, f.until}.parsePast(time.Now())
	if err != nil {
		return err
	}
	if f.output.against == "" {
		return usagef("--against: is required; name the policy file to try")
	}
	bundle, err := f.output.loadAgainst(cmd, "")
	if err != nil {
		return err
	}
	if _, err := f.output.meter(cmd, ""); err != nil { // It checks --html.
		return err
	}
	if err := f.output.spareFiles(f.output.against, bundle); err != nil {
		return err
	}
	against, err := policy.Parse([]byte(bundle))
	if err != nil {
		return err
	}
	stack, err := f.target.connect(cmd)
	if err != nil {
		return err
	}
	traffic, err := stack.Traffic(cmd.Context(), span)
	if err != nil {
		return err
	}
	bar := terminal.NewBar(cmd.ErrOrStderr())
	comparison, err := replay.Run(cmd.Context(), traffic, against, bar.Start)
	if bar.Clear(); err != nil {
		return err
	}
	return f.output.printComparison(cmd, comparison, "Real traffic", nil)
}

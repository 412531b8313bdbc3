package main

import (
	"slices"

	"github.com/spf13/cobra"

	"github.com/tact-notify/tact/scripts/ops/doctor"
	"github.com/tact-notify/tact/scripts/ops/doctor/live"
	"github.com/tact-notify/tact/scripts/ops/terminal"
)

// withLive gives the doctor command --live, which runs in place of its checks.
func withLive(cmd *cobra.Command, f *doctorFlags) *cobra.Command {
	wanted := cmd.Flags().Bool("live", false, "instead, make throwaway people, send to SES's mailbox simulator, follow each hop, and erase them")
	checks, liveRun := cmd.RunE, escapingErrors(f.runLive)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		switch {
		case *wanted && cmd.Flags().Changed("plan"):
			return usagef("--live and --plan: each takes the place of the checks; give one")
		case *wanted:
			return liveRun(cmd, args)
		}
		return checks(cmd, args)
	}
	return cmd
}

func (f *doctorFlags) runLive(cmd *cobra.Command, _ []string) error {
	stack, err := f.connect(cmd)
	if err != nil {
		return err
	}
	progress := func(doctor.Finding) {}
	if !f.json {
		warnf(cmd, "Sending three emails to SES's mailbox simulator. One waits for Scheduler, so this takes about two minutes.")
		progress = func(hop doctor.Finding) { warnf(cmd, "  %s: %s", hop.Check, hop.Status) }
	}
	report := live.Run(cmd.Context(), stack, progress)
	failed := slices.IndexFunc(report.Checks, func(hop doctor.Finding) bool { return hop.Status != doctor.OK })
	err = f.print(cmd, report, func(p *terminal.Page) {
		if showFindings(p, report); failed >= 0 && cmd.Context().Err() == nil {
			p.Linef("The first hop that failed is %s.", report.Checks[failed].Check)
		}
	})
	if err == nil && failed >= 0 {
		return errReported
	}
	return err
}

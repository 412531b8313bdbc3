package main

import (
	"slices"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"github.com/tact-notify/tact/scripts/ops/doctor"
	"github.com/tact-notify/tact/scripts/ops/operator"
	"github.com/tact-notify/tact/scripts/ops/terminal"
	"github.com/tact-notify/tact/shared/model/channel"
)

const mostPlanned = 1_000_000_000

// addPlan gives the doctor command --plan, with which it plans in place of checking.
func (f *doctorFlags) addPlan(cmd *cobra.Command) {
	var goal doctor.Goal
	flags, check := cmd.Flags(), cmd.RunE
	flags.IntVar(&goal.Followers, "plan", 0, "in place of checking, say which quotas and parameters a fan-out to so many `FOLLOWERS` needs")
	flags.DurationVar(&goal.Within, "within", 10*time.Minute, "with --plan, the `TIME` in which all are to be handed off")
	flags.StringVar((*string)(&goal.Channel), "channel", string(channel.Email), "with --plan, the `CHANNEL` that they are reached on")
	plan := escapingErrors(func(cmd *cobra.Command, _ []string) error { return f.plan(cmd, goal) })
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		switch {
		case flags.Changed("plan"):
			return plan(cmd, args)
		case flags.Changed("within") || flags.Changed("channel"):
			return usagef("--within and --channel: are for a plan; add --plan FOLLOWERS")
		}
		return check(cmd, args)
	}
}

func checkGoal(goal doctor.Goal) error {
	var names []channel.Name
	for _, spec := range channel.Specs {
		names = append(names, spec.Name)
	}
	switch {
	case goal.Followers < 1 || goal.Followers > mostPlanned:
		return usagef("--plan: %d is not a number of followers; give one from 1 to %d", goal.Followers, mostPlanned)
	case goal.Within < time.Second:
		return usagef("--within: %v is under a second; give a time such as 10m", goal.Within)
	case !slices.Contains(names, goal.Channel):
		return usagef("--channel: %q is not a channel; use one of %v", goal.Channel, names)
	}
	return nil
}

func (f *doctorFlags) plan(cmd *cobra.Command, goal doctor.Goal) error {
	if err := checkGoal(goal); err != nil {
		return err
	}
	target, err := f.target(cmd)
	if err != nil {
		return err
	}
	subject := doctor.Target{Name: target.Stack, Local: target.Endpoint != ""}
	if subject.AWS, err = target.AWS(cmd.Context()); err == nil {
		subject.Stack, err = operator.ConnectWith(cmd.Context(), target, subject.AWS)
	}
	if err != nil { // A plan is also wanted before the first deploy.
		warnf(cmd, "The plan is for a new stack in a new account, since none could be read: %v", err)
	}
	plan, err := doctor.PlanFor(cmd.Context(), subject, goal)
	if err != nil {
		return err
	}
	if err := f.print(cmd, plan, func(p *terminal.Page) { showPlan(p, plan) }); err != nil {
		return err
	}
	if plan.ShortestSeconds > plan.WithinSeconds {
		return errReported
	}
	return nil
}

func showPlan(p *terminal.Page, plan doctor.Plan) {
	within, shortest := time.Duration(plan.WithinSeconds)*time.Second, time.Duration(plan.ShortestSeconds)*time.Second
	if shortest > within {
		p.Linef("%v is too short. With room to spare, the least is %v, and the plan is for that.", within, shortest)
	}
	p.Linef("To reach %s by %s within %v, with a MemorySize of %d:", terminal.Plural(plan.Followers, "follower"), plan.Channel, max(within, shortest), plan.MemorySize)
	p.Row()
	p.Row("", "", "Now", "Needed")
	for _, s := range plan.Settings {
		verdict, have := "ok", "none"
		if s.Raise {
			verdict = "raise"
		}
		switch {
		case s.Have == nil && s.Assumed:
			verdict, have = "check", "?"
		case s.Have == nil:
			verdict = "set"
		case s.Assumed:
			have = strconv.Itoa(*s.Have) + "?"
		default:
			have = strconv.Itoa(*s.Have)
		}
		p.Row(verdict, s.Name, have, s.Need, s.Fix)
	}
	p.Row()
	p.Linef("? was not read; a number before it is the default. The figures are modelled, not measured on AWS.")
}

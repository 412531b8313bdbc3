// Package replay runs a stack's recorded traffic through the real handlers under another policy, and
// compares that with what happened. It runs wholly in this process, and calls no provider, confirm URL or model.
package replay

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"time"

	"github.com/tact-notify/tact/scripts/local"
	"github.com/tact-notify/tact/scripts/local/timeline"
	"github.com/tact-notify/tact/scripts/ops/operator"
	"github.com/tact-notify/tact/scripts/ops/terminal"
	"github.com/tact-notify/tact/scripts/simulate"
	"github.com/tact-notify/tact/scripts/simulate/eventfile"
	"github.com/tact-notify/tact/scripts/simulate/split"
	"github.com/tact-notify/tact/shared/adapter/archive"
	"github.com/tact-notify/tact/shared/model/message"
	"github.com/tact-notify/tact/shared/model/person"
	"github.com/tact-notify/tact/shared/rules/policy"
)

// Run replays traffic as if against had been applied when its span began. What came
// before runs under the policy of that time, so that caps, states and sequences start as they stood.
// progress is told how many events there are, and returns what is called for each, concurrently.
func Run(ctx context.Context, t *operator.Traffic, against *policy.Policy, progress func(events int) (played func())) (*simulate.Comparison, error) {
	inputs := inputsOf(t, against)
	r := run{traffic: t, against: against, withheld: withheldOf(t, against), start: t.Span.Since}
	if len(inputs) > 0 && inputs[0].at.Before(r.start) {
		r.start = inputs[0].at
	}
	r.order = inRecordedOrder(t.Rows, against, r.withheld)
	var err error
	if r.first, err = withoutText(t.Policy, r.withheld); err != nil {
		return nil, err
	}
	if r.second, err = withoutText(against.Source, r.withheld); err != nil {
		return nil, err
	}
	earlier, err := policy.Parse([]byte(r.first))
	if err != nil {
		return nil, err
	}
	parts := split.Events(inputs, input.event, split.Wanted(len(inputs)), earlier, against)
	r.played = progress(split.Count(parts))
	rows, letters := make([][]simulate.Row, len(parts)), make([][]string, len(parts))
	err = split.Run(len(parts), func(i int) (err error) {
		rows[i], letters[i], err = r.onOneStack(ctx, parts[i])
		return err
	})
	if err != nil {
		return nil, err
	}
	was, would := outcomes(t, slices.Concat(rows...), r.withheld)
	invalid, notes := refusals(slices.Concat(letters...), inputs)
	comparison := simulate.Compare(simulate.NewResult(was, 0, nil), simulate.NewResult(would, invalid, notes))
	comparison.Caveats = caveats(t)
	return comparison, nil
}

// run is what the stacks of one replay share. They only read it.
type run struct {
	traffic  *operator.Traffic
	against  *policy.Policy
	withheld withheld
	start    time.Time
	played   func()
	order    func(now func() time.Time) timeline.Copies
	// first and second are the policies before and in the span, without text.
	first, second string
}

func (r run) onOneStack(ctx context.Context, inputs []input) (_ []simulate.Row, deadLetters []string, err error) {
	t := r.traffic
	var rt *local.Runtime
	order := r.order(func() time.Time { return rt.Now() })
	rt, err = local.New(ctx, local.Options{
		Start: r.start, Policy: r.first, Rates: r.against.Rates, Web: r.withheld, Outbox: io.Discard, QueueCopies: order, Direct: true,
	})
	if err != nil {
		return nil, nil, err
	}
	defer func() { err = errors.Join(err, rt.Close()) }()
	if err := copyProfiles(ctx, rt, t, inputs); err != nil {
		return nil, nil, err
	}
	rows := simulate.NewCollector(rt)
	since, _ := slices.BinarySearchFunc(inputs, t.Span.Since, func(in input, at time.Time) int { return in.at.Compare(at) })
	if err := r.play(ctx, rt, rows, inputs[:since], t.Span.Since); err != nil {
		return nil, nil, err
	}
	if err := rt.ApplyPolicy(ctx, r.second); err != nil {
		return nil, nil, err
	}
	if err := r.play(ctx, rt, rows, inputs[since:], t.ReadAt); err != nil {
		return nil, nil, err
	}
	replayed, err := rows.Finish(ctx)
	return replayed, rt.DeadLetters(), err
}

func (r run) play(ctx context.Context, rt *local.Runtime, rows *simulate.Collector, inputs []input, until time.Time) error {
	for _, in := range inputs {
		if in.at.After(until) {
			break
		}
		err := errors.Join(rt.RunUntil(ctx, in.at), rows.Before(ctx, in.Event))
		if in.pauses != nil {
			err = errors.Join(err, rt.SetPauses(ctx, in.pauses.ByCategory))
		} else {
			err = errors.Join(err, rt.Put(in.Event))
		}
		if err != nil {
			return fmt.Errorf("replay at %s: %w", in.at.Format(time.RFC3339), err)
		}
		r.played()
	}
	return rt.RunUntil(ctx, until)
}

// copyProfiles stores the inputs' people as they are now, with their consents, choices and suppressions, but without
// what would act on earlier messages: cancels, a past deletion, and the quiet hours of a zone left since.
func copyProfiles(ctx context.Context, rt *local.Runtime, t *operator.Traffic, inputs []input) error {
	users := map[string]bool{}
	for _, in := range inputs {
		if t.Profiles[in.user] != nil {
			users[in.user] = true
		}
	}
	for _, user := range slices.Sorted(maps.Keys(users)) {
		p := *t.Profiles[user]
		p.LastCancel, p.Cancelled, p.Deleted, p.FollowsStale = time.Time{}, nil, time.Time{}, false
		if n := len(p.Moves); n > 0 && p.Moves[n-1].At.After(t.Span.Since) {
			p.Moves = nil
		}
		if _, err := rt.Store().ChangeProfile(ctx, message.PersonOf(user), func(*person.Profile) *person.Profile { return &p }); err != nil {
			return fmt.Errorf("copy a profile: %w", err)
		}
	}
	return nil
}

// refusals counts the span's requests that the policy makes invalid, and has a note for each cause.
func refusals(deadLetters []string, inputs []input) (invalid int, notes []eventfile.Problem) {
	reported, causes := map[string]bool{}, map[string]int{}
	for _, in := range inputs {
		reported[in.ID] = in.reported
	}
	for _, body := range deadLetters {
		if letter := local.ReadDeadLetter(body); reported[letter.EventID] {
			causes[letter.Problem]++
			invalid++
		}
	}
	for _, cause := range slices.Sorted(maps.Keys(causes)) {
		notes = append(notes, eventfile.Problem{Text: cause + " (" + terminal.Plural(causes[cause], "request") + ")"})
	}
	return invalid, notes
}

func caveats(t *operator.Traffic) []string {
	all := []string{
		"What depends on data, a confirm URL or a provider's answer is taken as it turned out, and so is whom triggers, jobs and topics reached.",
		"Profiles are as they are now. A change to one, or an outage, shows as a difference too.",
	}
	if !slices.ContainsFunc(t.Rows, func(r archive.Row) bool { return t.Span.Has(r.CreatedAt) }) {
		all = []string{"No message was made in that time; try an earlier --since."}
	}
	if t.Deleted > 0 {
		all = append(all, fmt.Sprintf("People deleted since then, whose messages are left out: %d.", t.Deleted))
	}
	return all
}

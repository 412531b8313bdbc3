package simulate

import (
	"context"
	"io"
	"slices"

	"github.com/tact-notify/tact/scripts/local/fake/bus"
	"github.com/tact-notify/tact/scripts/simulate/eventfile"
	"github.com/tact-notify/tact/scripts/simulate/split"
	"github.com/tact-notify/tact/shared/rules/policy"
)

// Run replays events, which must be in order of time. unread are the file's
// entries that were no events; they count as invalid.
func Run(ctx context.Context, events []eventfile.Event, unread []eventfile.Problem, options Options) (*Result, error) {
	parts := options.parts(events)
	played := func() {}
	if options.Progress != nil {
		played = options.Progress(split.Count(parts))
	}
	if len(parts) == 1 {
		return runOnOneStack(ctx, events, unread, options, played)
	}
	results := make([]*Result, len(parts))
	err := split.Run(len(parts), func(i int) (err error) {
		results[i], err = runOnOneStack(ctx, parts[i], nil, options, played)
		return err
	})
	if err != nil {
		return nil, err
	}
	var rows []Row
	invalid, notes := len(unread), slices.Clone(unread)
	for _, r := range results {
		rows, notes, invalid = append(rows, r.Rows...), append(notes, r.Notes...), invalid+r.Summary.Invalid
	}
	sortNotes(notes)
	return NewResult(rows, invalid, notes), nil
}

// parts returns one for a run that leaves more than its rows, which only a whole stack can give.
func (o Options) parts(events []eventfile.Event) [][]eventfile.Event {
	whole := o.Meter != nil || o.Report || o.DynamoDB != "" || o.Archive != "" || (o.Outbox != nil && o.Outbox != io.Discard)
	rules, err := policy.Parse([]byte(o.Policy))
	if whole || err != nil {
		return [][]eventfile.Event{events}
	}
	late := len(events)
	for !o.Until.IsZero() && late > 0 && events[late-1].Time.After(o.Until) {
		late--
	}
	parts := split.Events(events[:late:late], func(e eventfile.Event) *bus.Event { return &e.Event }, o.Parts, rules)
	parts[0] = append(parts[0], events[late:]...)
	return parts
}

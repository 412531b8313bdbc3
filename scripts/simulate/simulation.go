// Package simulate replays a file of events through the real handlers on a
// virtual clock, and reports what became of every message. The same input gives
// the same report.
package simulate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/tact-notify/tact/scripts/local"
	"github.com/tact-notify/tact/scripts/ops/report"
	"github.com/tact-notify/tact/scripts/ops/terminal"
	"github.com/tact-notify/tact/scripts/simulate/eventfile"
	"github.com/tact-notify/tact/scripts/simulate/price"
)

// Options are a simulation's settings. Each may be left out.
type Options struct {
	// Policy is the text of a policy file, or a policy.Bundle.
	Policy string
	// Until stops the clock, after running what is due at that instant.
	// Without it the clock runs until nothing is waiting, except for a pause without end.
	Until time.Time
	// DynamoDB is the URL of a DynamoDB Local to use in place of the embedded one.
	DynamoDB string
	// Outbox gets a JSON line for each message that a provider took.
	Outbox io.Writer
	// Parts is how many stacks may share the work. Only the order of a person's messages that wake at one instant can depend on it.
	Parts int
	// Progress, if set, is told how many events will be put, and returns what is called for each, concurrently if there are parts.
	Progress func(events int) (played func())
	// Archive is a folder in which to leave the archive, compacted.
	Archive string
	// Meter counts what the run would be charged for.
	Meter *price.Meter
	// Report asks for Result.Report.
	Report bool
}

// Result is what a simulation found.
type Result struct {
	// Rows are in order of creation, then of user, category and key.
	Rows    []Row
	Summary Summary
	// Notes name invalid events, and those that changed nothing. They are in
	// order of line; one with line 0 is about no single event.
	Notes []eventfile.Problem
	// Report is nil unless it was asked for.
	Report *report.Report
}

// replay is a simulation under way.
type replay struct {
	rt      *local.Runtime
	events  []eventfile.Event
	rows    *Collector
	notes   []eventfile.Problem
	invalid int
	// lines finds an event by its id, when a dead letter names one that ran earlier.
	lines map[string]int
	// unhandled counts the events of each type that nothing takes.
	unhandled map[string]*skipped
}

type skipped struct{ firstLine, count int }

func runOnOneStack(ctx context.Context, events []eventfile.Event, unread []eventfile.Problem, options Options, played func()) (_ *Result, err error) {
	setup := local.Options{Policy: options.Policy, DynamoDB: options.DynamoDB, Outbox: options.Outbox, ArchiveFolder: options.Archive, Direct: true}
	if len(events) > 0 {
		setup.Start, setup.JobsUntil = events[0].Time, cmp.Or(options.Until, events[len(events)-1].Time)
	}
	rt, err := options.start(ctx, setup, events)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, rt.Close()) }()
	r := &replay{
		rt: rt, events: events, rows: NewCollector(rt), notes: slices.Clone(unread), invalid: len(unread),
		lines: map[string]int{}, unhandled: map[string]*skipped{},
	}
	if err := r.run(ctx, options.Until, played); err != nil {
		return nil, fmt.Errorf("simulate at %s: %w", rt.Now().Format(time.RFC3339), err)
	}
	rows, err := r.rows.Finish(ctx)
	if err != nil {
		return nil, err
	}
	if options.Archive != "" {
		if err := rt.CompactArchive(); err != nil {
			return nil, fmt.Errorf("compact the archive: %w", err)
		}
	}
	result := NewResult(rows, r.invalid, r.allNotes())
	if options.Report {
		if result.Report, err = r.rows.results(ctx, rows); err != nil {
			return nil, err
		}
	}
	return result, result.addSegments(ctx, rt)
}

// NewResult puts rows in order and counts them.
func NewResult(rows []Row, invalid int, notes []eventfile.Problem) *Result {
	slices.SortFunc(rows, compareRows)
	return &Result{Rows: rows, Summary: summarize(rows, invalid), Notes: notes}
}

func (r *replay) run(ctx context.Context, until time.Time, played func()) error {
	for i, e := range r.events {
		if !until.IsZero() && e.Time.After(until) {
			r.note(0, "%s after --until did not run", terminal.Plural(len(r.events)-i, "event"))
			break
		}
		if err := r.play(ctx, e); err != nil {
			return err
		}
		played()
	}
	defer r.collectDeadLetters()
	if until.IsZero() {
		return r.rt.RunToRest(ctx)
	}
	return r.rt.RunUntil(ctx, until)
}

func (r *replay) play(ctx context.Context, e eventfile.Event) error {
	if err := r.rt.RunUntil(ctx, e.Time); err != nil {
		return err
	}
	if err := r.rows.Before(ctx, e.Event); err != nil {
		return err
	}
	r.collectDeadLetters()
	r.lines[e.ID] = e.Line
	if err := r.rt.Put(e.Event); errors.Is(err, local.ErrUnhandled) {
		r.noteUnhandled(e)
	} else if err != nil {
		r.reject(e.Line, err.Error())
	}
	return nil
}

func (r *replay) noteUnhandled(e eventfile.Event) {
	if meant := misspelt(e.DetailType, r.rt.DetailTypes()); meant != "" {
		r.reject(e.Line, fmt.Sprintf("detail-type: %q is unknown; did you mean %q?", e.DetailType, meant))
		return
	}
	if r.unhandled[e.DetailType] == nil {
		r.unhandled[e.DetailType] = &skipped{firstLine: e.Line}
	}
	r.unhandled[e.DetailType].count++
}

// collectDeadLetters takes the handlers' word for which events are invalid.
func (r *replay) collectDeadLetters() {
	queue := r.rt.DeadLetterQueue()
	for _, m := range queue.Receive(queue.Depth().Ready, time.Minute) {
		queue.Delete(m.ReceiptHandle)
		letter := local.ReadDeadLetter(m.Body)
		r.reject(r.lines[letter.EventID], letter.Problem)
	}
}

func (r *replay) reject(line int, problem string) {
	r.invalid++
	for text := range strings.SplitSeq(problem, "\n") {
		r.note(line, "%s", text)
	}
}

func (r *replay) note(line int, format string, args ...any) {
	r.notes = append(r.notes, eventfile.Problem{Line: line, Text: fmt.Sprintf(format, args...)})
}

func (r *replay) allNotes() []eventfile.Problem {
	if len(r.events) == 0 && r.invalid == 0 {
		r.note(0, "the file holds no events")
	}
	for _, name := range slices.Sorted(maps.Keys(r.unhandled)) {
		s := r.unhandled[name]
		r.note(s.firstLine, "nothing handles the type %q; skipped %s", name, terminal.Plural(s.count, "event"))
	}
	sortNotes(r.notes)
	return r.notes
}

func sortNotes(notes []eventfile.Problem) {
	slices.SortStableFunc(notes, func(a, b eventfile.Problem) int { return cmp.Compare(a.Line, b.Line) })
}

package trial

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/parquet-go/parquet-go"

	"github.com/tact-notify/tact/scripts/local"
	"github.com/tact-notify/tact/scripts/test/soak/check"
	"github.com/tact-notify/tact/scripts/test/soak/scenario"
	"github.com/tact-notify/tact/shared/adapter/archive"
	"github.com/tact-notify/tact/shared/handler/archiver"
	"github.com/tact-notify/tact/shared/model/message"
)

// archiveEvery picks the seeds that run a second time, with the archiver. It would change the first run's faults.
const archiveEvery = 10

// archiveTrial disturbs the archiver while a scenario runs, and then holds its files against the table.
type archiveTrial struct {
	*trial
	// down is three days in which the stream is not read, or zero.
	down scenario.Period
	// hourly is true while the archiver's scheduled work runs.
	hourly bool
	// batches are those that the archiver has taken.
	batches [][]byte
}

func runArchive(ctx context.Context, seed uint64, t *trial) (err error) {
	a := &archiveTrial{trial: t}
	t.rt, err = local.New(ctx, local.Options{
		Start: t.Start, Seed: seed, JobsUntil: t.Storm, Intercept: a.intercept, Warn: t.warn, Invoked: a.invoked,
		QueueCopies: t.queueCopies, ScheduleCopies: t.scheduleCopies, Archive: true,
	})
	if err != nil {
		return fmt.Errorf("start the stack: %w", err)
	}
	defer func() { err = errors.Join(err, t.rt.Close()) }()
	if t.IntN(3) == 0 {
		a.down = scenario.Period{From: t.Storm, To: t.Storm.Add(72 * time.Hour)}
		t.fault("three days without the archiver")
	}
	t.planPolicies(ctx)
	t.planEvents()
	t.planOutages()
	t.rt.At(t.Lull.Add(10*time.Minute), t.redrive)
	for end := t.Lull.Add(96 * time.Hour); t.rt.Now().Before(end); {
		a.hourly = true
		_ = t.rt.RunArchiver(archiver.Event{Compact: t.IntN(2) == 0}) // The next run goes on after a fault.
		a.hourly = false
		if err := t.rt.RunFor(ctx, 6*time.Hour); err != nil {
			return err
		}
	}
	// Old records come again, after what they were about was compacted or erased.
	for _, batch := range slices.Clone(a.batches) {
		if t.IntN(4) == 0 {
			t.fault("repeated stream batch")
			_, _ = t.rt.Invoke("archiver", batch) // Options.Warn is told.
		}
	}
	return a.judge(ctx)
}

func (a *archiveTrial) invoked(requestID string, payload, answer []byte, err error) {
	if !bytes.Contains(payload, []byte(`"aws:dynamodb"`)) {
		a.trial.invoked(requestID, payload, answer, err)
	} else if err == nil {
		a.batches = append(a.batches, payload)
	}
}

func (a *archiveTrial) intercept(call *local.Call) local.Fault {
	switch {
	case call.Function != "archiver":
		return a.trial.intercept(call)
	case during(a.down, a.rt.Now()) && !a.hourly:
		return local.CrashBefore
	case a.rt.Now().After(a.Storm) && a.rt.Now().Before(a.Lull.Add(84*time.Hour)) && a.IntN(25) == 0:
		a.fault("archiver disturbed")
		return []local.Fault{local.CrashBefore, local.CrashAfter, local.LostAnswer, local.Unavailable}[a.IntN(4)]
	}
	return local.Pass
}

// judge demands one row for each message of the table, as it stands there, and no other.
func (a *archiveTrial) judge(ctx context.Context) error {
	// The old records look like a gap in the stream, and a catch-up would mend what they broke. So the files are compacted here.
	files := archive.New(a.rt.AWS(), archive.Options{
		Bucket: a.rt.Stack().Outputs["ArchiveBucketName"], Keep: archive.Retention{History: 400 * 24 * time.Hour, Inbox: 400 * 24 * time.Hour}, Clock: a.rt.Clock(),
	})
	if err := errors.Join(a.rt.FlushStream(), files.Compact(ctx, a.rt.Store().DeletedAmong)); err != nil {
		return fmt.Errorf("compact: %w", err)
	}
	var stored []*message.Message
	if err := a.rt.EachMessage(ctx, func(m *message.Message) { stored = append(stored, m) }); err != nil {
		return fmt.Errorf("read the records: %w", err)
	}
	missing, optional := map[string]int{}, map[string]bool{}
	for _, m := range stored {
		p, err := a.rt.Store().Profile(ctx, m.ID.Person())
		if err != nil {
			return fmt.Errorf("read a profile: %w", err)
		}
		if p.Deleted.IsZero() || (p.Exists() && m.Requested.After(p.Deleted)) {
			row := rowText(m.Key+m.Step, m.User, string(m.Status), string(m.Reason))
			missing[row]++
			// A compaction before the person came back has erased what came while they were deleted.
			optional[row] = !p.Deleted.IsZero() && (m.Reason == message.UnknownUser || !a.wasBack(m.User, p.Deleted, m.Created))
		}
	}
	for key, data := range a.rt.Bucket().Objects() {
		if !strings.HasPrefix(key, "messages/") {
			continue
		}
		rows, err := parquet.Read[archive.Row](bytes.NewReader(data), int64(len(data)))
		if err != nil {
			return fmt.Errorf("read %s: %w", key, err)
		}
		for _, r := range rows {
			missing[rowText(r.Key+r.Step, r.User, r.Status, r.Reason)]--
			a.Counts["work: archived rows"]++
		}
	}
	for _, row := range slices.Sorted(maps.Keys(missing)) {
		if n := missing[row]; n < 0 || (n > 0 && !optional[row]) {
			a.Problems = append(a.Problems, fmt.Sprintf("promise of the archive: it has %+d of the row %s", -n, row))
		}
	}
	return nil
}

// wasBack reports whether an update from after a person's deletion had been applied by t.
func (a *archiveTrial) wasBack(user string, deleted, t time.Time) bool {
	return slices.ContainsFunc(a.History.Profiles, func(p *check.Profile) bool {
		return p.User == user && !p.Deleted && p.At.After(deleted) && !p.Applied.IsZero() && !p.Applied.After(t)
	})
}

// rowText leaves out how far an open message has come, which changes without a decision.
func rowText(key, user, status, reason string) string {
	if message.Status(status).Open() {
		status, reason = "open", ""
	}
	return strings.TrimSpace(fmt.Sprintf("%s for %s, %s %s", key, user, status, reason))
}

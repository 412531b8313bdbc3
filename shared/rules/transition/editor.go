package transition

import (
	"slices"
	"strings"
	"time"

	"github.com/tact-notify/tact/shared/model/message"
	"github.com/tact-notify/tact/shared/rules/gate"
)

// editor is a snapshot whose message is a copy that is being changed.
type editor struct {
	Snapshot
	before Snapshot
	now    time.Time
}

func edit(snap Snapshot, now time.Time) *editor {
	e := &editor{Snapshot: snap, before: snap, now: now}
	e.Message = snap.Message.Clone()
	if snap.Message.Status == message.Undecided && snap.State == nil {
		e.Message.State = nil // Its category ignores state, and a later policy must not make it count.
	}
	if snap.Digest != nil {
		e.Message.Group = snap.Digest.Group
	}
	return e
}

// takeSlots makes the message hold a slot in these limits, and gives back all others that it may.
func (e *editor) takeSlots(limits []gate.Cap) {
	m := e.Message
	m.Slots = slices.Clone(m.SpentSlots)
	for _, limit := range limits {
		if !slices.Contains(m.Slots, limit.Counter) {
			m.Slots = append(m.Slots, limit.Counter)
		}
	}
}

// release gives back all that the message holds, unless it may have been sent.
func (e *editor) release() {
	if e.Person.DeletionCovers(e.Message.Requested) { // The ledger that counted it may be erased, and another must not pay it back.
		e.Message.SpentSlots = slices.Clone(e.Message.Slots)
	}
	e.takeSlots(nil)
	if !e.Message.MaybeSent && e.Message.LastReplaced() == nil {
		e.Message.LimitUnit = 0
	}
}

// stop ends a message that will not be handed off again.
func (e *editor) stop(reason message.Reason, detail string) {
	e.release()
	switch failed := e.Message.LastReplaced(); {
	case e.Message.MaybeSent:
		e.end(message.Unknown, reason, detail)
	case failed != nil:
		e.Message.Channel = failed.Channel
		e.end(message.Failed, message.Reason(failed.Receipt), strings.TrimSuffix("not sent on another channel: "+reason.Words()+": "+detail, ": "))
	case reason == message.Refused:
		e.end(message.Rejected, reason, detail)
	default:
		e.Message.Channel, e.Message.Variant = "", ""
		e.end(message.Dropped, reason, detail)
	}
}

func (e *editor) end(status message.Status, reason message.Reason, detail string) {
	m := e.Message
	m.FallbackUntil = e.fallbackUntil(status)
	e.decideNext(reason)
	m.Status, m.Reason, m.Due, m.InLine = status, reason, time.Time{}, false
	e.record(detail)
	if m.Ended.IsZero() {
		m.Ended = e.now
	}
	m.EraseText()
	e.queueAnnouncement()
}

func (e *editor) record(detail string) {
	zone := e.Facts(e.now).Zone()
	e.Message.Record(e.now, message.Basis{
		Zone: zone, DefaultZone: zone != e.Person.Zone, Policy: e.Policy.Version, Channel: e.Message.Channel,
	}, detail)
}

// done brings the other records in line with the message, and returns the changed snapshot.
func (e *editor) done() Snapshot {
	e.updateState()
	e.updateCollapse()
	e.updateDigest()
	e.makeNext()
	e.updateList()
	e.updateRecent()
	e.Message.SweepAt = e.nextSweep()
	return e.Snapshot
}

// nextSweep is when the sweep should look at the message, or zero for never.
func (e *editor) nextSweep() time.Time {
	m, next := e.Message, e.now
	switch {
	case m.Finished() || m.Lane() == message.PausedLane || (m.InLine && m.Due.IsZero()):
		return time.Time{}
	case m.Status == message.Waiting:
		return m.Due.Add(SweepDelay)
	case m.Status == message.Sending:
		return m.SweepAt
	case m.RetryAt.After(next):
		next = m.RetryAt
	}
	// Moving the time costs two index writes, so one that is near enough stays.
	if ahead := m.SweepAt.Sub(next); ahead >= time.Minute && ahead <= SweepDelay {
		return m.SweepAt
	}
	return next.Add(SweepDelay).Truncate(time.Second)
}

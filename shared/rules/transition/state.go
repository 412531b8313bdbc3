package transition

import (
	"time"

	"github.com/tact-notify/tact/shared/base/fingerprint"
	"github.com/tact-notify/tact/shared/model/channel"
	"github.com/tact-notify/tact/shared/model/message"
)

// updateState brings the state item in line with what happened to the message.
// The two are written together, each on condition of its revision.
func (e *editor) updateState() {
	if e.State == nil {
		return
	}
	s, was, m := *e.State, e.before.Message, e.Message
	switch {
	case was.Status == message.Undecided && !m.Requested.After(e.Person.Deleted):
		return // It would date the item to before the deletion, and the erasure would take later reports with it.
	case was.Status == message.Undecided:
		e.applyReport(&s)
	case m.Status == message.Sending:
		s.InFlight, s.InFlightSince, s.Cleared = m.ID, e.now, false
	case m.Status == message.Merged && was.Status.Open() && s.Current != "": // With none current, a null has come since.
		s.LastSent = m.State.Value
	case s.InFlight == m.ID:
		if taken := !m.SentAt.Equal(was.SentAt); taken && !s.Cleared {
			s.LastSent = m.State.Value
		}
		s.InFlight, s.InFlightSince, s.Cleared = "", time.Time{}, false
	}
	if s.Current == "" && m.Status.Open() && e.before.Facts(e.now).ResumesState() {
		s.Current = m.ID
	}
	if s.Current == m.ID && (!m.FallbackUntil.IsZero() || m.LastReplaced() != nil) {
		s.MayResume = m.Root()
	}
	if m.InboxDone && !was.InboxDone && m.InboxError == "" {
		s.LastInInbox = m.State.Value
	}
	if (m.Reason == message.Online || m.Channel == channel.Inbox) && e.inInbox(&s) { // The entry was the notice.
		s.LastSent = m.State.Value
	}
	if s.Current == m.ID && !m.Status.Open() && !m.OwesStep {
		s.Current = ""
	}
	// A new report is written even if it changes nothing, since its verdict rests on what was read.
	if s != *e.State || (was.Status == message.Undecided && !e.before.Facts(e.now).Stale()) {
		e.State = &s
	}
}

// applyReport takes in a new message's value, whether the message goes, waits or is dropped.
func (e *editor) applyReport(s *message.State) {
	facts, m := e.before.Facts(e.now), e.Message
	if facts.Stale() {
		return
	}
	s.AsOf = m.State.AsOf
	if facts.RepeatsPrevious() && !m.Status.Open() {
		return
	}
	if s.Current = m.ID; m.Reason != message.Unchanged {
		s.MayResume = ""
	}
	if m.State.Value == fingerprint.Null {
		s.LastSent, s.LastInInbox, s.Cleared = fingerprint.Null, fingerprint.Null, s.InFlight != ""
	}
	e.endPrevious()
}

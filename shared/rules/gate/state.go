package gate

import (
	"cmp"
	"time"

	"github.com/tact-notify/tact/shared/base/fingerprint"
	"github.com/tact-notify/tact/shared/model/message"
)

// longestInFlight is when a hand-off that nobody settled stops holding others back. The
// sweep settles one within minutes, unless its message was erased.
const longestInFlight = 24 * time.Hour

// checkState lets a report through only if it is news.
func checkState(f Facts) Verdict {
	m := f.Message
	switch {
	case f.State == nil:
		return Verdict{}
	case f.Stale():
		return drop(message.Stale)
	case m.State.Value == fingerprint.Null:
		return drop(message.Cleared)
	case f.ResumesState():
	case f.RepeatsPrevious():
		return drop(message.Unchanged)
	case f.superseded():
		return drop(message.Superseded)
	case f.Previous != nil && f.Previous.Group != "": // Its digest may be on its way, so the last look compares.
	// During a hand-off it is not yet known what the person was last told. A message
	// that may have been sent is itself what they were told, and may be resent.
	case !f.otherInFlight() && m.State.Value == f.State.LastSent && !m.MaybeSent && m.LastReplaced() == nil && !m.LaterStep():
		return drop(message.Unchanged)
	}
	return Verdict{}
}

// checkStateInFlight keeps two values of one state from passing each other at the provider.
func checkStateInFlight(f Facts) Verdict {
	if !f.otherInFlight() {
		return Verdict{}
	}
	return f.waitForHandOff(f.State.InFlightSince)
}

// waitForHandOff looks again soon: a hand-off takes a moment, or minutes if its sender died.
func (f Facts) waitForHandOff(departed time.Time) Verdict {
	pause := min(max(f.Now.Sub(departed), time.Second), 30*time.Second)
	return Verdict{Action: Wait, Reason: message.InFlight, Until: f.Now.Add(pause + time.Second).Truncate(time.Second)}
}

func (f Facts) otherInFlight() bool {
	s := f.State
	return s != nil && s.InFlight != "" && s.InFlight != f.Message.ID && f.Now.Sub(s.InFlightSince) < longestInFlight
}

// superseded reports whether a newer report has taken a stored message's place.
func (f Facts) superseded() bool {
	return f.Message.Status != message.Undecided && f.State.Current != f.Message.ID && !f.ResumesState()
}

// Stale reports whether a new message's report is older than one already seen.
// Later on that does not matter: a message is then superseded or it is not.
func (f Facts) Stale() bool {
	return f.State != nil && f.Message.Status == message.Undecided && f.Message.State.AsOf.Before(f.State.AsOf)
}

// RepeatsPrevious reports whether a new message's value is already on its way.
func (f Facts) RepeatsPrevious() bool {
	p := f.Previous
	return p != nil && f.State != nil && p.State.Value == f.Message.State.Value && !f.Person.DeletionCovers(p.Requested) &&
		(p.Status == message.Sending || f.PreviousEnd() == message.Superseded)
}

// PreviousEnd is why Previous ends if the new message takes its place. It may have
// been cancelled, or have expired, and not yet have woken to find that out.
func (f Facts) PreviousEnd() message.Reason {
	f.Message, f.Rule, f.Cancelled, f.Digest, f.Collapse = f.Previous, cmp.Or(f.PreviousRule, f.Rule), f.PreviousCancelled, nil, nil
	if v := checkCancelAndExpiry(f); v.Action == Drop {
		return v.Reason
	}
	return message.Superseded
}

// Replaced is the unsent message that a new one ends, and whose slots it inherits, or nil.
// A member of a digest is left to find out for itself, since it may be counted in its text.
func (f Facts) Replaced() *message.Message {
	if p := f.Previous; p != nil && p.Status != message.Sending && !p.UserOrigin && p.Group == "" && !f.Stale() && !f.Collapsed() {
		return p
	}
	return nil
}

// ResumesState reports whether a message that was opened again after it failed still has the latest news.
func (f Facts) ResumesState() bool {
	return f.Message.LastReplaced() != nil && f.State.MayResume == f.Message.Root()
}

package gate

import (
	"math"
	"slices"
	"time"

	"github.com/tact-notify/tact/shared/base/localtime"
	"github.com/tact-notify/tact/shared/model/message"
	"github.com/tact-notify/tact/shared/model/person"
)

// Ledger counts the messages that a person got or is about to get.
type Ledger struct {
	Counts map[message.Counter]int
	// GapEntries are kept only under a policy with a minimum gap. GapVersion grows with each pending one.
	GapEntries []GapEntry
	GapVersion int64
	// GapClaimed is when a message with a minimum gap was claimed, while it is being sent.
	GapClaimed time.Time
	Bids       []Bid
}

// Cap is one cap: a message may take a slot while Counter is below Max - Spare.
type Cap struct {
	Counter message.Counter
	Max     int
	// Spare slots are left for other categories.
	Spare  int
	Reason message.Reason
	// Renews is the first day of the next period.
	Renews localtime.Date
}

// uncapped is the Max of a counter that is kept only in case a cap is set later in the period.
const uncapped = math.MaxInt32

// Caps appends to dst the caps that count the message if it goes out now.
func (f Facts) Caps(dst []Cap) []Cap {
	r, zone := f.Rule, f.Zone()
	if f.waives(capWaivers) || zone.IsZero() {
		return dst
	}
	today, category := zone.Wall(f.Now).Date(), f.Message.Category
	dst = append(dst, Cap{message.Counter{Period: message.Daily, Start: today}, f.dailyCap(), r.LeaveSlots, message.DailyCap, today + 1})
	if r.CategoryDaily != nil {
		dst = append(dst, Cap{message.Counter{Period: message.Daily, Start: today, Category: category}, *r.CategoryDaily, 0, message.CategoryCap, today + 1})
	}
	if monday := today.Monday(); r.CategoryWeekly != nil {
		dst = append(dst, Cap{message.Counter{Period: message.Weekly, Start: monday, Category: category}, *r.CategoryWeekly, 0, message.WeeklyCap, monday + 7})
	}
	return dst
}

func (f Facts) dailyCap() int {
	usual := uncapped
	if f.Rule.DailyCap != nil {
		usual = *f.Rule.DailyCap
	}
	switch own := f.Person.DailyCap; {
	case own == nil:
		return usual
	case f.Rule.Required && f.Person.Chose(person.DailyCap): // A cap of 0 would be a way to turn it off.
		return max(*own, usual)
	default:
		return *own
	}
}

func (f Facts) capped() bool {
	r := f.Rule
	return !f.waives(capWaivers) && (f.dailyCap() != uncapped || r.CategoryDaily != nil || r.CategoryWeekly != nil)
}

func checkCaps(f Facts) Verdict {
	var room [3]Cap
	for _, limit := range f.Caps(room[:0]) {
		used, open := f.Ledger.Counts[limit.Counter], limit.Max-limit.Spare
		// Without this the last look would drop whoever took the last slot, or whose
		// spare slot another category has rightly taken since.
		if f.hasSlot(limit.Counter) {
			used, open = used-1, limit.Max
		}
		switch {
		case used < open:
		case (f.Rule.Defer || f.hasWaitedForTurn()) && open > 0:
			return f.waitUntilAllowed(limit.Reason, f.Zone().After(limit.Renews.Midnight(), f.Now))
		default:
			return drop(limit.Reason)
		}
	}
	return Verdict{}
}

// hasSlot reports whether the message has a slot in the counter, or inherits one.
func (f Facts) hasSlot(counter message.Counter) bool {
	if p := f.Replaced(); p != nil {
		return slices.Contains(p.Slots, counter) && !slices.Contains(p.SpentSlots, counter) && !f.Person.DeletionCovers(p.Requested)
	}
	return slices.Contains(f.Message.Slots, counter)
}

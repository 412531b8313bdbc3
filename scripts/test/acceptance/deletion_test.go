package acceptance

import (
	"fmt"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/tact-notify/tact/scripts/local"
	"github.com/tact-notify/tact/shared/event"
)

func (w *world) deleteUser(id string) { w.emit(event.TypeUserDeleted, obj{"user": id}) }

// wantOnlyTombstone checks that one item is left, with no trace of who it was.
func (w *world) wantOnlyTombstone(user string) {
	w.t.Helper()
	w.wantNoSecret("the table", w.stored())
	if strings.Count(w.stored(), "pk:U#") != 1 || strings.Contains(w.stored(), strconv.Quote(user)) {
		w.t.Errorf("left in the table: %s", w.stored())
	}
}

func TestDeletionErasesThePersonAndStopsWhatWaits(t *testing.T) {
	t.Parallel()
	w := start(t, local.Options{})
	w.user("customer-7", reach["email"], reach["sms"], obj{"push": obj{"phone": device, "tablet": tablet}})
	w.send("customer-7", "sent")
	w.until(night)
	w.send("customer-7", "waiting")
	w.pass(time.Minute)
	w.deleteUser("customer-7")
	w.pass(0)
	w.wantOnlyTombstone("customer-7")

	w.snsLog("push-2", tablet, unregistered)
	w.rest()
	w.wantOnlyTombstone("customer-7")
	w.wantTaken(2) // The first message, on two devices.
	w.wantDeadLetters(0)
}

func TestDeletionRacingASend(t *testing.T) {
	each(t, journeys, func(t *testing.T, _ string, journey func(*world)) {
		calls := travel(t, journey, 0, local.Pass).calls
		for n, c := range calls {
			t.Run(fmt.Sprint("before ", n, " ", c.Function, " ", c.Operation), func(t *testing.T) {
				w := start(t, local.Options{})
				w.user("u", reach["sms"])
				journey(w)
				w.pass(time.Second)
				w.calls = nil
				w.once(func(*local.Call) bool { return len(w.calls) == n+1 }, func(c *local.Call) local.Fault {
					c.Sleep(time.Second)
					w.deleteUser("u")
					c.Sleep(time.Second)
					return local.Pass
				})
				w.send("u", "a")
				w.rest()
				taken := 0
				if n >= len(calls)-2 { // It was claimed already: only the hand-off and the settle were left.
					taken = 1
				}
				w.wantTaken(taken)
				w.wantOnlyTombstone("u")
				w.wantDeadLetters(0)
			})
		}
	})
}

// deleteWithCrash crashes a deletion after its call with number n, and reports whether it made that many.
func (w *world) deleteWithCrash(user string, n int) (met bool) {
	w.t.Helper()
	w.calls = nil
	w.intercept = func(*local.Call) local.Fault {
		if len(w.calls) != n+1 {
			return local.Pass
		}
		met = true
		return local.CrashAfter
	}
	w.deleteUser(user)
	w.rest()
	return met
}

func TestDeletionSurvivesACrashAtAnyCall(t *testing.T) {
	t.Parallel()
	for n, met := 0, true; met; n++ {
		w := start(t, local.Options{Start: night})
		w.user("u", reach["sms"])
		w.send("u", "a")
		w.pass(time.Minute)
		met = w.deleteWithCrash("u", n)
		w.wantTaken(0)
		w.wantOnlyTombstone("u")
	}
}

func TestLateEventsDoNotBringAPersonBack(t *testing.T) {
	t.Parallel()
	w := start(t, local.Options{})
	inline := merged(obj{"user": "u", "time_zone": "UTC"}, reach["email"])
	w.send(inline, "a")
	w.pass(time.Hour)
	w.deleteUser("u")
	w.pass(time.Hour)
	w.emitAsOf(noon, event.TypeUserUpdated, inline)
	w.emitAsOf(noon, event.TypeNotificationRequested, request(inline, "a"))
	w.rest()
	w.want("u/a", "dropped unknown_user")
	w.wantTaken(1)
	w.wantNoSecret("the table", w.stored())
}

func TestAPersonWhoComesBackKeepsOnlyWhatIsNew(t *testing.T) {
	t.Parallel()
	w := start(t, local.Options{})
	w.user("u", reach["email"])
	w.send("u", "old")
	w.pass(time.Hour)
	deleted := w.Now()
	w.deleteUser("u")
	w.pass(time.Minute)
	w.user("u", reach["sms"])
	w.send("u", "new", obj{"send_at": night})
	w.pass(time.Hour)
	w.emitAsOf(deleted, event.TypeUserDeleted, obj{"user": "u"})
	w.pass(time.Hour)
	w.emitAsOf(noon, event.TypeNotificationRequested, request("u", "old"))
	w.rest()
	w.want("u/new", "accepted sms "+stamp(morning))
	w.want("u/old", "dropped unknown_user")
	w.wantTaken(2)
}

func TestAMessageThatTheErasureMissedGivesNoSlotToAPersonWhoIsBack(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		name, end   string
		missed, new obj
	}{
		{"at its last look", "dropped unknown_user", nil, nil},
		{"replaced by a report", "dropped superseded", obj{"state": obj{"key": "light", "value": "red"}}, obj{"state": obj{"key": "light", "value": "green"}}},
		{"replaced by the same report", "dropped superseded", obj{"state": obj{"key": "light", "value": "red"}}, obj{"state": obj{"key": "light", "value": "red"}}},
		{"replaced by its collapse key", "dropped superseded", obj{"collapse_key": "score"}, obj{"collapse_key": "score"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			w := start(t, local.Options{Policy: "defaults: {daily_cap: 2}"})
			w.user("u", reach["email"])
			w.send("u", "first")
			w.pass(time.Minute)
			w.intercept = storeDuringErasure()
			w.send("u", "missed", c.missed)
			w.pass(time.Second)
			w.deleteUser("u")
			w.pass(5 * time.Second)
			w.user("u", reach["email"])
			w.pass(time.Second)
			w.send("u", "a", c.new)
			w.pass(time.Minute)
			w.want("u/missed", c.end)
			w.want("u/a", "accepted")
			for _, key := range []string{"b", "c"} {
				w.send("u", key)
				w.pass(time.Second)
			}
			w.rest()
			w.want("u/c", "dropped daily_cap")
			w.wantTaken(3)
		})
	}
}

// storeDuringErasure has the next message stored after an erasure has listed the items and before it removes the ledger, and holds its sender up.
func storeDuringErasure() local.Interceptor {
	listed, admitting, sending := false, true, true
	return func(c *local.Call) local.Fault {
		switch {
		case admitting && c.Operation == "TransactWriteItems":
			admitting = false
			c.Sleep(2 * time.Second)
		case c.Operation == "Query":
			listed = true
		case listed && c.Operation == "DeleteItem":
			listed = false
			c.Sleep(2 * time.Second)
		case sending && c.Function == "sender":
			sending = false
			c.Sleep(8 * time.Second)
		}
		return local.Pass
	}
}

func TestALateReportFromBeforeADeletionDoesNotMakeTheErasureForgetNewOnes(t *testing.T) {
	t.Parallel()
	w, red := start(t, local.Options{}), obj{"state": obj{"key": "light", "value": "red"}}
	w.user("u", reach["email"])
	w.pass(time.Minute)
	w.deleteUser("u")
	w.pass(time.Second)
	w.user("u", reach["email"])
	w.emitAsOf(noon, event.TypeNotificationRequested, merged(request("u", "late"), red))
	w.pass(time.Second)
	w.send("u", "new", red)
	w.pass(time.Hour)
	w.send("u", "again", red)
	w.rest()
	w.want("u/late", "dropped unknown_user")
	w.want("u/again", "dropped unchanged")
	w.wantTaken(1)
}

package check

import (
	"go/build"
	"slices"
	"strings"
	"testing"
	"time"
	_ "time/tzdata"
)

// noon is on a Saturday. Quiet hours are 22:00 to 08:00, and the person is in UTC.
var noon = time.Date(2026, 9, 5, 12, 0, 0, 0, time.UTC)

func after(d time.Duration) time.Time { return noon.Add(d) }

func applied(d time.Duration) Input { return Input{At: after(d), Sent: after(d), Applied: after(d)} }

func zone(t *testing.T, name string) *time.Location {
	t.Helper()
	z, err := time.LoadLocation(name)
	if err != nil {
		t.Fatal(err)
	}
	return z
}

// doctored is a history in which k0 and k1 are asked for just before noon, and rightly go out at 12:00 and 13:00.
type doctored struct{ *History }

func sound() doctored {
	h := doctored{&History{
		Policy:   Policy{Quiet: []Window{{From: 22 * time.Hour, To: 8 * time.Hour}}, DailyCap: 2, Categories: map[string]Category{}},
		Profiles: []*Profile{{Input: applied(-48 * time.Hour), User: "u", Zone: time.UTC}},
		Shaken:   map[Candidate]bool{}, Calm: after(30 * day),
	}}
	for i, key := range []string{"k0", "k1"} {
		h.Requests = append(h.Requests, &Request{Input: applied(-time.Minute), Category: "a", Key: key, Users: []string{"u"}})
		h.Calls = append(h.Calls, Call{User: "u", Channel: "sms", Keys: []string{key}})
		h.Records = append(h.Records, Record{Candidate: Candidate{"u", key}, Status: "accepted", Created: after(-time.Minute)})
		h.send(i, time.Duration(i)*time.Hour)
	}
	return h
}

func (h doctored) send(i int, at time.Duration) {
	h.Calls[i].Start, h.Calls[i].Taken, h.Records[i].Ended = after(at), after(at), after(at)
}

// end makes k1 end without a hand-off.
func (h doctored) end(status, reason string) {
	h.Calls, h.Records[1].Status, h.Records[1].Reason = h.Calls[:1], status, reason
}

func (h doctored) rule(c Category) { h.Policy.Categories["a"] = c }

func (h doctored) update(p Profile, at time.Duration) {
	p.User, p.Input = "u", applied(at)
	h.Profiles = append(h.Profiles, &p)
}

// choose has the person make changes after k0, which the company follows with a sync of what it has always had.
func (h doctored) choose(changes ...Profile) {
	for i, p := range append(changes, Profile{Zone: time.UTC}) {
		h.update(p, time.Duration(i+1)*time.Minute)
	}
}

func (h doctored) cancel(at time.Duration) {
	h.Cancels = []*Cancel{{Input: applied(at), Category: "a", Key: "k1"}}
}

// report makes k1 a report that comes after k0 has told them red.
func (h doctored) report(value string, apart time.Duration) {
	h.Requests[0].State, h.Requests[1].State = &Report{"red", noon}, &Report{value, after(apart)}
	h.Requests[1].Input = applied(time.Minute)
}

func (h doctored) merge(keys ...string) {
	h.rule(Category{Digest: time.Minute})
	h.end("merged", "")
	h.Calls[0].Keys, h.Records[1].Into = keys, "k0"
}

// eraseHead has k0 head a digest that gets no answer, and then erases k0 by a late deletion from before k1.
func (h doctored) eraseHead(keys ...string) {
	h.merge(keys...)
	h.Calls[0].Taken, h.Shaken[Candidate{"u", "k0"}] = time.Time{}, true
	h.Requests[0].Input = applied(-time.Hour)
	h.update(Profile{Deleted: true}, -30*time.Minute)
	h.Profiles[1].Applied = after(time.Second)
	h.update(Profile{Zone: time.UTC}, -20*time.Minute)
	h.Records = h.Records[1:]
}

// repeatHead has k0 come again after its erasure.
func (h doctored) repeatHead() {
	h.Records = append(h.Records, Record{Candidate: Candidate{"u", "k0"}, Status: "dropped", Reason: "unknown_user", Created: after(time.Hour), Ended: after(time.Hour)})
}

func (h doctored) draft(at ...time.Duration) {
	for _, d := range at {
		h.Drafts = append(h.Drafts, Draft{Candidate{"u", "k1"}, after(d), after(d)})
	}
}

const none = Promise(0)

// doctoring is a change to a sound history, and the one promise that it breaks.
type doctoring struct {
	want   Promise
	doctor func(doctored)
}

func TestDoctoredHistories(t *testing.T) {
	const night, second = 10 * time.Hour, time.Second
	k1, honolulu := Candidate{"u", "k1"}, zone(t, "Pacific/Honolulu")
	lunch := []Window{{From: 12 * time.Hour, To: 14 * time.Hour}}
	judgeEach(t, map[string]doctoring{
		"sound":                {none, func(doctored) {}},
		"at night":             {Quiet, func(h doctored) { h.send(1, night) }},
		"in the margin":        {Quiet, func(h doctored) { h.send(1, night-10*second) }},
		"before the margin":    {none, func(h doctored) { h.send(1, night-11*second) }},
		"at the window's end":  {none, func(h doctored) { h.send(1, 20*time.Hour) }},
		"taken at night":       {Quiet, func(h doctored) { h.Calls[1].Taken = after(night) }},
		"just before midnight": {Quiet, func(h doctored) { h.Policy.Quiet = nil; h.send(1, 12*time.Hour-second) }},
		"urgent at night":      {none, func(h doctored) { h.rule(Category{Urgent: true}); h.send(1, night) }},
		"in a curfew": {Quiet, func(h doctored) {
			h.rule(Category{Urgent: true, Curfew: h.Policy.Quiet, CurfewChannel: "sms"})
			h.send(1, night)
		}},
		"night where they went":    {Quiet, func(h doctored) { h.update(Profile{Zone: honolulu}, time.Minute) }},
		"night where they left":    {Quiet, func(h doctored) { h.update(Profile{Zone: honolulu}, time.Minute); h.send(1, night) }},
		"a day after they left":    {none, func(h doctored) { h.update(Profile{Zone: honolulu}, time.Minute); h.send(1, day+night) }},
		"a concurrent move":        {none, func(h doctored) { h.update(Profile{Zone: honolulu}, time.Hour-Tolerance) }},
		"over the cap":             {Restraint, func(h doctored) { h.Policy.DailyCap = 1 }},
		"the next day's slot":      {none, func(h doctored) { h.Policy.DailyCap = 1; h.send(1, 21*time.Hour) }},
		"over the category's cap":  {Restraint, func(h doctored) { h.rule(Category{DailyCap: 1}) }},
		"over the weekly cap":      {Restraint, func(h doctored) { h.rule(Category{WeeklyCap: 1}); h.send(1, day) }},
		"Monday's slot":            {none, func(h doctored) { h.rule(Category{WeeklyCap: 1}); h.send(1, 2*day) }},
		"a slot that was to leave": {Restraint, func(h doctored) { h.rule(Category{LeaveSlots: 1}) }},
		"inside the gap":           {Restraint, func(h doctored) { h.rule(Category{MinGap: time.Hour + second}) }},
		"at the gap's end":         {none, func(h doctored) { h.rule(Category{MinGap: time.Hour}) }},
		"over the send limit":      {Restraint, func(h doctored) { h.Requests[0].Limit, h.Requests[1].Limit = 1, 1 }},
		"twice":                    {Once, func(h doctored) { h.Calls = append(h.Calls, h.Calls[1]) }},
		"resent after a fault": {none, func(h doctored) {
			h.rule(Category{Resend: true})
			h.Shaken[k1], h.Calls = true, append(h.Calls, h.Calls[1])
		}},
		"resent for no cause":       {Once, func(h doctored) { h.rule(Category{Resend: true}); h.Calls = append(h.Calls, h.Calls[1]) }},
		"to someone else":           {Once, func(h doctored) { h.Calls = append(h.Calls, Call{User: "v", Keys: []string{"k1"}}) }},
		"a digest":                  {none, func(h doctored) { h.merge("k0", "k1") }},
		"a member counted twice":    {Once, func(h doctored) { h.merge("k0", "k1", "k1") }},
		"an erased head":            {none, func(h doctored) { h.eraseHead("k0", "k1") }},
		"an erased head, repeated":  {none, func(h doctored) { h.eraseHead("k0", "k1"); h.repeatHead() }},
		"lost with an erased head":  {Accounted, func(h doctored) { h.eraseHead("k0") }},
		"lost with a repeated head": {Accounted, func(h doctored) { h.eraseHead("k0"); h.repeatHead() }},
		"a member left out":         {Accounted, func(h doctored) { h.merge("k0") }},
		"a new value":               {none, func(h doctored) { h.report("green", second) }},
		"the same value again":      {Once, func(h doctored) { h.report("red", second) }},
		"an older value":            {Fresh, func(h doctored) { h.report("green", -second) }},
		"superseded":                {Fresh, func(h doctored) { h.report("green", second); h.send(0, 2*time.Minute) }},
		"expired":                   {Fresh, func(h doctored) { h.Requests[1].Expires = after(time.Hour) }},
		"early":                     {Fresh, func(h doctored) { h.Requests[1].SendAt = after(2 * time.Hour) }},
		"cancelled":                 {Fresh, func(h doctored) { h.cancel(time.Hour - Tolerance - second) }},
		"a concurrent cancel":       {none, func(h doctored) { h.cancel(time.Hour - Tolerance) }},
		"paused":                    {Fresh, func(h doctored) { h.rule(Category{PausedFrom: after(time.Minute), PausedTo: after(day)}) }},
		"opted out":                 {Fresh, func(h doctored) { h.update(Profile{Zone: time.UTC, OptOut: "a"}, time.Minute) }},
		"deleted":                   {Fresh, func(h doctored) { h.update(Profile{Deleted: true}, time.Minute) }},
		"composed":                  {none, func(h doctored) { h.draft(time.Hour) }},
		"composed twice":            {ComposedLast, func(h doctored) { h.draft(time.Hour, time.Hour) }},
		"composed at night":         {ComposedLast, func(h doctored) { h.draft(night) }},
		"composed though cancelled": {ComposedLast, func(h doctored) { h.cancel(0); h.end("dropped", "cancelled"); h.draft(time.Hour) }},
		"composed though capped":    {ComposedLast, func(h doctored) { h.Policy.DailyCap = 1; h.end("dropped", "daily_cap"); h.draft(time.Hour) }},
		"vanished":                  {Accounted, func(h doctored) { h.Records = h.Records[:1] }},
		"left open":                 {Accounted, func(h doctored) { h.end("queued", ""); h.Records[1].Ended = time.Time{} }},
		"accepted by nobody":        {Accounted, func(h doctored) { h.end("accepted", "") }},
		"dropped but sent": {Accounted, func(h doctored) {
			h.cancel(time.Hour)
			h.Records[1].Status, h.Records[1].Reason = "dropped", "cancelled"
		}},
		"unknown with no fault":    {Accounted, func(h doctored) { h.end("unknown", "no_answer") }},
		"unknown after a fault":    {none, func(h doctored) { h.end("unknown", "no_answer"); h.Shaken[k1] = true }},
		"rightly capped":           {none, func(h doctored) { h.Policy.DailyCap = 1; h.end("dropped", "daily_cap") }},
		"rightly unchanged":        {none, func(h doctored) { h.report("red", second); h.end("dropped", "unchanged") }},
		"news taken for unchanged": {Accounted, func(h doctored) { h.report("green", second); h.end("dropped", "unchanged") }},
		"expiring overnight": {none, func(h doctored) {
			h.send(1, night)
			h.end("dropped", "expired")
			h.Requests[1].Expires = after(20 * time.Hour)
		}},
		"expired with time to go":   {Accounted, func(h doctored) { h.end("dropped", "expired"); h.Requests[1].Expires = after(night) }},
		"a job that stays behind":   {Accounted, func(h doctored) { h.Runs = []Run{{Key: "job", By: noon}} }},
		"a job that catches up":     {none, func(h doctored) { h.Runs = []Run{{Key: "job", Sent: noon, By: noon}} }},
		"behind another's receiver": {Isolated, func(h doctored) { h.Troubled, h.Records[1].InQueue = "other", 6*second }},
		"behind their own receiver": {none, func(h doctored) { h.Troubled, h.Records[1].InQueue = "u", time.Hour }},
		"before a cancel that waited": {Fresh, func(h doctored) {
			h.cancel(time.Minute)
			h.Cancels[0].Applied, h.Cancels[0].GoesFirst = after(2*time.Hour), true
		}},
		"late with no fault": {Accounted, func(h doctored) { h.Calm = noon }},

		"in the zone they chose":    {Chosen, func(h doctored) { h.choose(Profile{Chooses: TimeZone, Zone: honolulu}) }},
		"in the hours they chose":   {Chosen, func(h doctored) { h.choose(Profile{Chooses: QuietHours, Quiet: lunch}) }},
		"over the cap they chose":   {Chosen, func(h doctored) { h.choose(Profile{Chooses: DailyCap, DailyCap: new(1)}) }},
		"what they turned off":      {Chosen, func(h doctored) { h.choose(Profile{Chooses: TurnOff, OptOut: "a"}) }},
		"turned off, but asked for": {none, func(h doctored) { h.choose(Profile{Chooses: TurnOff, OptOut: "a"}); h.Requests[1].Asked = true }},
		"rightly dropped for that":  {none, func(h doctored) { h.choose(Profile{Chooses: TurnOff, OptOut: "a"}); h.end("dropped", "opted_out") }},
		"turned on again": {none, func(h doctored) {
			h.choose(Profile{Chooses: TurnOff, OptOut: "a"}, Profile{Chooses: TurnOn, OptOut: "a"})
		}},
		"hours handed back": {none, func(h doctored) { h.choose(Profile{Chooses: QuietHours, Quiet: lunch}, Profile{Chooses: QuietHours}) }},
		"a choice that was kept": {none, func(h doctored) {
			h.choose(Profile{Chooses: DailyCap, DailyCap: new(5)}, Profile{Chooses: TurnOff, OptOut: "b"})
			h.Stored = map[string]Settings{"u": {Zone: "UTC", DailyCap: "5", OptOuts: []string{"b"}}}
		}},
		"a cap that was overwritten": {Chosen, func(h doctored) {
			h.choose(Profile{Chooses: DailyCap, DailyCap: new(5)})
			h.Stored = map[string]Settings{"u": {Zone: "UTC"}}
		}},
		"an opt-out that was lost": {Chosen, func(h doctored) {
			h.choose(Profile{Chooses: TurnOff, OptOut: "b"})
			h.Stored = map[string]Settings{"u": {Zone: "UTC"}}
		}},
	})
}

func judgeEach(t *testing.T, cases map[string]doctoring) {
	t.Helper()
	t.Parallel()
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := sound()
			c.doctor(h)
			found := Judge(h.History)
			if (len(found) == 0) != (c.want == none) || slices.ContainsFunc(found, func(v Violation) bool { return v.Promise != c.want }) {
				t.Errorf("want promise %d alone broken (0 is none); got %v", c.want, found)
			}
		})
	}
}

func TestAReasonNeedsACause(t *testing.T) {
	t.Parallel()
	for reason := range strings.FieldsSeq(`unknown_user cancelled expired opted_out no_address stale cleared unchanged superseded
		daily_cap category_cap weekly_cap limit_reached refused gave_up quiet_hours`) {
		h := sound()
		if h.end("dropped", reason); len(Judge(h.History)) != 1 {
			t.Errorf("%s with no cause: got %v, want one violation", reason, Judge(h.History))
		}
	}
}

func TestWindowsAcrossClockChanges(t *testing.T) {
	t.Parallel()
	const half = 30 * time.Minute
	for _, c := range []struct {
		window Window
		at     string
		quiet  bool
	}{
		{Window{From: 23 * time.Hour, To: 5 * half}, "2026-03-08T03:29:00-04:00", true}, // 02:30 is skipped
		{Window{From: 23 * time.Hour, To: 5 * half}, "2026-03-08T03:30:00-04:00", false},
		{Window{From: 5 * half, To: 7 * time.Hour}, "2026-03-08T03:29:00-04:00", false},
		{Window{From: 21 * time.Hour, To: 3 * half}, "2026-11-01T01:45:00-04:00", false}, // 01:30 comes twice
		{Window{From: 21 * time.Hour, To: 3 * half}, "2026-11-01T01:15:00-05:00", true},
		{Window{From: 23 * time.Hour, To: 2 * time.Hour, Days: []time.Weekday{time.Monday}}, "2026-09-08T01:00:00-04:00", true},
		{Window{From: 23 * time.Hour, To: 2 * time.Hour, Days: []time.Weekday{time.Monday}}, "2026-09-07T01:00:00-04:00", false},
	} {
		at, err := time.Parse(time.RFC3339, c.at)
		if quiet, _ := inWindow([]Window{c.window}, zone(t, "America/New_York"), at); err != nil || quiet != c.quiet {
			t.Errorf("%v at %s: quiet is %t, %v", c.window, c.at, quiet, err)
		}
	}
}

func TestOnlyTheStandardLibraryIsImported(t *testing.T) {
	t.Parallel()
	pkg, err := build.ImportDir(".", 0)
	if err != nil {
		t.Fatal(err)
	}
	for _, path := range pkg.Imports {
		if strings.Contains(path, ".") {
			t.Errorf("the checker imports %s; it must share no code with what it judges", path)
		}
	}
}

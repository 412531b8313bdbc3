package simulate

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tact-notify/tact/scripts/simulate/eventfile"
	"github.com/tact-notify/tact/scripts/simulate/price"
)

const mixedPolicy = `
defaults: {daily_cap: 2}
categories:
  plain: {channels: [push, email, sms], over_cap: defer}
  gap: {min_gap: 3h, inbox: true}
  likes: {digest: {window: 2h}, template: {body: Likes}}
  tips: {timing: best, holdout: 20%, goal: {detail_type: Ordered, user: "{{ detail.by }}", within: 1d}}
  series: {steps: [{name: one, after: 1h}, {name: two, after: 1d, unless: engaged}]}
triggers:
  - {detail_type: Liked, category: likes, to: "{{ detail.owner }}"}
  - {detail_type: Posted, category: likes, topic: t1, data: {kind: post}}
  - {detail_type: Ordered, category: series, to: "{{ detail.by }}", key: k0, cancel: true}
`

// mixedEvents has people who share addresses, requests and topics, and events that are invalid or that nothing takes.
func mixedEvents(t *testing.T, seed uint64, last string) []eventfile.Event {
	random, at := rand.New(rand.NewPCG(seed, 0)), time.Date(2026, time.September, 7, 0, 0, 0, 0, time.UTC)
	pick := func(from ...string) string { return from[random.IntN(len(from))] }
	user := func() string { return fmt.Sprint("u", random.IntN(30)) }
	var file strings.Builder
	add := func(kind, format string, args ...any) {
		fmt.Fprintf(&file, `{"time": %q, "source": "shop", "detail-type": %q, "detail": {%s}}`+"\n", at.Format(time.RFC3339), kind, fmt.Sprintf(format, args...))
	}
	for i := range 28 {
		add("User Updated", `"user": "u%d", "email": "u%d@example.com", "time_zone": %q`, i, i%26, pick("UTC", "Asia/Tokyo", "America/New_York"))
	}
	for range 250 {
		at = at.Add(time.Duration(random.IntN(3)) * 10 * time.Minute)
		about := fmt.Sprintf(`"category": %q, "key": "k%d"`, pick("plain", "plain", "gap", "tips", "series", "unlisted"), random.IntN(6))
		switch n := random.IntN(100); {
		case n < 2:
			add("Notification Requested", `"to": [%q, %q], %s, "content": {"body": "Hi"}`, user(), user(), about)
		case n < 4:
			add("User Updated", `"user": %q, "push": {"phone": {"platform": "fcm", "token": "token-%d"}}`, user(), random.IntN(2))
		case n < 6:
			add("User Deleted", `"user": %q`, user())
		case n < 10:
			add("Notification Cancelled", `%s`, about)
		case n < 14:
			add("Notification Cancelled", `"user": %q, %s`, user(), about)
		case n < 20:
			add("Notification Engaged", `"user": %q, %s, "action": "clicked"`, user(), about)
		case n < 40:
			add(pick("Liked", "Liked", "Posted", "Ordered", "Other", "User Updated"), `"owner": %q, "by": %q`, user(), user())
		case n < 54:
			add(pick("Topic Followed", "Topic Followed", "Topic Unfollowed"), `"user": %q, "topic": %q`, user(), pick("t0", "t0", "t0", "t1", "t2"))
		case n < 62:
			add("Notification Requested", `"topic": %q, %s%s`, pick("t0", "t0", "t1", "t2", "none"), about, pick(`, "content": {"body": "Hi"}`, `, "content": {"body": "Ho"}`, ""))
		default:
			add("Notification Requested", `"to": %q, %s, "content": {"body": "Hi"}`, user(), about)
		}
	}
	if kind, detail, has := strings.Cut(last, "|"); has {
		add(kind, "%s", detail)
		add("Notification Requested", `"to": ["u1", "u2"], "category": "plain", "key": "last", "origin": "user", "content": {"body": "Hi"}`)
	}
	events, unread, err := eventfile.Read(strings.NewReader(file.String()))
	if err != nil || len(unread) > 0 {
		t.Fatal(err, unread)
	}
	return events
}

func printed(t *testing.T, events []eventfile.Event, options Options) string {
	t.Helper()
	result, err := Run(t.Context(), events, []eventfile.Problem{{Line: 100, Text: "is no event"}}, options)
	if err != nil {
		t.Fatal(err)
	}
	var out bytes.Buffer
	if result.WriteNotes(&out); result.WriteJSON(&out) != nil || result.WriteTable(&out) != nil || result.Summary.Sent == 0 {
		t.Fatalf("the run printed %s", &out)
	}
	return out.String()
}

// Under a meter there is one stack, and each call goes through HTTP.
func TestPartsAndDirectCallsPrintWhatOneStackDoesOverHTTP(t *testing.T) {
	t.Parallel()
	for seed := range uint64(6) {
		events, options := mixedEvents(t, seed, ""), Options{Policy: mixedPolicy, Parts: 3}
		if seed%2 == 1 {
			options.Until = events[200].Time
		}
		if n := len(options.parts(events)); n != 3 {
			t.Fatalf("seed %d has %d parts", seed, n)
		}
		var left atomic.Int64
		options.Progress = func(events int) func() {
			left.Store(int64(events))
			return func() { left.Add(-1) }
		}
		got := printed(t, events, options)
		if options.Until.IsZero() && left.Load() != 0 {
			t.Errorf("the progress ends with %d events left", left.Load())
		}
		if options.Meter = new(price.Meter); got != printed(t, events, options) {
			t.Errorf("seed %d prints\n%s\nwant\n%s", seed, got, printed(t, events, options))
		}
	}
}

func TestWhatTiesPeopleTogetherKeepsThemOnOneStack(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ policy, event string }{
		"pacing":       {policy: "channels: {email: {rate: 1}}"},
		"a job":        {policy: `jobs: [{name: j, cron: "@daily", everyone: true, category: likes}]`},
		"a send limit": {event: `Notification Requested|"to": "u1", "category": "plain", "key": "s", "content": {"body": "Hi"}, "send_limit": {"name": "s", "size": 1}`},
		"everyone":     {event: `Notification Requested|"everyone": true, "category": "plain", "key": "s", "content": {"body": "Hi"}`},
		"a trigger for a topic and a person": {policy: `  - {detail_type: Both, category: likes, topic: t0}
  - {detail_type: Both, category: likes, to: u1}`, event: `Both|`},
		"a post that is too large": {event: `Posted|"x": "` + strings.Repeat("x", 1_100_000) + `"`},
		"a where":                  {event: `Notification Requested|"topic": "t0", "where": "user.locale == 'en'", "category": "plain", "key": "s", "content": {"body": "Hi"}`},
		"a reply":                  {event: `SMS Received|"from": "+12025550100", "body": "STOP"`},
		"a refusal":                {event: `Provider Fault|"channel": "email", "fault": "reject", "times": 5`},
		"a lost answer":            {event: `Provider Fault|"channel": "email", "fault": "timeout", "times": 5`},
	} {
		events, options := mixedEvents(t, 0, c.event), Options{Policy: mixedPolicy + c.policy, Parts: 3}
		if n := len(options.parts(events)); n != 1 {
			t.Errorf("with %s there are %d parts", name, n)
		}
		if !strings.HasPrefix(c.event, "Provider Fault") {
			continue
		}
		got := printed(t, events, options)
		if options.Meter = new(price.Meter); got != printed(t, events, options) || !strings.Contains(got, `"status":"unknown"`) && !strings.Contains(got, `"status":"rejected"`) {
			t.Errorf("%s, answered directly, prints\n%s", name, got)
		}
	}
}

// Someone else's events decide when the table is read, and a part does not have those.
func TestALateEngagementIsKeptWhenItsKeyIsUsedAgain(t *testing.T) {
	t.Parallel()
	const request = `{"to": {"user": "b", "email": "b@example.com", "time_zone": "UTC"}, "key": "k", "content": {"body": "Hi"}}`
	var file strings.Builder
	add := func(day, kind, detail string) {
		fmt.Fprintf(&file, `{"time": "2026-%sT12:00:00Z", "detail-type": %q, "detail": %s}`+"\n", day, kind, detail)
	}
	add("01-01", "User Updated", `{"user": "a"}`)
	add("01-11", "Notification Requested", request)
	add("01-30", "User Updated", `{"user": "a"}`)
	add("01-31", "Notification Engaged", `{"user": "b", "key": "k", "action": "clicked"}`)
	add("02-11", "Notification Requested", request)
	events, unread, err := eventfile.Read(strings.NewReader(file.String()))
	if err != nil || len(unread) > 0 {
		t.Fatal(err, unread)
	}
	for _, parts := range []int{1, 2} {
		if got := printed(t, events, Options{Parts: parts}); !strings.Contains(got, `"engaged_at":"2026-01-31T12:00:00Z"`) {
			t.Errorf("%d parts print\n%s", parts, got)
		}
	}
}

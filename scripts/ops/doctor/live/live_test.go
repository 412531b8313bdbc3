package live_test

import (
	"bytes"
	"context"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"

	"github.com/tact-notify/tact/scripts/local"
	"github.com/tact-notify/tact/scripts/local/fake/wire"
	"github.com/tact-notify/tact/scripts/local/timeline"
	"github.com/tact-notify/tact/scripts/ops/doctor"
	"github.com/tact-notify/tact/scripts/ops/doctor/live"
	"github.com/tact-notify/tact/scripts/ops/operator"
	"github.com/tact-notify/tact/shared/base/clock"
	"github.com/tact-notify/tact/shared/model/message"
)

// deployment is a local stack, and the operator's way to it.
type deployment struct {
	local.Options
	// denied is a part of the target or path of the calls that the operator may not make.
	denied string
}

// runningClock runs the stack while the check sleeps.
type runningClock struct {
	clock.Clock
	rt *local.Runtime
}

func (c runningClock) Sleep(ctx context.Context, d time.Duration) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	return c.rt.RunFor(ctx, d)
}

type denyingClient struct {
	aws.HTTPClient
	denied string
}

func (c denyingClient) Do(r *http.Request) (*http.Response, error) {
	if c.denied == "" || !strings.Contains(r.Header.Get("X-Amz-Target")+r.URL.Path, c.denied) {
		return c.HTTPClient.Do(r)
	}
	return &http.Response{StatusCode: http.StatusForbidden, Header: http.Header{}, Body: io.NopCloser(strings.NewReader(`{"__type":"AccessDeniedException"}`))}, nil
}

func (d deployment) start(t *testing.T) (*local.Runtime, *operator.Stack) {
	t.Helper()
	rt, err := local.New(t.Context(), d.Options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = rt.Close() })
	cfg := rt.AWS()
	cfg.HTTPClient = denyingClient{cfg.HTTPClient, d.denied}
	stack, err := operator.ConnectWith(t.Context(), operator.Target{Stack: "tact", Clock: runningClock{rt.Clock(), rt}}, cfg)
	if err != nil {
		t.Fatal(err)
	}
	return rt, stack
}

func failures(report doctor.Report) []doctor.Finding {
	return slices.DeleteFunc(slices.Clone(report.Checks), func(f doctor.Finding) bool { return f.Status == doctor.OK })
}

// wantNobodyLeft runs the stack to rest, and looks for the people and their messages in the table.
func wantNobodyLeft(t *testing.T, rt *local.Runtime) {
	t.Helper()
	if err := rt.RunToRest(t.Context()); err != nil {
		t.Fatal(err)
	}
	if err := rt.EachMessage(t.Context(), func(m *message.Message) { t.Errorf("the message of %s is left %s", m.User, m.Status) }); err != nil {
		t.Fatal(err)
	}
	for _, item := range rt.Embedded().Items(rt.Table()) {
		if text := wire.Marshal(item); bytes.Contains(text, []byte("tact-doctor-")) || bytes.Contains(text, []byte("@simulator")) && !bytes.Contains(text, []byte("allow_only")) {
			t.Errorf("the table still has %s", text)
		}
	}
}

func TestASoundStackPassesTwiceAndKeepsNobody(t *testing.T) {
	t.Parallel()
	for name, options := range map[string]local.Options{
		"built-in policy":    {},
		"just before night":  {Start: time.Date(2026, time.March, 1, 23, 58, 51, 0, time.UTC)},
		"everything twice":   {EventCopies: local.Twice, QueueCopies: local.Twice, ScheduleCopies: local.Twice},
		"slow Scheduler":     {ScheduleCopies: local.Late(59 * time.Second)},
		"lost answers":       {Intercept: failing(wire.SES, local.LostAnswer)},
		"sandbox rate":       {Policy: "channels: {email: {rate: 1}}"},
		"strict defaults":    {Policy: `defaults: {daily_cap: 0, quiet_hours: "00:00-23:59", allow_only: ["@simulator.amazonses.com"]}`},
		"one plain category": {Policy: "defaults: {channels: sms}\ncategories: {a: {channels: email, consent: opt_in}, b: {channels: [sms, email], min_gap: 1h}}"},
		"best times":         {Policy: "categories: {default: {timing: best}, z: {}}"},
		"holdout":            {Policy: "defaults: {holdout: 50%}\ncategories: {z: {required: true}}"},
		"only urgent email":  {Policy: "defaults: {channels: sms}\ncategories: {code: {channels: email, urgent: true}}"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			rt, stack := deployment{Options: options}.start(t)
			for range 2 {
				var told []doctor.Finding
				report := live.Run(t.Context(), stack, func(f doctor.Finding) { told = append(told, f) })
				if len(failures(report)) > 0 || len(report.Checks) != 12 || !slices.Equal(told, report.Checks) {
					t.Fatalf("got %+v", report.Checks)
				}
			}
			wantNobodyLeft(t, rt)
			if sent := rt.Outbox(); len(sent) != 6 || len(rt.DeadLetters()) > 0 {
				t.Errorf("sent %+v, with the dead letters %q", sent, rt.DeadLetters())
			}
		})
	}
}

// losing loses each delivery whose target or body has a text.
func losing(text string) timeline.Copies {
	return func(target string, body []byte) []time.Duration {
		if strings.Contains(target+string(body), text) {
			return nil
		}
		return []time.Duration{0}
	}
}

func refusing(service, code string) local.Interceptor {
	return func(call *local.Call) local.Fault {
		if call.Service == service {
			call.Answer(wire.Refuse(call.Request, code, "No."))
		}
		return local.Pass
	}
}

func failing(service string, fault local.Fault) local.Interceptor {
	return func(call *local.Call) local.Fault {
		if call.Service == service {
			return fault
		}
		return local.Pass
	}
}

func TestEachBrokenHopIsNamed(t *testing.T) {
	t.Parallel()
	type options = local.Options
	// Each is "HOP: WORDS", for the first failure.
	for want, d := range map[string]deployment{
		"policy: allow_only":                    {Options: options{Policy: `defaults: {allow_only: ["@example.com"]}`}},
		"policy: no category":                   {Options: options{Policy: "defaults: {channels: sms}"}},
		"policy: goes by smtp":                  {Options: options{Policy: "channels: {email: {providers: [smtp, ses]}}"}},
		"bus: allow events:PutEvents":           {denied: "PutEvents"},
		"profile: ChangeRule":                   {Options: options{EventCopies: losing("User Updated")}},
		"request: RequestRule":                  {Options: options{EventCopies: losing("Notification Requested")}},
		"schedule: made no schedule":            {Options: options{Intercept: refusing(wire.Scheduler, "AccessDeniedException")}},
		"schedule: allow scheduler:GetSchedule": {denied: "/schedules/"},
		"schedule: too late to need":            {Options: options{Start: time.Date(2026, time.March, 1, 0, 0, 20, 0, time.UTC), EventCopies: local.Late(25 * time.Second)}},
		"queue: from the urgent queue":          {Options: options{QueueCopies: losing("UrgentQueue")}},
		"ses: which is rejected":                {Options: options{Intercept: refusing(wire.SES, "MessageRejected")}},
		"ses: which is queued":                  {Options: options{Intercept: failing(wire.SES, local.Throttle)}},
		"ses: SenderFunction's logs":            {Options: options{Intercept: failing(wire.SES, local.CrashBefore)}},
		"delivery_receipt: EmailReceiptRule":    {Options: options{EventCopies: losing("aws.ses")}},
		"bounce_receipt: no receipt":            {Options: options{EventCopies: losing("Email Bounced")}},
		"wake: ScheduleRole":                    {Options: options{ScheduleCopies: local.Never}},
		"wake: on WorkQueue":                    {Options: options{QueueCopies: losing("WorkQueue")}},
		"scheduled_send: from the email queue":  {Options: options{QueueCopies: losing("EmailQueue")}},
		"scheduled_send: policy":                {Options: options{Policy: `categories: {default: {curfew: {hours: "09:00-15:00"}}}`}},
		"erase: put User Deleted":               {Options: options{EventCopies: losing("User Deleted")}},
	} {
		t.Run(want, func(t *testing.T) {
			t.Parallel()
			rt, stack := d.start(t)
			hop, words, _ := strings.Cut(want, ": ")
			report := live.Run(t.Context(), stack, func(doctor.Finding) {})
			got := failures(report)
			if len(got) != 1 || got[0].Check != hop || got[0].Status != doctor.Fail || got[0].Fix == "" || !strings.Contains(got[0].Detail+" "+got[0].Fix, words) {
				t.Fatalf("got %+v", report.Checks)
			}
			if hop != "erase" {
				wantNobodyLeft(t, rt)
			}
		})
	}
}

func TestAnInterruptedRunFailsAndStillErases(t *testing.T) {
	t.Parallel()
	rt, stack := deployment{}.start(t)
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	report := live.Run(ctx, stack, func(f doctor.Finding) {
		if f.Check == "bounce_receipt" {
			interrupt()
		}
	})
	if got := failures(report); len(got) != 1 || got[0].Check != "wake" || !got[0].Unchecked || !strings.Contains(got[0].Detail, "interrupted") {
		t.Errorf("got %+v", report.Checks)
	}
	wantNobodyLeft(t, rt)
	if sent := rt.Outbox(); len(sent) != 2 {
		t.Errorf("sent %+v", sent)
	}
}

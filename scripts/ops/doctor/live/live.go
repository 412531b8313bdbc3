// Package live proves a deployment by using it: throwaway people get mail at SES's mailbox
// simulator, and each hop is followed in the table. It passes only if every hop was seen to work.
package live

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/tact-notify/tact/scripts/ops/doctor"
	"github.com/tact-notify/tact/scripts/ops/operator"
	"github.com/tact-notify/tact/shared/base/clock"
	"github.com/tact-notify/tact/shared/event"
)

const (
	pollEvery = time.Second
	// hopWait covers a cold start and a few retries.
	hopWait = 30 * time.Second
	// receiptWait is longer, since SES promises no time.
	receiptWait = time.Minute
)

// run is one test of a stack.
type run struct {
	stack *operator.Stack
	clock clock.Clock

	category string
	// The first two are sent at once, on the urgent queue. The third goes through Scheduler and the ordinary queues.
	success, bounce, scheduled probe
	due                        time.Time
	// made lists the people whose events the bus took.
	made []string
}

// hops are in the order in which they can be seen. The schedule comes early, since it is gone once it has fired.
var hops = []struct {
	name  string
	check func(*run, context.Context) (doctor.Finding, error)
}{
	{"policy", (*run).pickCategory},
	{"bus", (*run).putPeople},
	{"profile", (*run).profilesStored},
	{"request", (*run).requestsAdmitted},
	{"schedule", (*run).scheduleCreated},
	{"queue", (*run).senderReached},
	{"ses", (*run).acceptedBySES},
	{"delivery_receipt", (*run).deliveryRecorded},
	{"bounce_receipt", (*run).bounceRecorded},
	{"wake", (*run).wokenOnTime},
	{"scheduled_send", (*run).scheduledDelivered},
}

// Run follows the hops up to the first that fails, and then erases the people, even if ctx has ended.
// It tells progress of each finding as it is made.
func Run(ctx context.Context, stack *operator.Stack, progress func(doctor.Finding)) doctor.Report {
	// A bounce suppresses its address for good, so each run has addresses of its own.
	label := strings.ToLower(rand.Text()[:12])
	r := &run{
		stack: stack, clock: stack.Clock(),
		success: newProbe("now", "success", label), bounce: newProbe("bounce", "bounce", label), scheduled: newProbe("later", "success", label),
	}
	report := doctor.Report{Stack: stack.Name()}
	follow := func(ctx context.Context, name string, check func(*run, context.Context) (doctor.Finding, error)) bool {
		f, err := check(r, ctx)
		if err != nil {
			f = doctor.Unchecked(err)
			f.Status = doctor.Fail
			if ctx.Err() != nil {
				f.Detail, f.Fix = "not checked: the run was interrupted", "run tact doctor --live again"
			}
		}
		f.Check = name
		report.Checks = append(report.Checks, f)
		progress(f)
		return f.Status == doctor.OK
	}
	for _, hop := range hops {
		if !follow(ctx, hop.name, hop.check) {
			break
		}
	}
	if len(r.made) > 0 {
		follow(context.WithoutCancel(ctx), "erase", (*run).erase)
	}
	return report
}

// await returns the first finding of look that is ok or final, or else the last before the time is up.
func (r *run) await(ctx context.Context, wait time.Duration, look func() (f doctor.Finding, final bool, err error)) (doctor.Finding, error) {
	for end := r.clock.Now().Add(wait); ; {
		f, final, err := look()
		if err != nil || final || f.Status == doctor.OK || !r.clock.Now().Before(end) {
			return f, err
		}
		if err := r.clock.Sleep(ctx, pollEvery); err != nil {
			return f, err
		}
	}
}

func (r *run) put(ctx context.Context, detail event.Detail) error {
	text, err := json.Marshal(detail)
	if err == nil {
		_, err = r.stack.Put(ctx, operator.Event{Type: detail.DetailType(), Detail: text})
	}
	return err
}

func ok(format string, args ...any) doctor.Finding {
	return doctor.Finding{Status: doctor.OK, Detail: fmt.Sprintf(format, args...)}
}

func fail(detail, fix string) doctor.Finding {
	return doctor.Finding{Status: doctor.Fail, Detail: detail, Fix: fix}
}

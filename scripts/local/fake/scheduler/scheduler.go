// Package scheduler stands in for EventBridge Scheduler's one-off schedules
// with a queue as their target. They fire exactly on time unless told otherwise.
package scheduler

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"sync"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	sdk "github.com/aws/aws-sdk-go-v2/service/scheduler"
	"github.com/aws/aws-sdk-go-v2/service/scheduler/types"

	"github.com/tact-notify/tact/scripts/local/fake/sqs"
	"github.com/tact-notify/tact/scripts/local/fake/wire"
	"github.com/tact-notify/tact/scripts/local/timeline"
)

const maxInput = 256 << 10

var (
	validName  = regexp.MustCompile(`^[\w.-]{1,64}$`)
	validToken = regexp.MustCompile(`^[\w-]{0,64}$`)
	validRole  = regexp.MustCompile(`^arn:aws[\w-]*:iam::\d{12}:role/.+$`)
)

// Service is one schedule group. It is safe for concurrent use.
type Service struct {
	Group, Account, Region string
	Time                   timeline.Timeline
	Queues                 *sqs.Service
	// Copies may be nil. Its target is the logical id of the schedule's queue.
	Copies timeline.Copies
	// OnCreate and OnFire, if set, are told of all that a restart would need.
	OnCreate func(wire.Request)
	OnFire   func(name string)

	names sync.Map
}

// Serve implements wire.Service.
func (s *Service) Serve(_ context.Context, r wire.Request) wire.Response {
	name := strings.TrimPrefix(r.Path, "/schedules/")
	if r.Operation == "GetSchedule" {
		return s.get(r, name)
	}
	in, err := wire.Input[sdk.CreateScheduleInput](r)
	if err != nil {
		return wire.Refuse(r, "ValidationException", err.Error())
	}
	due, err := check(in, name)
	if err != nil {
		return wire.Refuse(r, "ValidationException", err.Error())
	}
	if group := aws.ToString(in.GroupName); group != s.Group {
		return wire.Fail(r, http.StatusNotFound, "ResourceNotFoundException", fmt.Sprintf("Schedule group %q does not exist.", group))
	}
	queue := s.Queues.Find(aws.ToString(in.Target.Arn))
	if queue == nil || queue.ARN != aws.ToString(in.Target.Arn) {
		return wire.Refuse(r, "ValidationException", "Target.Arn must be one of the stack's queues.")
	}
	if _, taken := s.names.LoadOrStore(name, true); taken {
		return wire.Fail(r, http.StatusConflict, "ConflictException", fmt.Sprintf("Schedule %s already exists.", name))
	}
	if s.OnCreate != nil {
		s.OnCreate(r)
	}
	input, remove := *in.Target.Input, in.ActionAfterCompletion == "DELETE"
	s.Time.At(due, func() {
		if s.OnFire != nil {
			s.OnFire(name)
		}
		if remove {
			s.names.Delete(name)
		}
		for _, late := range s.Copies.Of(queue.ID, []byte(input)) {
			s.Time.At(s.Time.Now().Add(late), func() { queue.Send(input, 0) })
		}
	})
	arn := fmt.Sprintf("arn:aws:scheduler:%s:%s:schedule/%s/%s", s.Region, s.Account, s.Group, name)
	return wire.JSON(map[string]string{"ScheduleArn": arn})
}

// get says only whether a schedule exists.
func (s *Service) get(r wire.Request, name string) wire.Response {
	called, err := url.Parse(r.URL)
	if _, exists := s.names.Load(name); !exists || err != nil || called.Query().Get("groupName") != s.Group {
		return wire.Fail(r, http.StatusNotFound, "ResourceNotFoundException", fmt.Sprintf("Schedule %s does not exist.", name))
	}
	return wire.JSON(map[string]string{"Name": name, "GroupName": s.Group, "State": "ENABLED"})
}

// check returns when the schedule is due, or why it is refused.
func check(in *sdk.CreateScheduleInput, name string) (time.Time, error) {
	const layout = "at(2006-01-02T15:04:05)"
	expression, target := aws.ToString(in.ScheduleExpression), cmp.Or(in.Target, &types.Target{})
	mode := cmp.Or(in.FlexibleTimeWindow, &types.FlexibleTimeWindow{}).Mode
	due, err := time.Parse(layout, expression)
	switch {
	case err != nil || len(expression) != len(layout):
		return due, fmt.Errorf("invalid ScheduleExpression %q: use at(yyyy-mm-ddThh:mm:ss)", expression)
	case cmp.Or(aws.ToString(in.ScheduleExpressionTimezone), "UTC") != "UTC":
		return due, errors.New("the local scheduler knows only the time zone UTC")
	case !validName.MatchString(name):
		return due, errors.New("a schedule's name has 1 to 64 letters, digits, hyphens, underscores and dots")
	case !validToken.MatchString(aws.ToString(in.ClientToken)):
		return due, errors.New("a ClientToken has 1 to 64 letters, digits, hyphens and underscores")
	case mode != "OFF" && mode != "FLEXIBLE":
		return due, errors.New("FlexibleTimeWindow.Mode must be OFF or FLEXIBLE")
	case !validRole.MatchString(aws.ToString(target.RoleArn)):
		return due, errors.New("Target.RoleArn must be the ARN of a role")
	case aws.ToString(target.Input) == "" || len(*target.Input) > maxInput:
		return due, errors.New("Target.Input must have 1 byte to 256 KB")
	}
	return due, nil
}

package local

import (
	"context"
	"encoding/json"
	"net/http"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/scheduler"
	"github.com/aws/aws-sdk-go-v2/service/sesv2"
	"github.com/aws/aws-sdk-go-v2/service/ssm"
	"github.com/aws/smithy-go/middleware"

	"github.com/tact-notify/tact/scripts/local/fake/lambda"
	"github.com/tact-notify/tact/scripts/local/fake/wire"
)

// directCalls answers the commonest calls before the SDK encodes them. See Options.Direct.
type directCalls struct{ rt *Runtime }

// answerKey holds a wire.Response in a context: the call has been made, and the SDK is only to read its error.
type answerKey struct{}

func (d directCalls) addTo(stack *middleware.Stack) error {
	return stack.Initialize.Add(d, middleware.Before)
}

// ID implements middleware.InitializeMiddleware.
func (directCalls) ID() string { return "DirectCalls" }

// HandleInitialize implements middleware.InitializeMiddleware.
func (d directCalls) HandleInitialize(ctx context.Context, in middleware.InitializeInput, next middleware.InitializeHandler) (out middleware.InitializeOutput, _ middleware.Metadata, _ error) {
	if caller := lambda.Running(ctx); ctx.Err() != nil || (caller != nil && caller.Dead()) {
		return next.HandleInitialize(ctx, in)
	}
	call := wire.Request{Operation: middleware.GetOperationName(ctx), Unencoded: in.Parameters}
	switch input := in.Parameters.(type) {
	case *sesv2.SendEmailInput:
		call.Service, out.Result = wire.SES, &sesv2.SendEmailOutput{}
	case *scheduler.CreateScheduleInput:
		call.Service, call.Path, out.Result = wire.Scheduler, "/schedules/"+aws.ToString(input.Name), &scheduler.CreateScheduleOutput{}
	case *ssm.GetParameterInput:
		call.Service, out.Result = wire.SSM, &ssm.GetParameterOutput{}
	default:
		for _, answer := range [...]func(any) any{d.rt.embedded.Answer, d.rt.queues.Answer} {
			if out.Result = answer(input); out.Result != nil {
				return out, middleware.Metadata{}, nil
			}
		}
		return next.HandleInitialize(ctx, in)
	}
	answer := d.rt.serve(ctx, call)
	if answer.Lost || answer.Status != http.StatusOK {
		return next.HandleInitialize(context.WithValue(ctx, answerKey{}, answer), in)
	}
	return out, middleware.Metadata{}, json.Unmarshal(answer.Body, out.Result)
}

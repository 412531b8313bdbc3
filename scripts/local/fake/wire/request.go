// Package wire is the HTTP that AWS speaks, as far as the stand-ins need it:
// which call a request is, and how each protocol writes answers and errors.
package wire

import (
	"context"
	"encoding/json"
	"net/http"
	"net/url"
	"strings"
)

// The services, named by their IAM prefixes.
const (
	Bedrock        = "bedrock"
	CloudFormation = "cloudformation"
	DynamoDB       = "dynamodb"
	Events         = "events"
	Lambda         = "lambda"
	S3             = "s3"
	Scheduler      = "scheduler"
	SES            = "ses"
	SNS            = "sns"
	SQS            = "sqs"
	SSM            = "ssm"
)

// Web stands for whatever takes signed POSTs, which are a Notification or a Confirmation.
const (
	Web          = "web"
	Notification = "notification"
	Confirmation = "confirmation"
)

// The vendors other than AWS. WebPush stands for a browser's push service.
const (
	Slack   = "slack"
	SMTP    = "smtp"
	Twilio  = "twilio"
	WebPush = "webpush"
)

// Request is one AWS call.
type Request struct {
	// Service and Operation are empty for a request that is no known call.
	Service, Operation string
	Path               string
	Body               []byte
	// Form is the decoded body of a query-protocol call, or the query of a call to S3.
	Form url.Values
	// URL and Header are set for what is not AWS, Header for S3, and URL for GetSchedule.
	URL    string
	Header http.Header
	// Unencoded, if set, is the SDK's input, which stands in for Body.
	Unencoded any
}

// Input returns a call as the SDK's input, for an operation whose members have the same names on the wire. One with a timestamp is refused.
func Input[T any](r Request) (*T, error) {
	if in, ok := r.Unencoded.(*T); ok {
		return in, nil
	}
	in := new(T)
	return in, json.Unmarshal(r.Body, in)
}

// Service answers the calls of one AWS service.
type Service func(ctx context.Context, r Request) Response

var (
	byTarget  = map[string]string{"DynamoDB_20120810": DynamoDB, "AmazonSQS": SQS, "AWSEvents": Events, "AmazonSSM": SSM}
	byVersion = map[string]string{"2010-03-31": SNS, "2010-05-15": CloudFormation}
	byMethod  = map[string]string{http.MethodGet: "GetObject", http.MethodPut: "PutObject", http.MethodDelete: "DeleteObject"}
)

// Identify tells which call r is. It does not rely on a signature, which local callers may leave out.
func Identify(r *http.Request, body []byte) Request {
	call := Request{Path: r.URL.Path, Body: body}
	prefix, operation, targeted := strings.Cut(r.Header.Get("X-Amz-Target"), ".")
	switch {
	case byMethod[r.Method] != "" && r.Header.Get("X-Amz-Content-Sha256") != "":
		call.Service, call.Operation, call.Header, call.Form = S3, byMethod[r.Method], r.Header, r.URL.Query()
		if call.Form.Has("list-type") {
			call.Operation = "ListObjectsV2"
		}
	case r.Method == http.MethodGet && strings.HasPrefix(call.Path, "/schedules/"):
		call.Service, call.Operation, call.URL = Scheduler, "GetSchedule", r.URL.String()
	case r.Method != http.MethodPost:
	case targeted:
		call.Service, call.Operation = byTarget[prefix], operation
	case r.Header.Get("Webhook-Id") != "" && r.RequestURI == "": // Made in this process. One that came over HTTP must not be passed on.
		var signed struct{ Type string }
		_ = json.Unmarshal(body, &signed) // Without a type, the receiver refuses it.
		call.Service, call.Operation, call.URL, call.Header = Web, signed.Type, r.URL.String(), r.Header
	case r.Header.Get("Content-Encoding") == "aes128gcm":
		call.Service, call.Operation, call.URL, call.Header = WebPush, "Push", r.URL.String(), r.Header
	case r.URL.Host == "api.twilio.com":
		call.Service, call.Operation, call.URL, call.Header = Twilio, "CreateMessage", r.URL.String(), r.Header
	case r.URL.Host == "slack.com":
		call.Service, call.Operation, call.URL, call.Header = Slack, strings.TrimPrefix(call.Path, "/api/"), r.URL.String(), r.Header
	case strings.HasPrefix(call.Path, "/model/") && strings.HasSuffix(call.Path, "/converse"):
		call.Service, call.Operation = Bedrock, "Converse"
	case strings.HasPrefix(call.Path, "/2015-03-31/functions/") && strings.HasSuffix(call.Path, "/invocations"):
		call.Service, call.Operation = Lambda, "Invoke"
	case call.Path == "/v2/email/outbound-emails":
		call.Service, call.Operation = SES, "SendEmail"
	case strings.HasPrefix(call.Path, "/schedules/"):
		call.Service, call.Operation = Scheduler, "CreateSchedule"
	default:
		if form, err := url.ParseQuery(string(body)); err == nil {
			call.Service, call.Operation, call.Form = byVersion[form.Get("Version")], form.Get("Action"), form
		}
	}
	return call
}

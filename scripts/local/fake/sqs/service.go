package sqs

import (
	"context"
	"encoding/json"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tact-notify/tact/scripts/local/fake/wire"
	"github.com/tact-notify/tact/scripts/local/stack"
	"github.com/tact-notify/tact/scripts/local/timeline"
)

// SQS's limits.
const (
	maxBatch      = 10
	maxBytes      = 1 << 20
	maxDelay      = 900
	maxVisibility = 12 * 60 * 60
	maxWait       = 20
)

const pollEvery = 50 * time.Millisecond

// Service is a stack's queues.
type Service struct{ Queues []*Queue }

// New makes the declared queues. copies, which may be nil, is asked about each
// message for a queue that a function reads, with the queue's logical id.
func New(declared []stack.Queue, t timeline.Timeline, ids *wire.IDs, copies timeline.Copies) *Service {
	s := &Service{}
	for _, d := range declared {
		q := &Queue{Queue: d, time: t, ids: ids, inFlight: map[string]*stored{}}
		if d.Consumer != "" {
			q.copies = copies
		}
		s.Queues = append(s.Queues, q)
	}
	for _, q := range s.Queues {
		q.dead = s.Find(q.DeadLetter)
	}
	return s
}

// Find returns the queue with this logical id, name or ARN, or nil.
func (s *Service) Find(ref string) *Queue {
	for _, q := range s.Queues {
		if ref == q.ID || ref == q.Name || ref == q.ARN {
			return q
		}
	}
	return nil
}

// input has the members of every operation's request.
type input struct {
	entry
	QueueURL, QueueName, QueueNamePrefix, ReceiptHandle string
	Entries                                             []entry
	AttributeNames                                      []string
	MaxNumberOfMessages, VisibilityTimeout              *int
	WaitTimeSeconds                                     int
}

// Serve implements wire.Service.
func (s *Service) Serve(ctx context.Context, r wire.Request) wire.Response {
	var in input
	if err := json.Unmarshal(r.Body, &in); err != nil {
		return wire.Refuse(r, "SerializationException", err.Error())
	}
	if r.Operation == "ListQueues" {
		return s.list(in.QueueNamePrefix)
	}
	operation := operations[r.Operation]
	if operation == nil {
		return wire.Unsupported(r)
	}
	q := s.called(in.QueueURL + in.QueueName)
	if q == nil {
		return wire.Refuse(r, "QueueDoesNotExist", "The specified queue does not exist.")
	}
	out, refused := operation(ctx, q, in)
	if refused != nil {
		return wire.Refuse(r, refused.Code, refused.Message)
	}
	return wire.JSON(out)
}

// called returns the queue that a call's URL or name means, or nil. Only the name counts: a container reaches this address under another host.
func (s *Service) called(url string) *Queue {
	name := path.Base(url)
	if q := s.Find(name); q != nil && q.Name == name {
		return q
	}
	return nil
}

type refusal struct{ Code, Message string }

func badParameter(message string) *refusal { return &refusal{"InvalidParameterValue", message} }

var operations = map[string]func(context.Context, *Queue, input) (any, *refusal){
	"SendMessage":             sendMessage,
	"SendMessageBatch":        sendMessageBatch,
	"ReceiveMessage":          receiveMessage,
	"DeleteMessage":           deleteMessage,
	"ChangeMessageVisibility": changeMessageVisibility,
	"GetQueueAttributes":      getQueueAttributes,
	"GetQueueUrl":             getQueueURL,
}

//nolint:unparam // every operation has this signature
func getQueueURL(_ context.Context, q *Queue, _ input) (any, *refusal) {
	return map[string]string{"QueueUrl": q.URL}, nil
}

func (s *Service) list(prefix string) wire.Response {
	urls := []string{}
	for _, q := range s.Queues {
		if strings.HasPrefix(q.Name, prefix) {
			urls = append(urls, q.URL)
		}
	}
	return wire.JSON(map[string]any{"QueueUrls": urls})
}

func receiveMessage(ctx context.Context, q *Queue, in input) (any, *refusal) {
	limit, hide := 1, int(q.Visibility.Seconds())
	if in.MaxNumberOfMessages != nil {
		limit = *in.MaxNumberOfMessages
	}
	if in.VisibilityTimeout != nil {
		hide = *in.VisibilityTimeout
	}
	switch {
	case limit < 1 || limit > maxBatch:
		return nil, badParameter("MaxNumberOfMessages must be between 1 and 10.")
	case hide < 0 || hide > maxVisibility:
		return nil, badParameter("VisibilityTimeout must be between 0 and 43200.")
	case in.WaitTimeSeconds < 0 || in.WaitTimeSeconds > maxWait:
		return nil, badParameter("WaitTimeSeconds must be between 0 and 20.")
	}
	end := q.time.Now().Add(seconds(in.WaitTimeSeconds))
	for {
		batch := q.Receive(limit, seconds(hide))
		if len(batch) > 0 || !q.time.Now().Before(end) || q.time.Sleep(ctx, pollEvery) != nil {
			return struct {
				Messages []Message `json:",omitempty"`
			}{batch}, nil
		}
	}
}

func deleteMessage(_ context.Context, q *Queue, in input) (any, *refusal) {
	if !strings.Contains(in.ReceiptHandle, "#") {
		return nil, &refusal{"ReceiptHandleIsInvalid", "The receipt handle is not valid."}
	}
	q.Delete(in.ReceiptHandle)
	return struct{}{}, nil
}

func changeMessageVisibility(_ context.Context, q *Queue, in input) (any, *refusal) {
	if in.VisibilityTimeout == nil || *in.VisibilityTimeout < 0 || *in.VisibilityTimeout > maxVisibility {
		return nil, badParameter("VisibilityTimeout must be between 0 and 43200.")
	}
	if !q.changeVisibility(in.ReceiptHandle, seconds(*in.VisibilityTimeout)) {
		return nil, &refusal{"MessageNotInflight", "The message is not in flight."}
	}
	return struct{}{}, nil
}

//nolint:unparam // every operation has this signature
func getQueueAttributes(_ context.Context, q *Queue, in input) (any, *refusal) {
	return map[string]any{"Attributes": attributesOf(q, in.AttributeNames)}, nil
}

func attributesOf[Name ~string](q *Queue, wanted []Name) map[string]string {
	depth, attributes := q.Depth(), map[string]string{}
	for _, a := range []struct{ name, value string }{
		{"ApproximateNumberOfMessages", strconv.Itoa(depth.Ready)},
		{"ApproximateNumberOfMessagesNotVisible", strconv.Itoa(depth.InFlight)},
		{"ApproximateNumberOfMessagesDelayed", strconv.Itoa(depth.Delayed)},
		{"VisibilityTimeout", strconv.Itoa(int(q.Visibility.Seconds()))},
		{"QueueArn", q.ARN},
	} {
		if slices.Contains(wanted, Name(a.name)) || slices.Contains(wanted, "All") {
			attributes[a.name] = a.value
		}
	}
	return attributes
}

func seconds(n int) time.Duration { return time.Duration(n) * time.Second }

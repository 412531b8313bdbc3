package sqs

import (
	"context"
	"regexp"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/sqs/types"
)

var entryID = regexp.MustCompile(`^[\w-]{1,80}$`)

// entry is one message to send.
type entry struct {
	ID, MessageBody   string
	DelaySeconds      int
	MessageAttributes map[string]types.MessageAttributeValue
}

func (e entry) check() *refusal {
	switch {
	case e.MessageBody == "":
		return &refusal{"MissingParameter", "The request must contain the parameter MessageBody."}
	case len(e.MessageBody) > maxBytes:
		return badParameter("Message must be shorter than 1048576 bytes.")
	case e.DelaySeconds < 0 || e.DelaySeconds > maxDelay:
		return badParameter("DelaySeconds must be between 0 and 900.")
	case strings.ContainsFunc(e.MessageBody, forbidden):
		return &refusal{"InvalidMessageContents", "The message contains characters outside the allowed set."}
	case len(e.MessageAttributes) > 0:
		return &refusal{"UnsupportedOperation", "The local queues carry no message attributes."}
	}
	return nil
}

func forbidden(r rune) bool {
	return r < ' ' && r != '\t' && r != '\n' && r != '\r' || r == 0xFFFE || r == 0xFFFF
}

func (e entry) sendTo(q *Queue) map[string]string {
	id := q.Send(e.MessageBody, seconds(e.DelaySeconds))
	return map[string]string{"MessageId": id, "MD5OfMessageBody": checksum(e.MessageBody)}
}

func sendMessage(_ context.Context, q *Queue, in input) (any, *refusal) {
	if refused := in.check(); refused != nil {
		return nil, refused
	}
	return in.sendTo(q), nil
}

func sendMessageBatch(_ context.Context, q *Queue, in input) (any, *refusal) {
	if refused := checkBatch(in.Entries); refused != nil {
		return nil, refused
	}
	successful, failed := []any{}, []any{}
	for _, e := range in.Entries {
		if refused := e.check(); refused != nil {
			failed = append(failed, map[string]any{"Id": e.ID, "Code": refused.Code, "Message": refused.Message, "SenderFault": true})
			continue
		}
		sent := e.sendTo(q)
		sent["Id"] = e.ID
		successful = append(successful, sent)
	}
	return map[string]any{"Successful": successful, "Failed": failed}, nil
}

func checkBatch(entries []entry) *refusal {
	if len(entries) == 0 {
		return &refusal{"EmptyBatchRequest", "The batch has no entries."}
	}
	if len(entries) > maxBatch {
		return &refusal{"TooManyEntriesInBatchRequest", "A batch has at most 10 entries."}
	}
	size, seen := 0, map[string]bool{}
	for _, e := range entries {
		if !entryID.MatchString(e.ID) {
			return &refusal{"InvalidBatchEntryId", "An entry's Id has 1 to 80 letters, digits, hyphens and underscores."}
		}
		if seen[e.ID] {
			return &refusal{"BatchEntryIdsNotDistinct", "Two entries have the same Id."}
		}
		seen[e.ID] = true
		size += len(e.MessageBody)
	}
	if size > maxBytes {
		return &refusal{"BatchRequestTooLong", "A batch has at most 1048576 bytes."}
	}
	return nil
}

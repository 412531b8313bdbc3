package sqs

import (
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	sdk "github.com/aws/aws-sdk-go-v2/service/sqs"
	"github.com/aws/aws-sdk-go-v2/service/sqs/types"
)

// Answer takes the SDK's input for one of a simulation's commonest calls, and returns the SDK's output, with no HTTP between.
// It returns nil, having changed nothing, for another operation and for a call of which any part is refused; Serve then has the answer.
func (s *Service) Answer(input any) (output any) {
	switch in := input.(type) {
	case *sdk.GetQueueAttributesInput:
		if q := s.called(aws.ToString(in.QueueUrl)); q != nil {
			return &sdk.GetQueueAttributesOutput{Attributes: attributesOf(q, in.AttributeNames)}
		}
	case *sdk.SendMessageBatchInput:
		entries := make([]entry, len(in.Entries))
		for i, e := range in.Entries {
			entries[i] = entry{aws.ToString(e.Id), aws.ToString(e.MessageBody), int(e.DelaySeconds), e.MessageAttributes}
		}
		q := s.called(aws.ToString(in.QueueUrl))
		if q == nil || checkBatch(entries) != nil || slices.ContainsFunc(entries, func(e entry) bool { return e.check() != nil }) {
			return nil
		}
		out := &sdk.SendMessageBatchOutput{}
		for _, e := range entries {
			out.Successful = append(out.Successful, types.SendMessageBatchResultEntry{Id: new(e.ID), MessageId: new(q.Send(e.MessageBody, seconds(e.DelaySeconds)))})
		}
		return out
	}
	return nil
}

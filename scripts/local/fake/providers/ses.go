package providers

import (
	"cmp"
	"context"
	"mime"
	"net/mail"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/sesv2"
	"github.com/aws/aws-sdk-go-v2/service/sesv2/types"

	"github.com/tact-notify/tact/scripts/local/fake/wire"
	"github.com/tact-notify/tact/shared/model/channel"
)

const (
	maxHeaders     = 15
	maxHeaderName  = 126
	maxHeaderBytes = 996
	// idTag is the tag in which Tact sends its message id.
	idTag = "tact_id"
)

var (
	validTag        = regexp.MustCompile(`^[\w-]{1,256}$`)
	reservedHeaders = []string{
		"bcc", "cc", "content-disposition", "content-type", "date", "from",
		"message-id", "mime-version", "reply-to", "return-path", "subject", "to",
	}
)

// SES implements wire.Service for SendEmail.
func (p *Providers) SES(_ context.Context, r wire.Request) wire.Response {
	in, err := wire.Input[sesv2.SendEmailInput](r)
	if err != nil || in.Destination == nil || in.Content == nil || in.Content.Simple == nil || in.Content.Simple.Body == nil {
		return wire.Refuse(r, "BadRequestException", "The request is not a SendEmail request with a Destination and Content.Simple.Body.")
	}
	if problem := checkEmail(in); problem != "" {
		return wire.Refuse(r, "BadRequestException", problem)
	}
	content := in.Content.Simple
	m := Taken{Channel: channel.Email, To: in.Destination.ToAddresses[0], Title: showSubject(data(content.Subject)), From: showMailbox(*in.FromEmailAddress)}
	m.Body, m.HTML = cmp.Or(data(content.Body.Text), data(content.Body.Html)), data(content.Body.Html)
	if len(in.ReplyToAddresses) > 0 {
		m.ReplyTo = showMailbox(in.ReplyToAddresses[0])
	}
	for _, f := range content.Attachments {
		m.Attachments = append(m.Attachments, *f.FileName)
	}
	for _, h := range content.Headers {
		switch strings.ToLower(*h.Name) {
		case "list-unsubscribe":
			m.ListUnsubscribe = *h.Value
		case "list-unsubscribe-post":
			m.ListUnsubscribePost = *h.Value
		}
	}
	for _, tag := range in.EmailTags {
		if *tag.Name == idTag {
			m.ID = *tag.Value
		}
	}
	return p.offer(r, m, "MessageRejected", func(id string) wire.Response {
		p.simulateMailbox(m, id)
		return wire.JSON(struct {
			MessageID string `json:"MessageId"`
		}{id})
	})
}

func data(c *types.Content) string {
	if c == nil {
		return ""
	}
	return aws.ToString(c.Data)
}

func checkEmail(e *sesv2.SendEmailInput) string {
	content := e.Content.Simple
	switch {
	case !validAddress(aws.ToString(e.FromEmailAddress)):
		return "FromEmailAddress is missing or not a valid address."
	case len(e.Destination.ToAddresses) != 1:
		return "The local SES takes exactly one address in ToAddresses."
	case !validAddress(e.Destination.ToAddresses[0]):
		return "Illegal address."
	case len(e.ReplyToAddresses) > 1 || len(e.ReplyToAddresses) == 1 && !validAddress(e.ReplyToAddresses[0]):
		return "The local SES takes at most one valid address in ReplyToAddresses."
	case slices.ContainsFunc(content.Attachments, badFile):
		return "An attachment needs RawContent in BASE64, a FileName of at most 255 characters and a ContentType of at most 78."
	case data(content.Body.Text) == "" && data(content.Body.Html) == "":
		return "Content.Simple needs a body."
	case strings.ContainsAny(data(content.Subject), "\r\n"):
		return "Illegal header 'Subject'."
	case len(content.Headers) > maxHeaders:
		return "At most 15 headers are allowed."
	case slices.ContainsFunc(content.Headers, badHeader):
		return "A header is reserved, too long or not printable ASCII."
	case slices.ContainsFunc(e.EmailTags, badTag):
		return "A tag's name and value have 1 to 256 letters, digits, underscores and hyphens."
	}
	return ""
}

// showSubject is the subject as a mail client shows it.
func showSubject(header string) string {
	if subject, err := new(mime.WordDecoder).DecodeHeader(header); err == nil {
		return subject
	}
	return header
}

// showMailbox is an address as a mail client shows it, or "" for none.
func showMailbox(header string) string {
	parsed, err := mail.ParseAddress(header)
	switch {
	case err != nil:
		return ""
	case parsed.Name == "":
		return parsed.Address
	}
	return parsed.Name + " <" + parsed.Address + ">"
}

// badFile also refuses SES's default encoding, which is for 7-bit text and spoils anything else.
func badFile(f types.Attachment) bool {
	name := aws.ToString(f.FileName)
	return f.RawContent == nil || f.ContentTransferEncoding != types.AttachmentContentTransferEncodingBase64 || name == "" || len(name) > 255 ||
		strings.ContainsFunc(name, unicode.IsControl) || len(aws.ToString(f.ContentType)) > 78
}

func validAddress(text string) bool {
	_, err := mail.ParseAddress(text)
	return err == nil && !strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxASCII })
}

func badHeader(h types.MessageHeader) bool {
	name, value := aws.ToString(h.Name), aws.ToString(h.Value)
	return !printable(name) || strings.ContainsAny(name, " :") || !printable(value) ||
		len(name) > maxHeaderName || len(name)+len(value) > maxHeaderBytes ||
		slices.Contains(reservedHeaders, strings.ToLower(name))
}

func printable(text string) bool {
	return text != "" && !strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' })
}

func badTag(t types.MessageTag) bool {
	return !validTag.MatchString(aws.ToString(t.Name)) || !validTag.MatchString(aws.ToString(t.Value))
}

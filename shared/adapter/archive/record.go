package archive

import (
	"cmp"
	"encoding/json"
	"fmt"
	"time"

	"github.com/tact-notify/tact/shared/model/inbox"
	"github.com/tact-notify/tact/shared/model/message"
	"github.com/tact-notify/tact/shared/model/person"
)

// Kind is what a record stands for.
type Kind string

// The kinds. Cancels are one person's, and keep a post out of their inbox. Deletions are never compacted: they ask for an erasure.
const (
	Messages  Kind = "messages"
	Entries   Kind = "entries"
	Posts     Kind = "posts"
	Cancels   Kind = "cancels"
	Deletions Kind = "deletions"
)

// Record is one revision of something that is kept. Kind, Owner, At and ID together name that thing,
// since a key can be used again after 30 days, and a message's ID with it.
type Record struct {
	Kind Kind `parquet:"kind,dict"`
	// Owner is a person's key, or the hash of a topic's name.
	Owner string    `parquet:"owner"`
	At    time.Time `parquet:"at,timestamp(millisecond)"`
	// ID is the key of the request.
	ID string `parquet:"id"`
	// Origin is the time of the event that the record goes back to, which says whether a deletion covers it.
	Origin   time.Time `parquet:"origin,timestamp(millisecond)"`
	Revision int64     `parquet:"revision"`
	Document string    `parquet:"document"`
}

func compareRecords(a, b Record) int {
	return cmp.Or(cmp.Compare(a.Owner, b.Owner), cmp.Compare(a.Kind, b.Kind), a.At.Compare(b.At), cmp.Compare(a.ID, b.ID))
}

// Erased reports whether a person's deletion covers what goes back to a time. The profile may be nil.
func Erased(p *person.Profile, origin time.Time) bool {
	return p != nil && p.DeletionCovers(origin)
}

// messageDocument adds what the table keeps beside a message's document.
type messageDocument struct {
	*message.Message
	RepeatCount    int       `json:"_repeats,omitempty"`
	RepeatedAt     time.Time `json:"_repeated,omitzero"`
	EngagedAt      time.Time `json:"_engaged,omitzero"`
	OpenedAt       time.Time `json:"_opened,omitzero"`
	CancelledAt    time.Time `json:"_cancelled,omitzero"`
	ConvertedAt    time.Time `json:"_converted,omitzero"`
	UnsubscribedAt time.Time `json:"_unsubscribed,omitzero"`
}

// MessageRecord returns a message without its text, data and addresses. cancelled is zero unless it was cancelled by name.
func MessageRecord(m *message.Message, cancelled time.Time) Record {
	bare := m.Clone()
	bare.Content, bare.Data, bare.SharedBody, bare.Attachments, bare.Draft = nil, nil, "", nil, message.Draft{}
	bare.Lease, bare.Slots, bare.SpentSlots, bare.SweepAt = nil, nil, nil, time.Time{}
	for i := range bare.Copies {
		bare.Copies[i].To = ""
	}
	return Record{
		Messages, string(m.ID.Person()), m.Created, string(m.ID.Request()), m.Requested, revision(m, cancelled),
		encode(messageDocument{bare, m.Repeats, m.LastRepeat, m.Engaged, m.Opened, cancelled, m.Converted, m.Unsubscribed}),
	}
}

// revision grows as a message changes. It comes from the message itself, since the table's
// revisions are random, and the stream and a catch-up have no order in common.
func revision(m *message.Message, cancelled time.Time) int64 {
	entries, rest := len(m.History), m.Repeats
	for _, e := range m.History {
		entries += e.Omitted
	}
	if len(m.History) > 0 {
		rest += m.History[len(m.History)-1].Repeats
	}
	if m.InboxDone {
		rest++
	}
	for _, c := range m.Copies {
		if c.Receipt != "" {
			rest++
		}
	}
	for _, t := range []time.Time{m.Ended, m.Engaged, m.Opened, cancelled, m.Converted, m.Unsubscribed} {
		if !t.IsZero() {
			rest++
		}
	}
	return int64(entries)<<32 + int64(rest)
}

// EntryRecord returns a person's inbox entry for a request of a time.
func EntryRecord(p message.PersonKey, e *inbox.Entry, requested time.Time) Record {
	return Record{Kind: Entries, Owner: string(p), At: e.ID.Time(), ID: string(e.ID.Message(p).Request()), Origin: requested, Document: encode(e)}
}

// PostRecord returns a topic's post.
func PostRecord(p *inbox.Post) Record {
	r := &p.Request
	return Record{Kind: Posts, Owner: message.Hash(r.Topic), At: p.ID.Time(), ID: string(message.RequestOf(r.Category, r.Key)), Origin: r.Requested, Document: encode(p)}
}

// CancelRecord returns a cancel of one person's message.
func CancelRecord(p message.PersonKey, r message.RequestKey, at time.Time) Record {
	return Record{Kind: Cancels, Owner: string(p), At: at, ID: string(r), Origin: at}
}

// DeletionRecord returns the deletion of a person.
func DeletionRecord(p message.PersonKey, at time.Time) Record {
	return Record{Kind: Deletions, Owner: string(p), At: at, Origin: at}
}

func encode(document any) string {
	text, _ := json.Marshal(document) // It was read from JSON.
	return string(text)
}

func (r Record) decode(document any) error {
	if err := json.Unmarshal([]byte(r.Document), document); err != nil {
		return fmt.Errorf("read record %s%s of the archive's %s: %w", r.Owner, r.ID, r.Kind, err)
	}
	return nil
}

// Message reads a record of Messages.
func (r Record) Message() (m *message.Message, cancelled time.Time, err error) {
	m = &message.Message{ID: message.ID(r.Owner + r.ID)}
	d := messageDocument{Message: m}
	err = r.decode(&d)
	m.Repeats, m.LastRepeat, m.Engaged, m.Opened = d.RepeatCount, d.RepeatedAt, d.EngagedAt, d.OpenedAt
	m.Converted, m.Unsubscribed = d.ConvertedAt, d.UnsubscribedAt
	return m, d.CancelledAt, err
}

// Entry reads a record of Entries.
func (r Record) Entry() (*inbox.Entry, error) {
	e := &inbox.Entry{ID: inbox.NewID(r.At, message.RequestKey(r.ID))}
	return e, r.decode(e)
}

// Post reads a record of Posts.
func (r Record) Post() (*inbox.Post, error) {
	p := &inbox.Post{ID: inbox.NewID(r.At, message.RequestKey(r.ID))}
	return p, r.decode(p)
}

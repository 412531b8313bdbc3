// Package person holds what Tact knows about someone. Updates and deletions give
// the same profile in whatever order they arrive, and however often.
package person

import (
	"encoding/json"
	"maps"
	"slices"
	"time"

	"github.com/tact-notify/tact/shared/base/localtime"
)

// Details are the fields of a profile that an update replaces whole.
type Details struct {
	Zone localtime.Zone `json:"zone,omitzero"`
	// DeviceZone is offered to the person as a suggestion. No decision reads it.
	DeviceZone localtime.Zone `json:"device_zone,omitzero"`
	// Quiet and DailyCap are nil where the policy's apply.
	Quiet    *localtime.Windows `json:"quiet,omitempty"`
	DailyCap *int               `json:"cap,omitempty"`
	Email    string             `json:"email,omitempty"`
	Phone    string             `json:"phone,omitempty"`
	Webhook  string             `json:"webhook,omitempty"`
	// OptOuts is a Patch's whole list. A Profile has it only from format 1, until its consents next change.
	OptOuts []OptOut `json:"opt_out,omitempty"`
	// Others has the addresses of further channels, by their address field. It is replaced, never changed.
	Others map[string]string `json:"addresses,omitempty"`
	// Locale and Attributes are for templates.
	Locale     string          `json:"locale,omitempty"`
	Attributes json.RawMessage `json:"attributes,omitempty"`
}

// Profile is one person, or the tombstone of one. Its methods return changed
// copies, and never change a profile that someone else may be reading.
type Profile struct {
	// Rev is the stored revision, or "" if nothing is stored.
	Rev  string `json:"-"`
	User string `json:"user,omitempty"`
	Details
	// Push maps device ids to SNS endpoint ARNs.
	Push map[string]string `json:"push,omitempty"`
	// Moves are the latest values of Zone, oldest first.
	Moves []Move `json:"moves,omitempty"`
	// Choices and Consents are what the person chose, and what either party turned off or on.
	Choices  map[Field]Choice `json:"choices,omitempty"`
	Consents []Consent        `json:"consents,omitempty"`
	// Records are the evidence of changes that have yet to be stored. They are written with the profile, but not in it.
	Records []Record `json:"-"`
	// Recorded counts those that have been.
	Recorded int `json:"recorded,omitempty"`
	// Links has the addresses that list the person as a holder, with the version of each that is copied here, or Pending.
	Links map[AddressID]int `json:"links,omitempty"`
	// Suppressed says why each address may not be used.
	Suppressed map[AddressKey]string `json:"suppressed,omitempty"`
	// LastCancel is the latest time up to which one of the person's categories is cancelled.
	LastCancel time.Time `json:"last_cancel,omitzero"`
	// Cancelled has that time by category, as format 1 stored it. Nothing is added to it.
	Cancelled map[string]time.Time `json:"cancelled,omitempty"`
	// Listed is when the API first listed the person's messages. From then on they are indexed by time.
	Listed  time.Time `json:"listed,omitzero"`
	Indexed Indexed   `json:"ix,omitempty"`
	// Follows is true if the person may have followed a topic, and FollowsStale while
	// their follows may still be listed under a zone that they have left.
	Follows      bool `json:"follows,omitempty"`
	FollowsStale bool `json:"unfiled,omitempty"`
	// Stamps has the time of the event that last set each field, in Unix milliseconds.
	Stamps map[Field]int64 `json:"stamps,omitempty"`
	// Updated and Deleted are the times of the latest events of either kind.
	Updated time.Time `json:"updated,omitzero"`
	Deleted time.Time `json:"deleted,omitzero"`
}

// Exists reports whether the person was described and not deleted since.
func (p *Profile) Exists() bool { return p.Updated.After(p.Deleted) }

// DeletionCovers reports whether the person is deleted, or was at or after origin.
func (p *Profile) DeletionCovers(origin time.Time) bool {
	return !p.Deleted.IsZero() && (!p.Exists() || !origin.After(p.Deleted))
}

func (p *Profile) clone() *Profile {
	c := *p
	c.Push, c.Suppressed, c.Stamps = copyOf(p.Push), copyOf(p.Suppressed), copyOf(p.Stamps)
	c.Moves, c.Cancelled = slices.Clone(p.Moves), copyOf(p.Cancelled)
	c.Choices, c.Links, c.Consents, c.Records = copyOf(p.Choices), copyOf(p.Links), slices.Clone(p.Consents), slices.Clone(p.Records)
	return &c
}

// copyOf is maps.Clone, except that the copy is never nil.
func copyOf[K comparable, V any](m map[K]V) map[K]V {
	c := make(map[K]V, len(m))
	maps.Copy(c, m)
	return c
}

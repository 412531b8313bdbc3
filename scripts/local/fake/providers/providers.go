// Package providers stands in for every vendor and for webhook receivers. What they take goes to an outbox
// and nowhere else. Only SES's mailbox simulator sends receipts, and they fail only when told to.
package providers

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"strconv"
	"sync"
	"time"

	"github.com/tact-notify/tact/scripts/ops/outbox"

	"github.com/tact-notify/tact/scripts/local/fake/bus"
	"github.com/tact-notify/tact/scripts/local/fake/wire"
	"github.com/tact-notify/tact/shared/base/clock"
	"github.com/tact-notify/tact/shared/model/channel"
)

// Taken is a message that a provider took.
type Taken = outbox.Line

// Options set up the providers.
type Options struct {
	Clock clock.Clock
	// Outbox gets a JSON line for each message. If nil, they are kept in memory.
	Outbox io.Writer
	// Rates is how many calls a second a channel takes, with a burst of as many,
	// before it throttles. A channel that is left out takes any number.
	Rates map[channel.Name]int
	// IDPrefix keeps provider ids apart from those of earlier runs on the same table.
	IDPrefix string
	// Receipt, if set, gets the events of SES's mailbox simulator. It must not call the providers before it returns.
	Receipt func(bus.Event)
}

// Providers are the stand-ins for every channel. They are safe for concurrent use.
type Providers struct {
	options Options

	mu        sync.Mutex
	faults    map[channel.Name][]Fault
	counts    map[channel.Name]int
	paidOff   map[channel.Name]time.Time // when the calls so far will have fitted the rate
	keys      map[string]bool
	endpoints map[string]*endpoint // by ARN
	kept      []Taken
	onTaken   func(Taken)
	writeErr  error
}

// New returns providers with an empty outbox.
func New(options Options) *Providers {
	return &Providers{
		options:   options,
		keys:      map[string]bool{},
		endpoints: map[string]*endpoint{},
		faults:    map[channel.Name][]Fault{},
		counts:    map[channel.Name]int{},
		paidOff:   map[channel.Name]time.Time{},
	}
}

// SetIDPrefix replaces Options.IDPrefix.
func (p *Providers) SetIDPrefix(prefix string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.options.IDPrefix = prefix
}

// Outbox returns what was taken, oldest first, unless Options.Outbox got it.
func (p *Providers) Outbox() []Taken {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.kept[:len(p.kept):len(p.kept)]
}

// Restore starts the outbox with what an earlier run took, and has each further message told to onTaken.
func (p *Providers) Restore(earlier []Taken, onTaken func(Taken)) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.kept, p.onTaken = earlier, onTaken
}

// Err returns the first failure to write to Options.Outbox.
func (p *Providers) Err() error {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.writeErr
}

// offer decides what becomes of a well-formed request. accepted makes the answer from the provider's id.
func (p *Providers) offer(r wire.Request, m Taken, rejectCode string, accepted func(id string) wire.Response) wire.Response {
	p.mu.Lock()
	defer p.mu.Unlock()
	m.Time, m.Provider = p.options.Clock.Now(), cmp.Or(m.Provider, m.Channel.Spec().Providers[0])
	fault := p.nextFault(m)
	switch {
	case fault.Kind == Reject:
		return wire.Refuse(r, rejectCode, "The content was refused.")
	case fault.Kind == Error:
		return withRetryAfter(wire.Unavailable(r), fault.RetryAfter)
	case fault.Kind == Throttle || !p.withinRate(m.Channel, m.Time):
		return withRetryAfter(wire.Throttled(r), fault.RetryAfter)
	}
	if !p.repeated(m) {
		p.counts[m.Channel]++
		m.ProviderID = fmt.Sprintf("%s%s-%d", p.options.IDPrefix, m.Channel, p.counts[m.Channel])
		p.record(m)
	}
	if fault.Kind == Timeout {
		return wire.Response{Lost: true}
	}
	return accepted(m.ProviderID)
}

func (p *Providers) record(m Taken) {
	if p.onTaken != nil {
		p.onTaken(m)
	}
	switch p.options.Outbox {
	case nil:
		p.kept = append(p.kept, m)
	case io.Discard:
	default:
		if _, err := p.options.Outbox.Write(append(wire.Marshal(m), '\n')); err != nil && p.writeErr == nil {
			p.writeErr = fmt.Errorf("write the outbox: %w", err)
		}
	}
}

// withinRate is a token bucket that holds one second's calls.
func (p *Providers) withinRate(c channel.Name, now time.Time) bool {
	rate := p.options.Rates[c]
	if rate <= 0 {
		return true
	}
	owed := max(p.paidOff[c].Sub(now), 0) + time.Second/time.Duration(rate)
	if owed > time.Second {
		return false
	}
	p.paidOff[c] = now.Add(owed)
	return true
}

func withRetryAfter(answer wire.Response, wait time.Duration) wire.Response {
	if wait > 0 {
		answer.Header.Set("Retry-After", strconv.Itoa(int(math.Ceil(wait.Seconds()))))
	}
	return answer
}

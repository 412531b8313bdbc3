package split

import (
	"cmp"
	"errors"
	"slices"

	"github.com/tact-notify/tact/scripts/local"
	"github.com/tact-notify/tact/scripts/local/fake/bus"
	"github.com/tact-notify/tact/scripts/local/fake/providers"
	"github.com/tact-notify/tact/shared/model/person"
	"github.com/tact-notify/tact/shared/rules/intake"
	"github.com/tact-notify/tact/shared/rules/policy"
)

var errEveryone = errors.New("the event may tie anyone to anyone")

// reach is what one event can touch.
type reach struct {
	// names are those of people and of addresses.
	names []string
	// everyPart is true for a pause or a cancel for everyone, which each part can apply by itself.
	everyPart bool
	// follows is the topic that the person follows, and postsTo the one whose followers are asked for. Each of their parts runs that request.
	follows, postsTo string
}

// copied reports whether more than one part may get the event.
func (r *reach) copied() bool { return r.everyPart || r.postsTo != "" }

func (r *reach) add(p *policy.Policy, e bus.Event) error {
	if e.Source == bus.SourceSES || e.DetailType == providers.FaultType || e.DetailType == local.DeliveryLogType {
		return errEveryone
	}
	envelope := intake.Envelope{ID: e.ID, Source: e.Source, DetailType: e.DetailType, Time: e.Time, Detail: e.Detail}
	// What is invalid makes no command, and touches nobody.
	var commands []intake.Command
	if slices.Contains(ownTypes, e.DetailType) {
		if c, err := intake.Parse(envelope); err == nil {
			commands = append(commands, c)
		}
	}
	cancels, requests, _ := intake.Triggered(p, envelope)
	for _, c := range cancels {
		commands = append(commands, c)
	}
	for _, request := range requests {
		commands = append(commands, request)
	}
	goals := p.WithGoal(e.Source, e.DetailType)
	for _, category := range goals {
		user, _ := p.Rule(category).Goal.User(policy.TriggerEvent(envelope))
		r.addUser(user)
	}
	var err error
	for _, c := range commands {
		err = cmp.Or(err, r.addCommand(p, c))
	}
	// Each part would do the rest of what the event asks for too, or report it as too large.
	if r.copied() && (len(commands)+len(goals) > 1 || len(e.Detail) > intake.MaxEvent/2) {
		return errEveryone
	}
	return err
}

var ownTypes = intake.Types()

func (r *reach) addCommand(p *policy.Policy, command intake.Command) error {
	switch c := command.(type) {
	case intake.Request:
		// The summary has the pages of a fan-out to everyone or with a where, which only a whole stack can give.
		if c.Everyone || c.Where != "" || c.Limit != nil {
			return errEveryone
		}
		if c.Topic != "" && c.CheckAgainst(p) == nil { // Each part would report one that the policy refuses.
			r.postsTo = c.Topic
		}
		for _, to := range c.To {
			r.addUser(to.User, to.Patches...)
		}
	case intake.Cancel:
		r.addUser(c.User)
		// Each part would report one that the policy refuses.
		r.everyPart = r.everyPart || (c.User == "" && p.CheckCategory(c.Category) == nil)
	case intake.Engage:
		if r.addUser(c.User); c.User == "" {
			return errEveryone
		}
	case intake.UpdateUser:
		r.addUser(c.User, c.Patch)
	case intake.DeleteUser:
		r.addUser(c.User)
	case intake.Follow:
		r.addUser(c.User)
		r.follows = c.Topic
	default:
		return errEveryone
	}
	return nil
}

func (r *reach) addUser(user string, patches ...person.Patch) {
	if user != "" {
		r.names = append(r.names, "user "+user)
	}
	for _, patch := range patches {
		for address := range (&person.Profile{Details: patch.Details}).SharedAddresses() {
			r.names = append(r.names, "address "+string(address))
		}
	}
}

package doctor

import (
	"context"
	"fmt"
	"maps"
	"strconv"
	"strings"
	"time"

	"github.com/tact-notify/tact/scripts/ops/capacity"
	"github.com/tact-notify/tact/shared/model/channel"
)

// Goal is a fan-out to plan for: one message to each follower, handed off within a time.
type Goal struct {
	Followers int
	Within    time.Duration
	Channel   channel.Name
}

// Plan says what a Goal needs. Its JSON names are public.
type Plan struct {
	Followers     int          `json:"followers"`
	WithinSeconds int          `json:"within_seconds"`
	Channel       channel.Name `json:"channel"`
	MemorySize    int          `json:"memory_size"`
	// ShortestSeconds is the least time that can be planned for. If that is more than WithinSeconds, the settings are for it.
	ShortestSeconds int       `json:"shortest_seconds"`
	Settings        []Setting `json:"settings"`
}

// Setting is a parameter, a key of the policy or a quota. Its JSON names are public.
type Setting struct {
	Kind string `json:"kind"`
	Name string `json:"name"`
	// Have is nil if it is not set, or not known. Assumed is true if it was not read, and is the default or nil.
	Have    *int `json:"have"`
	Assumed bool `json:"assumed,omitempty"`
	Need    int  `json:"need"`
	// Raise is true unless Have is enough. Fix then says how.
	Raise bool   `json:"raise"`
	Fix   string `json:"fix,omitempty"`
}

// DefaultParameters are those of template.yaml that a plan rests on.
var DefaultParameters = map[string]string{
	"MemorySize": "256", "PagesConcurrency": "16", "WorkConcurrency": "10", "UrgentWorkConcurrency": "10", "UrgentConcurrency": "20",
	"EmailConcurrency": "2", "SmsConcurrency": "2", "PushConcurrency": "10", "WebhookConcurrency": "10",
	"ChangesConcurrency": "10", "ModelConcurrency": "10", "SlowConcurrency": "10",
}

// planner gathers the settings of one plan.
type planner struct {
	// inspection is nil without a stack.
	*inspection
	Goal
	size capacity.Size
	// planned are the stack's parameters, with those raised that have been added so far.
	planned  map[string]string
	settings []Setting
}

// PlanFor works out a plan. What it cannot read it takes to be the default, as it does everything if s.Stack is nil.
func PlanFor(ctx context.Context, s Target, g Goal) (_ Plan, err error) {
	p := &planner{Goal: g, planned: maps.Clone(DefaultParameters)}
	if s.Stack != nil {
		if p.inspection, err = newInspection(ctx, s); err != nil {
			return Plan{}, err
		}
		maps.Copy(p.planned, p.parameters)
	}
	memory, err := strconv.Atoi(p.planned["MemorySize"])
	if err != nil || memory < 1 {
		return Plan{}, fmt.Errorf("MemorySize: %q is not a number of MB; deploy the stack with one such as 256", p.planned["MemorySize"])
	}
	shortest := capacity.Shortest(g.Followers, memory)
	p.size, _ = capacity.SizeFor(g.Followers, max(g.Within, shortest), memory)

	lane := string(g.Channel.Spec().Lane)
	p.addParameter("PagesConcurrency", p.size.Pages)
	p.addParameter("WorkConcurrency", p.size.Wakers)
	p.addParameter(strings.ToUpper(lane[:1])+lane[1:]+"Concurrency", p.size.Senders)
	p.addRate()
	p.addProviderQuotas(ctx)
	p.addLambdaQuota(ctx)
	p.addTableQuotas(ctx)
	return Plan{
		Followers: g.Followers, WithinSeconds: int(g.Within.Seconds()), Channel: g.Channel, MemorySize: memory,
		ShortestSeconds: int(shortest.Seconds()), Settings: p.settings,
	}, ctx.Err()
}

func (p *planner) add(s Setting) {
	if s.Raise = s.Have == nil || *s.Have < s.Need; !s.Raise {
		s.Fix = ""
	}
	p.settings = append(p.settings, s)
}

func (p *planner) addParameter(name string, need int) {
	have, _ := strconv.Atoi(p.planned[name]) // What is no number is not enough.
	p.planned[name] = strconv.Itoa(max(have, need))
	p.add(Setting{
		Kind: "parameter", Name: name, Have: &have, Assumed: p.inspection == nil || p.parameters[name] == "", Need: need,
		Fix: fmt.Sprintf("deploy with %s=%d", name, need),
	})
}

// addRate asks for a rate even where none is set, since a fan-out would outrun the provider. The rate outlasts
// the fan-out and paces urgent messages too, so a small plan's need is no value to set.
func (p *planner) addRate() {
	s := Setting{
		Kind: "policy", Name: fmt.Sprintf("channels.%s.rate", p.Channel), Assumed: true, Need: p.size.Rate,
		Fix: fmt.Sprintf("set it to all that the provider takes in a second, at least %d, and run tact policy apply", p.size.Rate),
	}
	if p.inspection != nil {
		if inForce, err := p.policy(); err == nil {
			if s.Assumed = false; inForce.Rates[p.Channel] > 0 {
				s.Have = new(inForce.Rates[p.Channel])
			}
		}
	}
	p.add(s)
}

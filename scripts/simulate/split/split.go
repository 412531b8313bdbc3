// Package split divides events among stacks that can run side by side, because no decision in one reads what another has stored.
package split

import (
	"math/bits"
	"runtime"
	"slices"

	"github.com/tact-notify/tact/scripts/local/fake/bus"
	"github.com/tact-notify/tact/shared/base/parallel"
	"github.com/tact-notify/tact/shared/rules/policy"
)

// Wanted returns how many parts suit so many events. Many get more than there are cores, since a stack's memory is freed when its part ends.
// It must not depend on the machine: who shares a stack decides the batches, and so the order of a person's messages that wake at one instant.
func Wanted(events int) int {
	const fewest, usual, few, most = 1000, 10_000, 8, 256
	n := max(min(events/fewest, few), min(events/usual, most), 1)
	return 1 << (bits.Len(uint(n)) - 1) // A power of two shares out evenly among the usual numbers of cores.
}

// Events returns at most n parts, each in the order of all. People who share an event or an address are in the same one. There is a single
// part if anything ties everyone together under one of the policies: pacing, a job, a send limit, a segment, a receipt, a reply or a provider's fault.
// eventOf returns nil for what is done to the whole stack, such as a pause, and every part gets that.
func Events[E any](all []E, eventOf func(E) *bus.Event, n int, policies ...*policy.Policy) [][]E {
	if n <= 1 || slices.ContainsFunc(policies, func(p *policy.Policy) bool { return len(p.Rates)+len(p.Jobs) > 0 }) {
		return [][]E{all}
	}
	reaches, err := reachesOf(all, eventOf, policies)
	if err != nil {
		return [][]E{all}
	}
	homes, used := homesOf(reaches, n)
	audiences := map[string][]bool{} // by topic, and then by part
	for i, r := range reaches {
		if r.follows != "" {
			if audiences[r.follows] == nil {
				audiences[r.follows] = make([]bool, used)
			}
			audiences[r.follows][homes[i]] = true
		}
	}
	parts := make([][]E, used)
	for i, r := range reaches {
		audience := audiences[r.postsTo]
		for j := range parts {
			if r.everyPart || (audience == nil && j == homes[i]) || (audience != nil && audience[j]) {
				parts[j] = append(parts[j], all[i])
			}
		}
	}
	return parts
}

// Count returns how many events the parts have, copies included.
func Count[E any](parts [][]E) (n int) {
	for _, part := range parts {
		n += len(part)
	}
	return n
}

// homesOf returns the part of each event's people, and how many of the n have any.
// Events about nobody are all in the first, so that what is said of them is said once.
func homesOf(reaches []reach, n int) (homes []int, used int) {
	ties := groups{}
	for _, r := range reaches {
		ties.join(r.names)
	}
	homes = make([]int, len(reaches))
	partOf := map[string]int{}
	for i, r := range reaches {
		if len(r.names) == 0 {
			continue
		}
		group := ties.leader(r.names[0])
		if _, known := partOf[group]; !known {
			partOf[group] = len(partOf) % n
		}
		homes[i] = partOf[group]
	}
	return homes, max(min(len(partOf), n), 1)
}

func reachesOf[E any](all []E, eventOf func(E) *bus.Event, policies []*policy.Policy) ([]reach, error) {
	reaches, n := make([]reach, len(all)), runtime.GOMAXPROCS(0)
	return reaches, parallel.Each(n, n, func(worker int) error {
		for i := worker; i < len(all); i += n {
			e := eventOf(all[i])
			if e == nil {
				reaches[i].everyPart = true
				continue
			}
			for _, p := range policies {
				if err := reaches[i].add(p, *e); err != nil {
					return err
				}
			}
		}
		return nil
	})
}

// groups is a disjoint-set forest. A name without an entry leads its group.
type groups map[string]string

func (g groups) leader(name string) string {
	for g[name] != "" {
		if above := g[g[name]]; above != "" {
			g[name] = above
		}
		name = g[name]
	}
	return name
}

func (g groups) join(names []string) {
	for _, name := range names {
		if first, other := g.leader(names[0]), g.leader(name); first != other {
			g[other] = first
		}
	}
}

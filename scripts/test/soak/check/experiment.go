package check

import (
	"slices"
	"time"
)

// experiment holds a call against its category's holdout, variants and rest.
func (j *judge) experiment(call Call, earlier []Call) {
	c, r := call.first(), j.requests[call.Keys[0]]
	rule := j.category(r)
	heldBefore := slices.ContainsFunc(j.alike(r, c.User), func(o Record) bool { return o.Reason == "held_out" })
	if j.polite(r) && (rule.Holdout == everyone || heldBefore) {
		j.fail(Assigned, c, "was handed off at %s, but they are held out", stamp(call.Start))
	}
	if record := j.records[c]; rule.Variants && (call.Variant == "" || (record.Status == "accepted" && record.Variant != call.Variant)) {
		j.fail(Assigned, c, "has the text of variant %q, and the record of %q", call.Variant, record.Variant)
	}
	if slices.ContainsFunc(earlier, func(o Call) bool {
		return rule.Variants && o.User == c.User && o.Variant != "" && o.Variant != call.Variant && j.requests[o.Keys[0]].Category == r.Category
	}) {
		j.fail(Assigned, c, "has the variant %q, but they had another before", call.Variant)
	}
	if len(j.callsFor(c, earlier)) == 0 && j.mustRest(r, call) {
		j.fail(Assigned, c, "was handed off at %s, in a rest", stamp(call.Start))
	}
}

// everyone is the whole, in percent.
const everyone = 100

// alike lists the records of a person's other messages of r's category.
func (j *judge) alike(r *Request, user string) []Record {
	return slices.DeleteFunc(slices.Clone(j.Records), func(o Record) bool {
		other := j.requests[o.Key]
		return o.User != user || other == nil || other == r || other.Category != r.Category
	})
}

// ignorable lists those of them that can count towards a rest. A digest counts as one.
func (j *judge) ignorable(r *Request, user string) []Record {
	return slices.DeleteFunc(j.alike(r, user), func(o Record) bool { return j.requests[o.Key].Asked || !o.handedOff() })
}

// mustRest judges only a person's first rest, and only if they have not engaged at all.
func (j *judge) mustRest(r *Request, call Call) bool {
	rule := j.category(r)
	engaged := slices.ContainsFunc(j.Engagements, func(e *Engagement) bool { return e.User == call.User && !e.Sent.After(call.Start) })
	if rule.RestAfter == 0 || r.Asked || engaged || j.deletion(call.User) != nil || j.Shaken[call.first()] {
		return false
	}
	settled := 0
	for _, o := range j.ignorable(r, call.User) {
		if call.Start.Sub(o.Created) >= rule.RestFor {
			return false
		}
		if o.Ended.Add(Tolerance).Before(call.Start) {
			settled++
		}
	}
	return settled >= rule.RestAfter
}

// mayRest reports whether enough messages can have gone out since the last engagement, the last of them not too long before.
func (j *judge) mayRest(r *Request, record Record) bool {
	rule, s := j.category(r), span{from: record.Ended.Add(-invocation), to: record.Ended}
	if rule.RestAfter == 0 || r.Asked || j.deletion(record.User) != nil {
		return rule.RestAfter > 0 && !r.Asked
	}
	var since time.Time
	for _, e := range j.Engagements {
		if e.User == record.User && j.requests[e.Key].Category == r.Category && j.surelyCounts(e, s) {
			since = latest(since, e.At)
		}
	}
	row := slices.DeleteFunc(j.ignorable(r, record.User), func(o Record) bool {
		return o.Ended.Add(invocation).Before(since) || j.firstEnd(o.Candidate).After(record.Ended)
	})
	return len(row) >= rule.RestAfter && slices.ContainsFunc(row, func(o Record) bool { return record.Ended.Sub(o.Ended) < rule.RestFor })
}

// surelyCounts reports whether an engagement was with a message that had gone out, and was known throughout a span.
func (j *judge) surelyCounts(e *Engagement, s span) bool {
	c := Candidate{e.User, e.Key}
	return s.binds(e.Input) && j.records[c].Status == "accepted" && j.records[c].Ended.Add(invocation).Before(e.Sent) && !j.erasable(c)
}

// exposed reports whether a goal event can count for the message.
func (r Record) exposed() bool { return r.handedOff() || r.Reason == "held_out" }

// goals demands an event behind each conversion, and a conversion for each event that surely followed a message in time.
func (j *judge) goals() {
	for _, record := range j.Records {
		at := record.Converted
		if at.IsZero() {
			continue
		}
		happened := slices.ContainsFunc(j.Goals, func(g *Goal) bool { return g.User == record.User && g.At.Equal(at) })
		if within := j.category(j.requests[record.Key]).GoalWithin; !happened || !record.exposed() || at.Sub(record.Ended) > within || at.Before(record.Created.Truncate(time.Second)) {
			j.fail(Assigned, record.Candidate, "converted at %s, which nothing explains", stamp(at))
		}
	}
	for _, g := range j.Goals {
		for _, record := range j.Records {
			r, calls := j.requests[record.Key], j.callsFor(record.Candidate, j.Calls)
			if r == nil || record.User != g.User || record.Status != "accepted" || len(calls) == 0 || j.deletion(g.User) != nil {
				continue
			}
			alike := append(j.alike(r, g.User), record)
			// Tact keeps only so many of the latest messages for an event that is late.
			const overtaking = 5
			later := count(alike, func(o Record) bool { return o.exposed() && o.Ended.After(record.Ended) && !o.Created.After(g.Applied) })
			inTime := record.Ended.Add(invocation).Before(g.At) && g.At.Sub(calls[0].Start.Add(-invocation)) < j.category(r).GoalWithin
			begun := calls[0].Start.Truncate(time.Millisecond) // as a record's times are
			if inTime && later < overtaking && !slices.ContainsFunc(alike, func(o Record) bool { return !o.Converted.IsZero() && !o.Ended.Before(begun) }) {
				j.fail(Assigned, record.Candidate, "was followed by a goal event at %s, which counted for nothing", stamp(g.At))
			}
		}
	}
}

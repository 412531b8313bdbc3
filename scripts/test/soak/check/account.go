package check

import (
	"slices"
	"time"
)

// account demands that a candidate has ended, in a status that agrees with what
// providers took, for a reason that the inputs bear out, and in good time.
func (j *judge) account(r *Request, user string) {
	c := Candidate{user, r.Key}
	record, kept := j.records[c]
	switch taken := j.copies(c) > 0; {
	case !kept && (j.erasable(c) || (r.Topic && j.deletion(user) != nil)):
	case !kept:
		j.fail(Accounted, c, "has no record")
	case record.Ended.IsZero():
		j.fail(Accounted, c, "is still %s", record.Status)
	case j.leftByRepeat(record):
	case !j.agrees(record, taken):
		j.fail(Accounted, c, "is recorded as %s %s; taken by a provider: %t", record.Status, record.Reason, taken)
	case (record.Status == "dropped" || record.Status == "rejected") && !j.justified(r, record):
		j.fail(Accounted, c, "ended %s %s at %s, which nothing explains", record.Status, record.Reason, stamp(record.Ended))
	case record.Stopped != "" && !j.justified(r, record.asStopped()):
		j.fail(Accounted, c, "was kept off its next channel at %s as %s, which nothing explains", stamp(record.Ended), record.Stopped)
	case j.missedFallback(r, record):
		j.fail(Accounted, c, "failed, and its next channel was not tried")
	case j.dawdled(r, record):
		j.fail(Accounted, c, "was still open until %s, with nothing against it", stamp(record.Ended))
	}
}

// leftByRepeat reports whether a record may be that of a request which came again after it was erased.
func (j *judge) leftByRepeat(record Record) bool {
	return record.Reason == "unknown_user" && j.erasable(record.Candidate)
}

func (j *judge) agrees(record Record, taken bool) bool {
	switch record.Status {
	case "accepted":
		return taken
	case "delivered":
		return slices.ContainsFunc(j.callsFor(record.Candidate, j.Calls), func(c Call) bool { return !c.Delivered.IsZero() })
	case "failed":
		return !j.lastFailure(record.Candidate).IsZero()
	case "unknown":
		return j.Shaken[record.Candidate]
	case "merged":
		head, kept := j.records[Candidate{record.User, record.Into}]
		erased := (!kept && j.deletion(record.User) != nil) || (kept && j.leftByRepeat(head))
		return taken || head.Status == "unknown" || (erased && len(j.callsFor(record.Candidate, j.Calls)) > 0)
	}
	return !taken && (record.Status == "dropped" || record.Status == "rejected")
}

// dawdled reports whether a message sat through a free stretch after the faults had
// stopped. It leaves out those whose wait depends on others, or on a profile since replaced.
func (j *judge) dawdled(r *Request, record Record) bool {
	const step, stretch = 5 * time.Minute, 15 * time.Minute
	c, profiles := j.category(r), j.profiles(record.User)
	if len(profiles) > 1 || c.MinGap > 0 || c.Defer || c.Digest > 0 || j.takesTurns(r) {
		return false
	}
	v := view{updates: profiles}
	free := latest(j.Calm, r.Applied, j.dueBy(r, v), c.PausedTo, j.lastFailure(record.Candidate))
	for t := free; t.Before(record.Ended); t = t.Add(step) {
		if _, quiet := j.quiet(r, v, c.CurfewChannel, t); quiet {
			free = t.Add(step)
		} else if t.Sub(free) >= stretch {
			return true
		}
	}
	return false
}

// justified reports whether the reason for which a message was not sent can have been true.
func (j *judge) justified(r *Request, record Record) bool {
	s := span{from: record.Ended.Add(-invocation), to: record.Ended.Add(time.Millisecond)}
	views := j.views(record.User, s)
	inSome := func(holds func(view) bool) bool {
		return slices.ContainsFunc(views, func(v view) bool { return v.knows(r) && holds(v) })
	}
	switch record.Reason {
	case "unknown_user":
		return slices.ContainsFunc(views, func(v view) bool { return !v.knows(r) })
	case "cancelled":
		return slices.ContainsFunc(j.Cancels, func(x *Cancel) bool { return x.covers(r, record.User) && s.admits(x.Input) })
	case "opted_out":
		return inSome(func(v view) bool { return !r.Asked && v.optedOut(r.Category) })
	case "expired":
		return inSome(func(v view) bool { return j.hopeless(r, v, record.Ended) })
	case "skipped":
		return j.neverApplies(r) || inSome(func(v view) bool { return j.missed(r, v) })
	case "engaged":
		return slices.ContainsFunc(j.engagementsAgainst(r, record.User), func(e *Engagement) bool { return s.admits(e.Input) })
	case "outranked":
		return j.outranked(r, record)
	case "cleared", "stale", "superseded", "unchanged":
		if r.Collapse != "" {
			return record.Reason == "superseded" && j.mayBeCollapsed(r, record.User, s)
		}
		return r.State != nil && j.noNews(r, record, s)
	case "limit_reached":
		return r.Limit > 0 && j.soldOut(record)
	}
	// The rest are the end of a whole digest, whose members end a little later.
	return j.stopped(r, record) || slices.ContainsFunc(j.Records, func(o Record) bool {
		shared := j.category(r).Digest > 0 && o.User == record.User && o.Reason == record.Reason && !o.Ended.After(record.Ended)
		return shared && j.stopped(j.requests[o.Key], o)
	})
}

func (j *judge) stopped(r *Request, record Record) bool {
	called := func(match func(Call) bool) bool {
		return slices.ContainsFunc(j.Calls, func(c Call) bool { return c.User == record.User && slices.Contains(c.Keys, r.Key) && match(c) })
	}
	switch record.Reason {
	case "refused":
		return called(func(c Call) bool { return c.Refused })
	case "gave_up":
		return called(func(c Call) bool { return record.Ended.Sub(c.Start) >= day-time.Second })
	case "daily_cap", "category_cap", "weekly_cap":
		return j.counted(r) && j.crowdedOut(r, record)
	case "held_out":
		return j.polite(r) && j.category(r).Holdout > 0
	case "resting":
		return j.mayRest(r, record)
	}
	return false
}

// hopeless reports whether at t the message had expired, or had to wait until it would have.
func (j *judge) hopeless(r *Request, v view, t time.Time) bool {
	c, expiry := j.category(r), j.expiry(r, v)
	if expiry.IsZero() || (!r.Asked && (c.MinGap > 0 || c.Defer || c.Digest > 0 || (c.Best && j.counted(r)))) {
		return !expiry.IsZero()
	}
	wholeMinute := func(t time.Time) time.Time { return t.Add(time.Minute - 1).Truncate(time.Minute) }
	if t.Before(j.dueBy(r, v)) {
		t = wholeMinute(j.dueBy(r, v))
	}
	for ; t.Before(expiry); t = wholeMinute(t.Add(1)) {
		_, quiet := j.quiet(r, v, c.CurfewChannel, t)
		_, soon := j.quiet(r, v, c.CurfewChannel, t.Add(margin))
		if zone := v.latest().Zone; !quiet && !soon && date(zone, t).Equal(date(zone, t.Add(margin))) {
			return false
		}
	}
	return true
}

func (j *judge) noNews(r *Request, record Record, s span) bool {
	if record.Reason == "cleared" {
		return r.State.Value == ""
	}
	return slices.ContainsFunc(j.reports(r, record.User), func(o *Request) bool {
		other, kept := j.records[Candidate{record.User, o.Key}]
		switch {
		case !s.admits(o.Input):
			return false
		case record.Reason == "stale":
			return newer(o, r) && !o.Sent.After(r.Applied)
		case record.Reason == "superseded":
			return newer(o, r)
		}
		return o.State.Value == r.State.Value && (!kept || other.Reason == "unknown_user" || other.handedOff() || (other.Reason != "unchanged" && other.openAround(record.Ended)))
	})
}

// openAround reports whether a decision at t may have seen the message open.
func (r Record) openAround(t time.Time) bool {
	return !r.Created.After(t) && r.Ended.After(t.Add(-2*invocation))
}

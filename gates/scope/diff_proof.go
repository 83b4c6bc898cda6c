package scope

import (
	"slices"

	"scopegate.io/scopegate/api/v1alpha1"
	"scopegate.io/scopegate/gates/internal/glob"
	"scopegate.io/scopegate/gates/internal/urlpath"
	"scopegate.io/scopegate/gates/target"
)

// redundant reports whether one rule proves that a change gains nothing: an allow that was
// there already, or a deny that is there still.
func (c comparison) redundant(changed *rule) bool {
	subsumes := func(r *rule) bool { return r.subsumes(changed) }
	above := &reach{paths: changed.paths}
	return !changed.isDeny() && slices.ContainsFunc(c.predecessors(changed, above), subsumes) ||
		slices.ContainsFunc(c.after.denies.over(changed.place, above), subsumes)
}

// predecessors are the old rules of an allow's list that take in all its hosts.
func (c comparison) predecessors(allow *rule, want *reach) []*rule {
	if allow.list == v1alpha1.ListUploadHosts {
		return c.before.uploads.over(allow.place, want)
	}
	return c.before.allows.over(allow.place, want)
}

// leftOpen reports whether a gain may hide where no sample reached. Samples stand for every region
// that names, subtrees and plain paths make, but not for every overlap of other patterns, nor for
// paths that servers read in several ways.
func (c comparison) leftOpen(changed *rule, nearby []*rule, sampledAll bool) bool {
	if changed.isDeny() && !c.after.listsHostsIn(changed.place) && len(c.assets().marks.near(changed.place, noPath)) == 0 {
		return false
	}
	if slices.ContainsFunc(nearby, (*rule).hasAmbiguousPath) && len(changed.paths) > 0 {
		return true
	}
	if sampledAll && (changed.host.IsName() || !slices.ContainsFunc(nearby, (*rule).hasPattern)) {
		return false
	}
	return !c.redundantInSum(changed)
}

// redundantInSum is redundant for several rules taken together, such as one for each port.
func (c comparison) redundantInSum(changed *rule) bool {
	denies := slices.DeleteFunc(c.after.denies.over(changed.place, changed.sharedPaths()), func(r *rule) bool {
		return r.source != nil || r.hasHoleIn(changed)
	})
	var allows []*rule
	if !changed.isDeny() {
		allows = c.predecessors(changed, changed.sharedPaths())
	}
	// Only ports, paths and actions are asked about, so the host does not matter.
	for t := range sampleTargets(target.Target{}, slices.Concat([]*rule{changed}, denies, allows)) {
		q := question{target: t, upload: changed.list == v1alpha1.ListUploadHosts}
		for _, q.action = range slices.AppendSeq([]actionSet{anyPlace}, everyAction.each) {
			if q.concerns(changed) && q.granted(allows).grade != inScope && !slices.ContainsFunc(denies, q.concerns) {
				return false
			}
		}
	}
	return true
}

// concerns reports whether a rule for the question's host has a say in it.
func (q *question) concerns(r *rule) bool {
	q.readPath()
	if r.isDeny() {
		return q.against(r).grade != noSay
	}
	return q.granted([]*rule{r}).grade == inScope
}

func (r *rule) hasPattern() bool {
	irregular := func(g glob.Glob) bool { return !g.IsName() && !g.IsSubtree() }
	return irregular(r.host) || slices.ContainsFunc(r.except, func(hole place) bool { return irregular(hole.host) })
}

func (r *rule) hasAmbiguousPath() bool {
	return slices.ContainsFunc(r.paths, func(path string) bool {
		readings, _ := urlpath.Readings(path)
		return len(readings) != 1
	})
}

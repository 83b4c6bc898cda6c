package scope

import (
	"slices"

	"scopegate.io/scopegate/gates/internal/urlpath"
)

// touches reports whether the rule's place and p overlap.
func (r *rule) touches(p place) bool {
	switch {
	case r.host != "":
		_, ok := r.host.Meet(p.host)
		return ok
	case r.asset != "":
		return takesIn(r.asset, p.asset) || takesIn(p.asset, r.asset)
	}
	return r.network.Overlaps(p.network)
}

// subsumes reports whether r, which takes in other's hosts, says all that other does there.
func (r *rule) subsumes(other *rule) bool {
	if r.hasHoleIn(other) {
		return false
	}
	coversPath := func(path string) bool {
		if r.isDeny() {
			path = urlpath.Fold(path)
		}
		return slices.ContainsFunc(r.paths, func(prefix string) bool { return urlpath.Under(path, prefix) })
	}
	return (r.source == nil || len(r.source.except) == 0) &&
		(r.actions == 0 || other.actions != 0 && other.actions&^r.actions == 0 && (other.isDeny() || !r.isDeny())) &&
		(len(r.ports) == 0 || len(other.ports) > 0 && len(other.ports.Without(r.ports)) == 0) &&
		(len(r.paths) == 0 || len(other.paths) > 0 && !slices.ContainsFunc(other.paths, func(path string) bool { return !coversPath(path) }))
}

// hasHoleIn reports whether r spares something that other covers.
func (r *rule) hasHoleIn(other *rule) bool {
	return slices.ContainsFunc(r.except, func(hole place) bool { return other.touches(hole) && !slices.Contains(other.except, hole) })
}

// sharesPathWith errs towards yes, by ignoring case.
func (r *rule) sharesPathWith(other *rule) bool {
	for _, path := range r.paths {
		for _, otherPath := range other.paths {
			if a, b := urlpath.Fold(path), urlpath.Fold(otherPath); urlpath.Under(a, b) || urlpath.Under(b, a) {
				return true
			}
		}
	}
	return len(r.paths) == 0 || len(other.paths) == 0
}

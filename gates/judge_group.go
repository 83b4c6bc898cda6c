package gates

import (
	"slices"
	"strings"

	"scopegate.io/scopegate/api/v1alpha1"
	"scopegate.io/scopegate/gates/chain"
	"scopegate.io/scopegate/gates/duplicate"
)

// Group names the Findings of one Scope that share an identity, or else a class.
type Group struct {
	scope    string
	class    v1alpha1.Class
	identity duplicate.Key
	// live leaves out rejected Findings.
	live bool
}

// read is how many of a group's first members a judgement can depend on.
func (g Group) read() int {
	if g.class != "" {
		return chain.PiecesRead
	}
	return 1
}

// roster lists the Findings that are in a group, and those whose judgement depends on it.
type roster struct{ members, readers byName }

// byName stays sorted. Its methods return the entry's position.
type byName []*entry

func (list byName) find(e *entry) int {
	at, _ := slices.BinarySearchFunc(list, e, func(a, b *entry) int { return strings.Compare(a.name, b.name) })
	return at
}

func (list *byName) add(e *entry) int {
	at := list.find(e)
	*list = slices.Insert(*list, at, e)
	return at
}

func (list *byName) remove(e *entry) int {
	at := list.find(e)
	*list = slices.Delete(*list, at, at+1)
	return at
}

// entry is what other Findings need to know of one.
type entry struct {
	name   string
	reason v1alpha1.Reason
	standing
}

// standing decides an entry's groups.
type standing struct {
	scope, target string
	class         v1alpha1.Class
	identity      duplicate.Identity
	// grouped is false, and the entry joins and reads no group, unless gate 2 has answered.
	grouped bool

	live, leavesGadget, dismissed bool
}

func newEntry(f *v1alpha1.Finding, j Judgement) *entry {
	s := standing{scope: j.Scope, target: f.Spec.Target, class: j.Class, leavesGadget: j.leavesGadget, dismissed: duplicate.Dismissed(f.Spec.Triage)}
	if s.live, s.grouped = j.NotExcluded(); s.grouped {
		s.identity = duplicate.Of(&f.Spec, j.Class)
	}
	return &entry{name: f.Name, reason: j.Reason, standing: s}
}

func (s *standing) twinGroups(live bool) []Group {
	return []Group{{scope: s.scope, identity: s.identity.Shared, live: live}, {scope: s.scope, identity: s.identity.Exact, live: live}}
}

func (s *standing) memberOf() []Group {
	if !s.grouped || s.dismissed {
		return nil
	}
	groups := append(make([]Group, 0, 5), s.twinGroups(false)...)
	if s.live {
		groups = append(groups, s.twinGroups(true)...)
	}
	if s.class != "" {
		groups = append(groups, Group{scope: s.scope, class: s.class})
	}
	return groups
}

func (s *standing) reads() []Group {
	if !s.grouped {
		return nil
	}
	groups := s.twinGroups(s.live)
	if s.leavesGadget {
		for _, class := range chain.Partners(s.class) {
			groups = append(groups, Group{scope: s.scope, class: class})
		}
	}
	return groups
}

package gates

import (
	"sync"

	"scopegate.io/scopegate/api/v1alpha1"
	"scopegate.io/scopegate/gates/chain"
	"scopegate.io/scopegate/gates/duplicate"
)

// Index holds the Findings of one namespace in groups, sorted by name, so that finding a twin or a
// chain's partner takes no search. The zero value is empty, and it is safe for concurrent use.
type Index struct {
	mu      sync.RWMutex
	entries map[string]*entry
	rosters map[Group]*roster
}

// Put files a Finding by what gates 1 and 2 now say of it. It returns the groups whose Readers
// must be judged again.
func (x *Index) Put(f *v1alpha1.Finding, ns Namespace) []Group {
	e, _ := judge(f, ns)
	return x.put(e)
}

// Stage is Put for a namespace that never changes, such as some files. Once all its Findings are
// staged, finish gives what Judge would, without taking this one through the gates again.
func (x *Index) Stage(f *v1alpha1.Finding, ns Namespace) (finish func() (Judgement, error)) {
	e, finish := judge(f, ns)
	x.put(e)
	return finish
}

func (x *Index) put(e *entry) (changed []Group) {
	x.mu.Lock()
	defer x.mu.Unlock()
	if old := x.entries[e.name]; old != nil && old.standing == e.standing {
		old.reason = e.reason
		return nil
	}
	if x.entries == nil {
		x.entries, x.rosters = map[string]*entry{}, map[Group]*roster{}
	}
	changed = x.remove(e.name)
	x.entries[e.name] = e
	for _, group := range e.memberOf() {
		if r := x.open(group); r.members.add(e) < group.read() && len(r.readers) > 0 {
			changed = append(changed, group)
		}
	}
	for _, group := range e.reads() {
		x.open(group).readers.add(e)
	}
	return changed
}

// Remove forgets a Finding, and returns the groups whose Readers must be judged again.
func (x *Index) Remove(name string) []Group {
	x.mu.Lock()
	defer x.mu.Unlock()
	return x.remove(name)
}

func (x *Index) remove(name string) (changed []Group) {
	e := x.entries[name]
	if e == nil {
		return nil
	}
	delete(x.entries, name)
	for _, group := range e.reads() {
		x.rosters[group].readers.remove(e)
		x.closeIfEmpty(group)
	}
	for _, group := range e.memberOf() {
		if r := x.rosters[group]; r.members.remove(e) < group.read() && len(r.readers) > 0 {
			changed = append(changed, group)
		}
		x.closeIfEmpty(group)
	}
	return changed
}

func (x *Index) open(group Group) *roster {
	r := x.rosters[group]
	if r == nil {
		r = &roster{}
		x.rosters[group] = r
	}
	return r
}

func (x *Index) closeIfEmpty(group Group) {
	if r := x.rosters[group]; len(r.members)+len(r.readers) == 0 {
		delete(x.rosters, group)
	}
}

func (x *Index) roster(group Group) roster {
	if r := x.rosters[group]; r != nil {
		return *r
	}
	return roster{}
}

// Len is the number of Findings held.
func (x *Index) Len() int {
	x.mu.RLock()
	defer x.mu.RUnlock()
	return len(x.entries)
}

// Reason is the one for a Finding's decision when it was last put, or "" if it is not held.
func (x *Index) Reason(name string) v1alpha1.Reason {
	x.mu.RLock()
	defer x.mu.RUnlock()
	if e := x.entries[name]; e != nil {
		return e.reason
	}
	return ""
}

// Readers names the Findings whose judgement depends on a group, in any order.
func (x *Index) Readers(group Group) []string {
	x.mu.RLock()
	defer x.mu.RUnlock()
	readers := x.roster(group).readers
	names := make([]string, 0, len(readers))
	for _, reader := range readers {
		names = append(names, reader.name)
	}
	return names
}

// Reads lists the groups that a Finding's judgement depends on.
func (x *Index) Reads(name string) []Group {
	x.mu.RLock()
	defer x.mu.RUnlock()
	if e := x.entries[name]; e != nil {
		return e.reads()
	}
	return nil
}

// duplicateOf names the first twin by name, if that is not e. A rejected one hides no live one.
func (x *Index) duplicateOf(e *entry, triage v1alpha1.Triage) string {
	if stated, final := duplicate.Stated(triage); final || !e.grouped {
		return stated
	}
	x.mu.RLock()
	defer x.mu.RUnlock()
	for _, group := range e.twinGroups(e.live) {
		if members := x.roster(group).members; len(members) > 0 && members[0].name < e.name && duplicate.Twins(members[0].identity, e.identity) {
			return members[0].name
		}
	}
	return ""
}

func (x *Index) suggest(e *entry) []v1alpha1.ChainSuggestion {
	x.mu.RLock()
	defer x.mu.RUnlock()
	return chain.Suggest(chain.Piece{Finding: e.name, Class: e.class, Target: e.target}, func(class v1alpha1.Class) []chain.Piece {
		members := x.roster(Group{scope: e.scope, class: class}).members
		pieces := make([]chain.Piece, min(len(members), chain.PiecesRead))
		for i := range pieces {
			pieces[i] = chain.Piece{Finding: members[i].name, Class: class, Target: members[i].target}
		}
		return pieces
	})
}

package scope

import (
	"slices"
	"strings"

	"scopegate.io/scopegate/api/v1alpha1"
)

// actionSet has a bit for each action class.
type actionSet uint8

var (
	allActions     = v1alpha1.Actions()
	everyAction    = setOf(allActions)
	defaultActions = bitOf(v1alpha1.ActionPassive) | bitOf(v1alpha1.ActionDiscovery) | bitOf(v1alpha1.ActionActive)
)

const (
	// anyPlace asks about the place alone, as a Finding does.
	anyPlace actionSet = 0
	// unknownAction stands for every class that does not exist. No rule has it.
	unknownAction actionSet = 1 << 7
)

// DefaultActions are the classes that an in-scope rule allows unless it names its own.
func (s *Scope) DefaultActions() []v1alpha1.Action { return s.actions.list() }

func bitOf(action v1alpha1.Action) actionSet {
	if i := slices.Index(allActions, action); i >= 0 {
		return 1 << i
	}
	return unknownAction
}

// setOf is empty, which nothing grants, if any class is unknown.
func setOf(actions []v1alpha1.Action) actionSet {
	var set actionSet
	for _, action := range actions {
		if bitOf(action) == unknownAction {
			return 0
		}
		set |= bitOf(action)
	}
	return set
}

// each yields the set's members.
func (a actionSet) each(yield func(actionSet) bool) {
	for i := range allActions {
		if bit := actionSet(1) << i; a&bit != 0 && !yield(bit) {
			return
		}
	}
}

func (a actionSet) list() []v1alpha1.Action {
	var actions []v1alpha1.Action
	for _, action := range allActions {
		if a&bitOf(action) != 0 {
			actions = append(actions, action)
		}
	}
	return actions
}

func (a actionSet) String() string {
	var names strings.Builder
	for i, action := range allActions {
		if a&(1<<i) == 0 {
			continue
		}
		if names.Len() > 0 {
			names.WriteByte(',')
		}
		names.WriteString(string(action))
	}
	return names.String()
}

package shell

import (
	"maps"
	"slices"

	"scopegate.io/scopegate/gates/workload/internal/opaque"
)

// trap is a handler that may run at any later moment.
type trap struct {
	source string
	// resumes is true if the script may go on afterwards.
	resumes bool
	at      *state
	// The logs stood here when it was set.
	assignedFrom, writtenFrom int
}

func (r *reader) trap(s *state, args []string) {
	if len(args) == 1 && opaque.Splits(args[0]) {
		r.cannot("its script sets a trap that is not known until run time")
	}
	if len(args) < 2 || args[0] == "-" || args[0] == "" {
		return
	}
	resumes := slices.ContainsFunc(args[1:], func(signal string) bool { return signal != "EXIT" && signal != "0" })
	r.traps = append(r.traps, trap{args[0], resumes, r.clone(s), len(r.assigned), len(r.log.Written)})
}

// runTraps reads the handlers that a shell has set, knowing only what has not changed since.
func (r *reader) runTraps(end *state, from int) {
	for i := from; i < len(r.traps) && r.spend(len(r.assigned)/8); i++ {
		t := r.traps[i]
		s, functions := t.at, maps.Clone(end.functions)
		for name, body := range t.at.functions {
			if functions[name] != body && functions != nil {
				functions[name] = nil
			}
		}
		r.merge(s, r.clone(end))
		s.functions, s.jump = functions, jump{}
		for _, name := range r.assigned[t.assignedFrom:] {
			s.variables[name] = variable{kind: scalar, value: opaque.Text, exported: s.variables[name].exported}
		}
		before, read, written := maps.Clone(s.variables), len(r.log.Read), r.log.Written[t.writtenFrom:]
		for _, way := range r.script(s, t.source) {
			if t.resumes && way.jump.kind != exiting && !way.variables.equal(before) {
				r.cannot("a trap in its script changes variables, which can happen at any moment")
			}
			end.files.Merge(way.files)
		}
		r.refuseRace(r.log.Read[read:], written)
		end.print(opaque.Text)
	}
	r.traps = r.traps[:from]
}

package cli

import (
	"bufio"
	"cmp"
	"fmt"
	"text/tabwriter"

	"scopegate.io/scopegate/api/v1alpha1"
	"scopegate.io/scopegate/gates/target"
	"scopegate.io/scopegate/gates/text"
)

// explainedTarget is gate 1's answer for one target and action class of a workload.
type explainedTarget struct {
	Target  string          `json:"target"`
	Origin  string          `json:"origin"`
	Action  v1alpha1.Action `json:"action"`
	Allowed bool            `json:"allowed"`
	Reason  v1alpha1.Reason `json:"reason"`
	Rule    string          `json:"rule"`
}

func (r *checkResult) listTargets() {
	if r.finding != nil {
		return
	}
	r.Targets = make([]explainedTarget, len(r.checked))
	for i, c := range r.checked {
		r.Targets[i] = explainedTarget{
			Target: target.Redact(c.Target), Origin: c.Origin, Action: c.Action,
			Allowed: c.Reason == v1alpha1.ReasonInScope, Reason: c.Reason, Rule: c.Rule,
		}
	}
}

func printTargets(out *bufio.Writer, r *checkResult) error {
	if r.Targets == nil {
		return nil
	}
	defer writeLine(out)
	if len(r.Targets) == 0 {
		writeLine(out, r.explain("no target was judged: "+r.Message))
		return nil
	}
	writeLine(out, r.explain("targets at revision "+r.Revision))
	table := tabwriter.NewWriter(out, 0, 0, 3, ' ', 0)
	_, _ = fmt.Fprintln(table, "  TARGET\tACTION\tREASON\tRULE\tREAD FROM")
	for _, t := range r.Targets {
		_, _ = fmt.Fprintf(table, "  %s\t%s\t%s\t%s\t%s\n",
			text.Line(t.Target), t.Action, t.Reason, text.Line(cmp.Or(t.Rule, "-")), text.Line(t.Origin))
	}
	return table.Flush()
}

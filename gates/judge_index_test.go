package gates_test

import (
	"fmt"
	"reflect"
	"slices"
	"testing"

	"scopegate.io/scopegate/api/v1alpha1"
	"scopegate.io/scopegate/gates"
)

func TestWhichTwinSurvives(t *testing.T) {
	const shown = "impactShown: true"
	for name, c := range map[string]struct {
		specs [3]string
		// want has the original of a, b and c, or a dash.
		want string
	}{
		"the first by name":                   {[3]string{shown, shown, shown}, "-aa"},
		"a rejected one hides no live one":    {[3]string{"", shown, shown}, "--b"},
		"rejected ones are twins too":         {[3]string{"", "", shown}, "-a-"},
		"a false positive hides nothing":      {[3]string{"triage: {state: FalsePositive}", "", ""}, "--b"},
		"a fixed one hides no regression":     {[3]string{"triage: {state: Fixed}", "", ""}, "--b"},
		"an accepted one is no duplicate":     {[3]string{"", "triage: {state: Accepted}", ""}, "--a"},
		"a person picks the original":         {[3]string{"triage: {state: Duplicate, duplicateOf: b}", "", ""}, "b-b"},
		"a named Scope is the default one":    {[3]string{"", "scopeRef: {name: acme}", "scopeRef: {name: absent}"}, "-a-"},
		"another rule has twins of its own":   {[3]string{"source: {tool: t, rule: r}", "source: {tool: t, rule: s}", "source: {tool: t, rule: s}"}, "--b"},
		"a note alone leaves the matter open": {[3]string{"", "triage: {note: seen}", ""}, "-aa"},
	} {
		ns := newNamespace(t, "")
		ns.index = &gates.Index{}
		var findings [3]*v1alpha1.Finding
		for _, i := range []int{1, 2, 0} {
			findings[i] = newFinding(t, `title: CSRF, target: "https://example.com/a", `+c.specs[i])
			findings[i].Name = "abc"[i : i+1]
			ns.index.Put(findings[i], ns)
		}
		got := ""
		for _, f := range findings {
			j, err := gates.Judge(f, ns)
			if err != nil {
				t.Fatal(err)
			}
			got += (j.DuplicateOf + "-")[:1]
		}
		if got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

func TestStagedFindingsGetWhatJudgeGives(t *testing.T) {
	specs := []string{
		"title: CSRF, target: example.com",
		"title: CSRF, target: example.com",
		"title: Self-XSS, target: example.com",
		"title: SQL injection, target: example.com, triage: {severity: Low}",
		"title: SQL injection, target: example.net",
		"title: Self-XSS, target: www.example.com, chain: {impact: takeover, steps: [{findingRef: {name: inside}}]}",
		"title: Self-XSS, target: www.example.com, chain: {impact: takeover, steps: [{findingRef: {name: unreadable}}]}",
	}
	put, staged := newNamespace(t, ""), newNamespace(t, "")
	put.index, staged.index = &gates.Index{}, &gates.Index{}
	findings := make([]*v1alpha1.Finding, len(specs))
	finishers := make([]func() (gates.Judgement, error), len(specs))
	// Backwards, so that each is staged before the twin that it must name.
	for i, spec := range slices.Backward(specs) {
		findings[i] = newFinding(t, spec)
		findings[i].Name = fmt.Sprint("f", i)
		put.index.Put(findings[i], put)
		finishers[i] = staged.index.Stage(findings[i], staged)
	}
	for i, f := range findings {
		want, wantErr := gates.Judge(f, put)
		got, err := finishers[i]()
		if !reflect.DeepEqual(got, want) || fmt.Sprint(err) != fmt.Sprint(wantErr) {
			t.Errorf("%s: got %+v, %v; want %+v, %v", specs[i], got, err, want, wantErr)
		}
	}
	if twin, _ := finishers[1](); twin.DuplicateOf != "f0" || len(twin.Gadget.Suggestions) == 0 {
		t.Errorf("the second Finding has no twin or no partner: %+v", twin)
	}
}

func TestLateArrivalsDisturbNobody(t *testing.T) {
	ns, index := newNamespace(t, ""), &gates.Index{}
	pieces := []*v1alpha1.Finding{newFinding(t, "title: CSRF, target: example.com"), newFinding(t, "title: Self-XSS, target: example.com")}
	var early, late int
	for i := range 1000 {
		f := pieces[i%2]
		f.Name = fmt.Sprintf("f-%04d", i)
		if changed := len(index.Put(f, ns)); i < 200 {
			early += changed
		} else {
			late += changed
		}
	}
	if early == 0 || late != 0 {
		t.Errorf("the first Findings changed %d groups and the later ones %d; want some and none", early, late)
	}
}

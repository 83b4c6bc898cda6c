package workload_test

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"scopegate.io/scopegate/api/v1alpha1"
	"scopegate.io/scopegate/gates/workload"
)

// expectation is what a case wants. Only Reason is required.
type expectation struct {
	Reason v1alpha1.Reason `json:"reason"`
	// Targets and Actions are all that were judged, in any order.
	Targets []string          `json:"targets"`
	Actions []v1alpha1.Action `json:"actions"`
	// Message and Warning are parts of those texts.
	Message string `json:"message"`
	Warning string `json:"warning"`
}

func (want expectation) check(t *testing.T, got workload.Result) {
	t.Helper()
	if got.Reason != want.Reason || !strings.Contains(got.Message, want.Message) {
		t.Errorf("got %s (%s), want %s with %q", got.Reason, got.Message, want.Reason, want.Message)
	}
	if !strings.Contains(strings.Join(got.Warnings, "\n"), want.Warning) {
		t.Errorf("warnings %q lack %q", got.Warnings, want.Warning)
	}
	var targets []string
	var actions []v1alpha1.Action
	for _, checked := range got.Targets {
		targets, actions = append(targets, checked.Target), append(actions, checked.Action)
	}
	if want.Targets != nil && !slices.Equal(distinct(targets), distinct(want.Targets)) {
		t.Errorf("targets are %q, want %q", distinct(targets), want.Targets)
	}
	if want.Actions != nil && !slices.Equal(distinct(actions), distinct(want.Actions)) {
		t.Errorf("actions are %q, want %q", distinct(actions), want.Actions)
	}
}

func distinct[T cmp.Ordered](list []T) []T { return slices.Compact(slices.Sorted(slices.Values(list))) }

type commandCase struct {
	command
	expectation

	Name string `json:"name"`
	// Line is args, split on spaces. Script is run by sh -c.
	Line   string `json:"line"`
	Script string `json:"script"`
	// Scope replaces acme's spec.
	Scope *v1alpha1.ScopeSpec `json:"scope"`
}

func readFile(t *testing.T, name string) string {
	t.Helper()
	content, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

// Each file is a list of cases. One with no image takes that of the case before it.
func TestCommands(t *testing.T) {
	files, err := filepath.Glob("testdata/commands/*.yaml")
	if err != nil || len(files) == 0 {
		t.Fatalf("no cases: %v", err)
	}
	for _, file := range files {
		t.Run(strings.TrimSuffix(filepath.Base(file), ".yaml"), func(t *testing.T) {
			image := ""
			for _, c := range decode[[]commandCase](t, readFile(t, file)) {
				image = cmp.Or(c.Image, image)
				c.Image, c.Args = image, append(c.Args, strings.Fields(c.Line)...)
				if c.Script != "" {
					c.Command = []string{"sh", "-c", c.Script}
				}
				t.Run(cmp.Or(c.Name, c.Line, c.Script, strings.Join(c.Args, " ")), func(t *testing.T) {
					n := newNamespace(t)
					if c.Scope != nil {
						n.scopes[0] = compile(t, "acme", *c.Scope)
					}
					c.check(t, workload.Judge(workload.FromJob(n.job(c.command)), n, now))
				})
			}
		})
	}
}

func TestWorkloadCases(t *testing.T) {
	var file struct {
		Cases []struct {
			command

			Name, Expect, Why string
		}
	}
	if err := json.Unmarshal([]byte(readFile(t, "testdata/workloads.json")), &file); err != nil || len(file.Cases) == 0 {
		t.Fatalf("no cases: %v", err)
	}
	for _, c := range file.Cases {
		t.Run(c.Name, func(t *testing.T) {
			n := newNamespace(t)
			got := workload.Judge(workload.FromJob(n.job(c.command)), n, now)
			if got.Admitted() != (c.Expect == "admit") || strings.Contains(got.Message, "no ScannerProfile matches") {
				t.Errorf("got %q, want to %s: %s", got.Message, c.Expect, c.Why)
			}
		})
	}
}

func TestAConditionalFlagExcusesOnlyWithAKnownValue(t *testing.T) {
	profile := decode[v1alpha1.ScannerProfile](t, `
spec:
  images: [webcheck]
  trust: Read
  tools:
    - programs: [webcheck]
      syntax: GNU
      reach: Site
      action: Active
      arguments: Target
      flags:
        - {names: [--deep], action: Active}
        - {names: [--mode], when: ^passive$, action: Passive}
        - {names: [--show], when: ^help$, role: NoScan}`)
	for line, want := range map[string]expectation{
		"--mode=passive www.example.com":        {Reason: v1alpha1.ReasonInScope, Actions: []v1alpha1.Action{v1alpha1.ActionPassive}},
		"--mode=$(S) www.example.com":           {Reason: v1alpha1.ReasonInScope, Actions: []v1alpha1.Action{v1alpha1.ActionActive}},
		"--deep --mode=passive www.example.com": {Reason: v1alpha1.ReasonInScope, Actions: []v1alpha1.Action{v1alpha1.ActionPassive, v1alpha1.ActionActive}},
		"--show=help":                           {Reason: v1alpha1.ReasonInScope},
		"--show=$(S)":                           {Reason: v1alpha1.ReasonTargetsUnknown, Message: "names no target"},
	} {
		t.Run(line, func(t *testing.T) {
			n := newNamespace(t)
			n.profiles = append(n.profiles, profile)
			job := n.job(command{Image: "webcheck", Command: strings.Fields("webcheck " + line), Secrets: []string{"S"}})
			want.check(t, workload.Judge(workload.FromJob(job), n, now))
		})
	}
}

package bench

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"scopegate.io/scopegate/api/v1alpha1"
	"scopegate.io/scopegate/gates/scope"
)

const (
	matchRules = 10_000
	matchLines = 1_000_000
	// matchesPerCall keeps the clock that ends a turn out of the figure.
	matchesPerCall = 1000
)

// mixedScope has names, subtrees, patterns, networks and denies in equal parts.
func mixedScope(rules int) *v1alpha1.Scope {
	var object v1alpha1.Scope
	for i := range rules / 5 {
		object.Spec.InScope = append(object.Spec.InScope,
			v1alpha1.Rule{Host: fmt.Sprintf("site%d.test", i)}, v1alpha1.Rule{Host: fmt.Sprintf("*.site%d.test", i)},
			v1alpha1.Rule{Host: fmt.Sprintf("api%d-*.example.com", i)}, v1alpha1.Rule{CIDR: fmt.Sprintf("10.%d.%d.0/24", i/256, i%256)})
		object.Spec.OutOfScope = append(object.Spec.OutOfScope, v1alpha1.Rule{Host: fmt.Sprintf("pay.site%d.test", i)})
	}
	return &object
}

// oneHostScope has rules that differ only in their paths, half of them denies.
func oneHostScope(rules int, folder string) *v1alpha1.Scope {
	var object v1alpha1.Scope
	for i := range rules / 2 {
		path := fmt.Sprintf("/%s/%d", folder, i)
		object.Spec.InScope = append(object.Spec.InScope, v1alpha1.Rule{Host: "site.test", Paths: []string{path}})
		object.Spec.OutOfScope = append(object.Spec.OutOfScope, v1alpha1.Rule{Host: "site.test", Paths: []string{path + "/admin"}})
	}
	return &object
}

// BenchmarkMatchOne compares one match among 10,000 rules with one among 10.
func BenchmarkMatchOne(b *testing.B) {
	byPath := func(rules int) *v1alpha1.Scope { return oneHostScope(rules, "app") }
	for _, c := range []struct {
		name, target string
		rules        func(int) *v1alpha1.Scope
	}{
		{"Host", "www.site1.test", mixedScope},
		{"Address", "10.0.1.7", mixedScope},
		{"URL", "https://www.site1.test/a", mixedScope},
		{"Path", "https://site.test/app/1/page", byPath},
	} {
		b.Run(c.name, func(b *testing.B) {
			now := time.Now()
			among := func(rules int) contender {
				compiled := scope.Compile(c.rules(rules))
				return contender{fmt.Sprintf("%d-rules", rules), []func() error{func() error {
					for range matchesPerCall {
						if answer := compiled.Match(c.target, v1alpha1.ActionActive, now); !answer.Allowed() {
							return errors.New(answer.Message())
						}
					}
					return nil
				}}}
			}
			large := among(matchRules)
			compare(b, "matches/µs", matchesPerCall/1e6, []contender{large, among(10)})
			b.ReportMetric(testing.AllocsPerRun(10, func() { _ = large.workers[0]() })/matchesPerCall, "allocs/match")
		})
	}
}

// BenchmarkMatchRules times the work on a whole Scope of 10,000 rules, beside decoding it from JSON.
func BenchmarkMatchRules(b *testing.B) {
	object := mixedScope(matchRules)
	encoded, err := json.Marshal(object)
	if err != nil {
		b.Fatal(err)
	}
	decode := contender{"decode", []func() error{func() error { return json.Unmarshal(encoded, new(v1alpha1.Scope)) }}}
	b.Run("Compile", func(b *testing.B) {
		compile := func() error { return scope.Compile(object).Errors().ToAggregate() }
		compare(b, "runs/s", 1, []contender{{"compile", []func() error{compile}}, decode})
	})
	b.Run("Diff", func(b *testing.B) {
		before, after := scope.Compile(oneHostScope(matchRules, "old")), scope.Compile(oneHostScope(matchRules, "new"))
		diff := func() error {
			if d := scope.Compare([]*scope.Scope{before}, []*scope.Scope{after})[0]; len(d.Gains) != matchRules/2 {
				return fmt.Errorf("%d gains", len(d.Gains))
			}
			return nil
		}
		compare(b, "runs/s", 1, []contender{{"diff", []func() error{diff}}, decode})
	})
}

// BenchmarkMatchLines compares `scopegate match` with `grep -F -f` on a million names, half of them listed.
func BenchmarkMatchLines(b *testing.B) {
	var rules, names, lines strings.Builder
	for i := range matchRules {
		fmt.Fprintf(&rules, "  - host: www.site%d.example.com\n", 2*i)
		fmt.Fprintf(&names, "www.site%d.example.com\n", 2*i)
	}
	for i := range matchLines {
		// The prime scatters the names, so that neither program gains by their order.
		fmt.Fprintf(&lines, "www.site%d.example.com\n", i*7919%(2*matchRules))
	}
	manifest := writeFile(b, "scope.yaml", "apiVersion: scopegate.io/v1alpha1\nkind: Scope\nmetadata: {name: acme}\nspec:\n  inScope:\n"+rules.String())
	input, folder := writeFile(b, "lines.txt", lines.String()), b.TempDir()
	filter := func(name string, command ...string) contender {
		return contender{name, []func() error{func() error {
			_, err := runToFile(b, input, filepath.Join(folder, name), nil, command...)
			return err
		}}}
	}
	compare(b, "Mlines/s", matchLines/1e6, []contender{
		filter("scopegate", scopegateBinary, "match", "-f", manifest),
		filter("quiet", scopegateBinary, "match", "-q", "-f", manifest),
		filter("grep", "grep", "-F", "-f", writeFile(b, "names.txt", names.String())),
	})
	ours, _ := os.ReadFile(filepath.Join(folder, "scopegate"))
	theirs, _ := os.ReadFile(filepath.Join(folder, "grep"))
	if len(ours) == 0 || !bytes.Equal(ours, theirs) {
		b.Fatalf("scopegate printed %d bytes and grep %d, and they must be the same", len(ours), len(theirs))
	}
}

var scopegateBinary = programPath("scopegate")

// runToFile runs a command from one file into another. Status 1, for a refusal, is no failure.
// watch, if there is one, is called once the command has started.
func runToFile(b *testing.B, input, output string, watch func(pid int), command ...string) (*os.ProcessState, error) {
	stdin, inErr := os.Open(input)
	stdout, outErr := os.Create(output)
	stderr, notesErr := os.Create(output + ".notes")
	if err := errors.Join(inErr, outErr, notesErr); err != nil {
		return nil, err
	}
	defer stdin.Close()
	defer stdout.Close()
	defer stderr.Close()
	cmd := exec.CommandContext(b.Context(), command[0], command[1:]...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr, cmd.Env = stdin, stdout, stderr, []string{"LC_ALL=C"}
	if err := cmd.Start(); err != nil {
		return nil, fmt.Errorf("%w; `make bench` builds what the benchmarks need", err)
	}
	if watch != nil {
		watch(cmd.Process.Pid)
	}
	if err := cmd.Wait(); err != nil && cmd.ProcessState.ExitCode() != 1 {
		notes, _ := os.ReadFile(stderr.Name())
		return nil, fmt.Errorf("%s: %w: %.500s", command[0], err, notes)
	}
	return cmd.ProcessState, nil
}

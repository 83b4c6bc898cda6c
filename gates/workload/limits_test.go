package workload_test

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"scopegate.io/scopegate/gates/workload"
)

// Each of these is small to write and would take minutes or gigabytes to read in full.
func TestCostlyCommandsAreRefusedAtALimit(t *testing.T) {
	list := map[string]string{"/l/h": strings.Repeat("#", 1<<20)}
	copies := map[string]string{"A": strings.Repeat("x", 1<<20), "Z": "$(A)"}
	for i := range 5000 {
		copies[fmt.Sprint("B", i)] = "$(A)"
	}
	for name, c := range map[string]struct {
		command

		want string
	}{
		"flags":     {command{Command: []string{"nmap"}, Args: slices.Repeat([]string{"-v", "--exclude=a"}, 50_000)}, "steps"},
		"rereads":   {command{Command: []string{"nmap"}, Args: slices.Repeat([]string{"-iL", "/l/h"}, 1000), Files: list}, "steps"},
		"patterns":  {command{Command: []string{"nmap"}, Args: slices.Repeat([]string{"10.*.*.1"}, 1000)}, "nmap argument"},
		"globs":     {command{Command: []string{"curl"}, Args: slices.Repeat([]string{"https://h[1-999].example.com/"}, 2000)}, "steps"},
		"redirects": {command{Command: []string{"sh", "-c", "for i in $(seq 9000); do : < /l/h; done"}, Files: list}, "steps"},
		"matching":  {command{Command: []string{"grep", "-E", "(a?){200}b", "/l/h"}, Files: list}, "steps"},
		"plans":     {command{Command: []string{"zap.sh", "-cmd", "-autorun", "/l/h"}, Files: list}, "steps"},
		"copies":    {command{Command: []string{"nmap", "$(Z)"}, Env: copies}, "not known until run time"},
	} {
		t.Run(name, func(t *testing.T) {
			n := newNamespace(t)
			c.Image = "registry.example.net/tools/kit"
			got := workload.Judge(workload.FromJob(n.job(c.command)), n, now)
			if got.Admitted() || !strings.Contains(got.Message, c.want) || len(got.Targets) > 100 {
				t.Errorf("%d targets, %.300s; want %q", len(got.Targets), got.Message, c.want)
			}
		})
	}
}

// The table's cases, with a slip of the hand in each, still get an answer that says why.
func TestMistypedCommandsGetAnAnswer(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	slips := []string{"", " ", `""`, "$S", `"$S"`, "$(S)", "-", "--", "=", ",", ":", "/", "*", "[", "{", "@", "#", `\`, "\n", "é"}
	mistype := func(text string) string {
		from := random.IntN(len(text) + 1)
		to := min(from+random.IntN(2)*random.IntN(20), len(text))
		return text[:from] + slips[random.IntN(len(slips))] + text[to:]
	}
	files, err := filepath.Glob("testdata/commands/*.yaml")
	if err != nil || len(files) == 0 {
		t.Fatalf("no cases: %v", err)
	}
	n, image := newNamespace(t), ""
	for _, file := range files {
		for _, c := range decode[[]commandCase](t, readFile(t, file)) {
			image = cmp.Or(c.Image, image)
			c.Image, c.Secrets = image, []string{"S"}
			if c.Script != "" {
				c.Command = []string{"sh", "-c", mistype(c.Script)}
			} else {
				c.Args = slices.Concat(c.Args, strings.Split(mistype(c.Line), " "))
			}
			if got := workload.Judge(workload.FromJob(n.job(c.command)), n, now); got.Reason == "" || got.Message == "" {
				t.Errorf("%q %q: no answer", c.Command, c.Args)
			}
		}
	}
}

package docs

import (
	"fmt"
	"io"
	"os/exec"
	"strings"
	"testing"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"scopegate.io/scopegate/internal/cli"
)

// call is one use of a program in an sh block.
type call struct {
	place string
	args  []string
}

// callsOf runs nothing, so it also covers commands that need the reader's files, a registry or a target.
func callsOf(t *testing.T, program string) []call {
	t.Helper()
	placeholders := &expand.Config{
		Env:       expand.ListEnviron("REGISTRY=registry.example.com"),
		CmdSubst:  func(io.Writer, *syntax.CmdSubst) error { return nil },
		ProcSubst: func(*syntax.ProcSubst) (string, error) { return "/dev/null", nil },
	}
	var calls []call
	for _, p := range allPages(t) {
		for _, b := range p.blocks {
			if b.info != "sh" {
				continue
			}
			place := fmt.Sprintf("%s:%d", p.name, b.line)
			script, err := syntax.NewParser().Parse(strings.NewReader(b.text), place)
			must(t, err)
			syntax.Walk(script, func(node syntax.Node) bool {
				if command, ok := node.(*syntax.CallExpr); ok && len(command.Args) > 0 && command.Args[0].Lit() == program {
					args, err := expand.Fields(placeholders, command.Args[1:]...)
					must(t, err)
					calls = append(calls, call{place, args})
				}
				return true
			})
		}
	}
	if len(calls) == 0 {
		t.Fatalf("no page calls %s", program)
	}
	return calls
}

func TestScopegateTakesEveryCommandLineShown(t *testing.T) {
	for _, c := range callsOf(t, "scopegate") {
		if err := parse(c.args); err != nil {
			t.Errorf("%s: scopegate %s: %v", c.place, strings.Join(c.args, " "), err)
		}
	}
}

func parse(args []string) error {
	tree := cli.Command()
	tree.InitDefaultCompletionCmd()
	command, flags, err := tree.Find(args)
	if err != nil {
		return err
	}
	if command.HasSubCommands() {
		return fmt.Errorf("%s has no such command", command.CommandPath())
	}
	if err := command.ParseFlags(flags); err != nil {
		return err
	}
	return command.ValidateArgs(command.Flags().Args())
}

func TestTheChartTakesEveryValueShown(t *testing.T) {
	if _, err := exec.LookPath("helm"); err != nil {
		t.Skip("helm is not on PATH")
	}
	for _, c := range callsOf(t, "helm") {
		var values []string
		for i, arg := range c.args {
			if i > 0 && c.args[i-1] == "--set" {
				values = append(values, "--set", arg)
			}
		}
		if values == nil {
			continue
		}
		helm := exec.CommandContext(t.Context(), "helm", append([]string{"template", root + "/charts/scopegate"}, values...)...)
		if output, err := helm.CombinedOutput(); err != nil {
			t.Errorf("%s: %v\n%s", c.place, err, output)
		}
	}
}

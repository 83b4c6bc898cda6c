package cli

import (
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"scopegate.io/scopegate/api/v1alpha1"
	"scopegate.io/scopegate/gates/scope"
	"scopegate.io/scopegate/internal/input"
)

type matchCommand struct {
	source   source
	scope    string
	revision string
	action   v1alpha1.Action
	output   outputFormat
	quiet    bool
}

func newMatchCommand() *cobra.Command {
	match := &matchCommand{action: v1alpha1.ActionActive, output: outputText}
	cmd := &cobra.Command{
		Use:   "match [-f scope.yaml] [TARGET...]",
		Short: "Filter targets by a Scope",
		Long: `Print the targets that a Scope allows, in order. Refusals and a count go to stderr.
With no arguments, targets are read from stdin, one a line.`,
		Example: `  scopegate match -f scope.yaml www.example.com 192.0.2.0/28
  scopegate match -f scope.yaml --action Discovery < hosts.txt > allowed.txt
  scopegate match -n scans -o json https://www.example.com/admin
  scopegate match -n scans --revision 3 www.example.com`,
		RunE: match.run,
	}
	match.source.addFlags(cmd)
	cmd.Flags().StringVar(&match.scope, "scope", "", "the Scope to use, where there are several and none is the default")
	cmd.Flags().StringVar(&match.revision, "revision", "", "answer from one of the cluster's ScopeRevisions, by number or digest; it has no window")
	cmd.Flags().BoolVarP(&match.quiet, "quiet", "q", false, "print no refusals and no count on stderr")
	addChoiceFlag(cmd, &match.action, "action", "", "the class of testing", v1alpha1.Actions()...)
	addChoiceFlag(cmd, &match.output, "output", "o", "the format", outputText, outputJSON)
	return cmd
}

func (m *matchCommand) run(cmd *cobra.Command, targets []string) error {
	fromStdin := len(targets) == 0 || slices.Equal(targets, []string{input.Stdin})
	if fromStdin && slices.Contains(m.source.paths, input.Stdin) {
		return errors.New("stdin cannot hold both the Scope and the targets; pass the targets as arguments")
	}
	selected, err := m.readScope(cmd)
	if err != nil {
		return err
	}
	filter := newTargetFilter(selected, m, cmd.OutOrStdout(), cmd.ErrOrStderr())
	if fromStdin {
		err = filter.stream(input.Decode(cmd.InOrStdin()))
	} else {
		err = filter.batch(slices.Values(targets))
	}
	if err != nil {
		return err
	}
	return filter.finish()
}

func (m *matchCommand) readScope(cmd *cobra.Command) (*scope.Scope, error) {
	if cmd.Flags().Changed("revision") {
		return m.recordedScope(cmd)
	}
	set, err := m.source.read(cmd, scopeKinds)
	if err != nil {
		return nil, err
	}
	return m.wanted().pick(set)
}

func (m *matchCommand) wanted() wantedScope {
	return wantedScope{name: m.scope, namespace: *m.source.kubectl.Namespace, paths: m.source.paths}
}

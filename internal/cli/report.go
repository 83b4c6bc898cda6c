package cli

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"scopegate.io/scopegate/api/v1alpha1"
	"scopegate.io/scopegate/gates/text"
	"scopegate.io/scopegate/internal/manifest"
	"scopegate.io/scopegate/internal/report"
)

var reportWriters = map[outputFormat]func(*report.Findings, io.Writer) error{
	outputMarkdown:             (*report.Findings).WriteMarkdown,
	outputHTML:                 (*report.Findings).WriteHTML,
	outputJSON:                 (*report.Findings).WriteJSON,
	outputSARIF:                (*report.Findings).WriteSARIF,
	outputVulnFindings:         (*report.Findings).WriteVulnFindings,
	outputVulnFindingsMarkdown: (*report.Findings).WriteVulnFindingsMarkdown,
}

type reportCommand struct {
	source source
	output outputFormat
	scope  string
}

func newReportCommand() *cobra.Command {
	r := &reportCommand{output: outputMarkdown}
	cmd := &cobra.Command{
		Use:   "report [-f PATH...]",
		Short: "Report which Findings survive, and why the rest do not",
		Long: `Judge Findings and print the survivors, what is one fact short, the kill list and the chains.

Kills are part of a report, so the exit status is 0 with or without them.`,
		Example: `  scopegate report -f scope.yaml findings/ > report.md
  scopegate report -n scans -o html > report.html
  scopegate report -f scope.yaml review.yaml -o vuln-findings > VULN-FINDINGS.json`,
		RunE: r.run,
	}
	r.source.addFlags(cmd)
	r.source.addAllNamespacesFlag(cmd)
	cmd.Flags().StringVar(&r.scope, "scope", "", "report only the Findings of the Scope with this name")
	addChoiceFlag(cmd, &r.output, "output", "o", "the format",
		outputMarkdown, outputHTML, outputJSON, outputSARIF, outputVulnFindings, outputVulnFindingsMarkdown)
	return cmd
}

func (r *reportCommand) run(cmd *cobra.Command, morePaths []string) error {
	if err := r.source.addPaths(morePaths); err != nil {
		return err
	}
	set, err := r.source.read(cmd, slices.Concat(scopeKinds, findingKinds))
	if err != nil {
		return err
	}
	if r.scope != "" && !slices.ContainsFunc(set.Objects, func(o *manifest.Object) bool { return o.Kind == "Scope" && o.Name() == r.scope }) {
		return fmt.Errorf("--scope: there is no Scope %q", r.scope)
	}
	judged, failedLookUp := r.judge(cmd.Context(), set)
	if err := context.Cause(cmd.Context()); err != nil {
		return err
	}

	out := bufio.NewWriterSize(cmd.OutOrStdout(), outputBuffer)
	if err := reportWriters[r.output](report.NewFindings(judged), out); err != nil {
		return err
	}
	if err := out.Flush(); err != nil {
		return err
	}
	printWarnings(cmd, set.Warnings())
	if i := slices.IndexFunc(judged, func(j report.Judged) bool { return j.Judgement.Blocked() }); i >= 0 {
		cmd.PrintErrln("warning: Findings that could not be judged count as KILL:", text.Line(judged[i].Judgement.Message))
	}
	if err := joinProblems(set.Problems()); err != nil {
		return err
	}
	return failedLookUp
}

// judge also returns the first look-up that failed. The Finding that needed it is among the kills.
func (r *reportCommand) judge(ctx context.Context, set *manifest.Set) (judged []report.Judged, failedLookUp error) {
	for _, object := range set.Objects {
		finding, isFinding := object.Resource.(*v1alpha1.Finding)
		if !isFinding || len(object.Problems) > 0 || ctx.Err() != nil {
			continue
		}
		judgement, err := set.Judge(finding)
		if r.scope != "" && judgement.Scope != r.scope {
			continue
		}
		if err != nil && failedLookUp == nil {
			failedLookUp = fmt.Errorf("judging Finding %s: %w", object.Name(), err)
		}
		judged = append(judged, report.Judged{Finding: finding, Judgement: judgement, Namespace: set.Namespace(finding.Namespace)})
	}
	return judged, failedLookUp
}

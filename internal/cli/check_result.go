package cli

import (
	"context"
	"runtime"
	"slices"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/util/workqueue"

	"scopegate.io/scopegate/api/v1alpha1"
	"scopegate.io/scopegate/gates"
	"scopegate.io/scopegate/gates/workload"
	"scopegate.io/scopegate/internal/manifest"
)

// checkResult is the decision on one object, and an item of check -o json.
type checkResult struct {
	Kind      string            `json:"kind"`
	Namespace string            `json:"namespace"`
	Name      string            `json:"name"`
	Decision  v1alpha1.Decision `json:"decision"`
	Reason    v1alpha1.Reason   `json:"reason"`
	Message   string            `json:"message"`
	Revision  string            `json:"revision"`
	Class     v1alpha1.Class    `json:"class"`
	// Verdict is null for a workload.
	Verdict     *v1alpha1.Verdict `json:"verdict"`
	DuplicateOf string            `json:"duplicateOf,omitempty"`
	Warnings    []string          `json:"warnings,omitempty"`
	// Targets is nil without --explain, and for a Finding.
	Targets []explainedTarget `json:"targets,omitzero"`

	checked  []workload.Checked
	position manifest.Position
	// finding and judgement are nil for a workload.
	finding   *v1alpha1.Finding
	judgement *gates.Judgement
}

// judgeAll judges the Findings and workloads among some of a Set's objects, in order. One that the
// API server would not store gets no decision: it is among the Set's problems.
func judgeAll(ctx context.Context, objects []*manifest.Object, set *manifest.Set, now time.Time) ([]*checkResult, error) {
	results := make([]*checkResult, len(objects))
	workqueue.ParallelizeUntil(ctx, runtime.GOMAXPROCS(0), len(results), func(i int) {
		results[i] = judgeObject(objects[i], set, now)
	})
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	return slices.DeleteFunc(results, func(result *checkResult) bool { return result == nil }), nil
}

// judgeObject is nil for an object that gets no decision.
func judgeObject(object *manifest.Object, set *manifest.Set, now time.Time) *checkResult {
	if len(object.Problems) > 0 {
		return nil
	}
	namespace := set.Namespace(object.Resource.GetNamespace())
	var result *checkResult
	switch resource := object.Resource.(type) {
	case *v1alpha1.Finding:
		result = judgeFinding(resource, set)
	case *batchv1.Job:
		result = workloadResult(workload.Judge(workload.FromJob(resource), namespace, now))
	case *batchv1.CronJob:
		result = workloadResult(workload.Judge(workload.FromCronJob(resource), namespace, now))
	case *corev1.Pod:
		result = workloadResult(workload.JudgePod(resource, namespace, now))
	default:
		return nil
	}
	result.Kind, result.Namespace, result.Name = object.Kind, object.Resource.GetNamespace(), object.Name()
	result.position = object.Position("")
	return result
}

func judgeFinding(finding *v1alpha1.Finding, set *manifest.Set) *checkResult {
	judgement, err := set.Judge(finding)
	var warnings []string
	// A refusal explains its own failed look-up. What is left is evidence or a step that could not be read.
	if err != nil && !judgement.Blocked() {
		warnings = []string{err.Error()}
	}
	return &checkResult{
		Verdict:     &judgement.Verdict,
		DuplicateOf: judgement.DuplicateOf,
		Warnings:    warnings,
		Decision:    judgement.Decision,
		Reason:      judgement.Reason,
		Message:     judgement.Message,
		Revision:    judgement.Revision,
		Class:       judgement.Class,
		finding:     finding,
		judgement:   &judgement,
	}
}

func workloadResult(judged workload.Result) *checkResult {
	result := &checkResult{
		Decision: v1alpha1.DecisionReject,
		Reason:   judged.Reason,
		Message:  judged.Message,
		Revision: judged.Revision,
		Warnings: judged.Warnings,
		checked:  judged.Targets,
	}
	if judged.Admitted() {
		result.Decision = v1alpha1.DecisionPass
	}
	return result
}

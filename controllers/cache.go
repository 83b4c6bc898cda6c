package controllers

import (
	"context"
	"time"
	"unique"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	toolscache "k8s.io/client-go/tools/cache"

	"scopegate.io/scopegate/api/v1alpha1"
)

// trimForCache drops what is large and never read from an informer.
func trimForCache(object any) (any, error) {
	if metadata, ok := object.(metav1.Object); ok && metadata.GetManagedFields() != nil {
		metadata.SetManagedFields(nil)
	}
	if finding, ok := object.(*v1alpha1.Finding); ok {
		trimFinding(finding)
	}
	if revision, ok := object.(*v1alpha1.ScopeRevision); ok {
		revision.Spec.InScope, revision.Spec.OutOfScope, revision.Spec.Changes = nil, nil, nil
	}
	if source, ok := object.(*v1alpha1.ScopeSource); ok {
		source.Status = v1alpha1.ScopeSourceStatus{}
	}
	return object, nil
}

// newInformer lists Findings a page at a time, and trims each page as it comes. Asked for
// resourceVersion 0, an API server sends all at once, and that would be our peak of memory.
func newInformer(source toolscache.ListerWatcher, kind runtime.Object, resync time.Duration, indexers toolscache.Indexers) toolscache.SharedIndexInformer {
	if _, isFinding := kind.(*v1alpha1.Finding); !isFinding {
		return toolscache.NewSharedIndexInformer(source, kind, resync, indexers)
	}
	findings := toolscache.ToListerWatcherWithContext(source)
	return toolscache.NewSharedIndexInformer(&toolscache.ListWatch{
		WatchFuncWithContext: findings.WatchWithContext,
		ListWithContextFunc: func(ctx context.Context, options metav1.ListOptions) (runtime.Object, error) {
			if options.ResourceVersion == "0" {
				options.ResourceVersion = ""
			}
			page, err := findings.ListWithContext(ctx, options)
			if list, ok := page.(*v1alpha1.FindingList); ok && err == nil {
				for i := range list.Items {
					trimFinding(&list.Items[i])
				}
			}
			return page, err
		},
	}, kind, resync, indexers)
}

// trimFinding also has Findings share the texts that most of their statuses repeat.
func trimFinding(finding *v1alpha1.Finding) {
	finding.ManagedFields = nil
	for i := range finding.Status.Conditions {
		condition := &finding.Status.Conditions[i]
		share(&condition.Type)
		share(&condition.Reason)
	}
	if verdict := finding.Status.Verdict; verdict != nil {
		share(&verdict.Message)
		for i := range verdict.Answers {
			share(&verdict.Answers[i].Check)
			share(&verdict.Answers[i].Message)
		}
	}
}

func share[T ~string](text *T) { *text = unique.Make(*text).Value() }

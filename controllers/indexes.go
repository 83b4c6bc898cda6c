package controllers

import (
	"context"
	"errors"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"scopegate.io/scopegate/api/v1alpha1"
	"scopegate.io/scopegate/gates/chain"
	"scopegate.io/scopegate/gates/duplicate"
)

// The informers' indexes.
const (
	findingsByScope    = "scope"
	findingsByStep     = "step"
	findingsByOriginal = "original"
	findingsByGadget   = "gadget"
	findingsByRevision = "revision"
	scopesByPolicy     = "policy"
	revisionsByOwner   = "owner"
	revisionsByDigest  = "digest"
)

// defaultScope is the findingsByScope key of Findings that name none. No object can have this name.
const defaultScope = "(default)"

func addIndexes(ctx context.Context, indexer client.FieldIndexer) error {
	return errors.Join(
		addIndex(ctx, indexer, &v1alpha1.Finding{}, findingsByScope, func(finding *v1alpha1.Finding) []string {
			if finding.Spec.ScopeRef == nil {
				return []string{defaultScope}
			}
			return []string{finding.Spec.ScopeRef.Name}
		}),
		addIndex(ctx, indexer, &v1alpha1.Finding{}, findingsByStep, stepNames),
		addIndex(ctx, indexer, &v1alpha1.Finding{}, findingsByOriginal, func(finding *v1alpha1.Finding) []string {
			if original, _ := duplicate.Stated(finding.Spec.Triage); original != "" {
				return []string{original}
			}
			return nil
		}),
		addIndex(ctx, indexer, &v1alpha1.Finding{}, findingsByGadget, func(finding *v1alpha1.Finding) []string {
			// Only a name that was cut does not tell its Finding's.
			if name := chain.GadgetName(finding.Name); name != chain.GadgetPrefix+finding.Name {
				return []string{name}
			}
			return nil
		}),
		addIndex(ctx, indexer, &v1alpha1.Finding{}, findingsByRevision, citedRevisions),
		addIndex(ctx, indexer, &v1alpha1.Scope{}, scopesByPolicy, func(scope *v1alpha1.Scope) []string {
			if scope.Spec.ExclusionPolicyRef == nil {
				return nil
			}
			return []string{scope.Spec.ExclusionPolicyRef.Name}
		}),
		addIndex(ctx, indexer, &v1alpha1.ScopeRevision{}, revisionsByOwner, func(revision *v1alpha1.ScopeRevision) []string {
			if owner := metav1.GetControllerOfNoCopy(revision); owner != nil {
				return []string{string(owner.UID)}
			}
			return nil
		}),
		addIndex(ctx, indexer, &v1alpha1.ScopeRevision{}, revisionsByDigest, func(revision *v1alpha1.ScopeRevision) []string {
			return []string{revision.Spec.Revision}
		}),
	)
}

func addIndex[T client.Object](ctx context.Context, indexer client.FieldIndexer, kind T, name string, keys func(T) []string) error {
	return indexer.IndexField(ctx, kind, name, func(object client.Object) []string {
		if typed, ok := object.(T); ok {
			return keys(typed)
		}
		return nil
	})
}

// indexed selects the cached objects under one key of an index. They must not be changed.
func indexed(namespace, index, key string) []client.ListOption {
	return []client.ListOption{client.InNamespace(namespace), client.MatchingFields{index: key}, client.UnsafeDisableDeepCopy}
}

func stepNames(finding *v1alpha1.Finding) []string {
	stated := finding.Spec.Effective().Chain
	if stated == nil {
		return nil
	}
	var names []string
	for _, step := range stated.Steps {
		if step.FindingRef != nil {
			names = append(names, step.FindingRef.Name)
		}
	}
	return names
}

func citedRevisions(finding *v1alpha1.Finding) []string {
	var digests []string
	if finding.Status.Revision != "" {
		digests = append(digests, finding.Status.Revision)
	}
	if last := finding.Status.LastInScope; last != nil && last.Revision != finding.Status.Revision {
		digests = append(digests, last.Revision)
	}
	return digests
}

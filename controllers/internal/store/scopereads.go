package store

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"scopegate.io/scopegate/api/v1alpha1"
	"scopegate.io/scopegate/gates/scope"
)

// getScopeVersion has the API server decode the whole Scope from etcd. It returns nil for one that does not exist.
func (s *Store) getScopeVersion(ctx context.Context, key types.NamespacedName) (*metav1.PartialObjectMetadata, error) {
	var metadata metav1.PartialObjectMetadata
	metadata.SetGroupVersionKind(v1alpha1.GroupVersion.WithKind("Scope"))
	if found, err := Find(ctx, s.apiServer, key, &metadata); !found {
		return nil, err
	}
	return &metadata, nil
}

// listScopeVersion gives the same answer. On a recent etcd it comes from the API server's watch cache, once
// that has caught up: at no cost for the Scope's size, but up to 100 ms later while the cluster is written to.
func (s *Store) listScopeVersion(ctx context.Context, key types.NamespacedName) (*metav1.PartialObjectMetadata, error) {
	listed, err := s.listScopeMetadata(ctx, client.InNamespace(key.Namespace), client.MatchingFields{metav1.ObjectNameField: key.Name})
	if err != nil || len(listed) == 0 {
		return nil, err
	}
	return &listed[0], nil
}

func (s *Store) readScopeVersions(ctx context.Context, namespace string) ([]metav1.PartialObjectMetadata, error) {
	return s.listScopeMetadata(ctx, client.InNamespace(namespace))
}

// listScopeMetadata names no resource version, which is what makes a list consistent.
func (s *Store) listScopeMetadata(ctx context.Context, options ...client.ListOption) ([]metav1.PartialObjectMetadata, error) {
	var list metav1.PartialObjectMetadataList
	list.SetGroupVersionKind(v1alpha1.GroupVersion.WithKind("ScopeList"))
	err := s.apiServer.List(ctx, &list, options...)
	return list.Items, err
}

// readWholeScope returns nil for a Scope that does not exist.
func (s *Store) readWholeScope(ctx context.Context, key types.NamespacedName) (*scope.Scope, error) {
	var stored v1alpha1.Scope
	if found, err := Find(ctx, s.apiServer, key, &stored); !found {
		return nil, err
	}
	return s.Scope(&stored), nil
}

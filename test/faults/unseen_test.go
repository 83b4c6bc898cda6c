package faults

import (
	"errors"
	"fmt"
	"testing"
	"time"

	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"scopegate.io/scopegate/api/v1alpha1"
)

// After an API server restart each informer lists anew, in its own time. Of an object that came and
// went before that, no event ever tells.
func TestDerivedObjectsDeletedUnseenComeBack(t *testing.T) {
	link := newLink(t)
	startReplica(t, link.config)
	s := newSpace(t)
	s.wantAgreement()
	for _, resource := range []string{"gadgets", "networkpolicies", "scoperevisions"} {
		link.cutWatch(t, resource)
	}

	var scope v1alpha1.Scope
	must(t, s.DeleteAllOf(t.Context(), &v1alpha1.Finding{}))
	eventually(t, "the old Gadgets to go", func() error { return s.has(&v1alpha1.GadgetList{}, false) })
	must(t, s.putFinding("late", v1alpha1.FindingSpec{Title: "Open redirect", VulnerabilityType: "open-redirect", Target: "www.example.com"}))
	must(t, s.put(&scope, sharedName, func() { scope.Spec.Confine, scope.Spec.OutOfScope = v1alpha1.ConfineProxyAndRanges, nil }))
	record := &v1alpha1.ScopeRevision{}
	written := func() error {
		return errors.Join(s.has(&v1alpha1.GadgetList{}, true), s.has(&networkingv1.NetworkPolicyList{}, true),
			s.Get(t.Context(), client.ObjectKey{Name: sharedName + "-2"}, record))
	}
	eventually(t, "a Gadget, a NetworkPolicy and a ScopeRevision", written)

	// The reconciles that those writes bring must not be what mends the loss.
	time.Sleep(2 * time.Second)
	must(t, s.DeleteAllOf(t.Context(), &v1alpha1.Gadget{}))
	must(t, s.DeleteAllOf(t.Context(), &networkingv1.NetworkPolicy{}))
	must(t, s.Delete(t.Context(), record))
	eventually(t, "all to come back", written)
}

// has returns an error unless the namespace has some of a kind, or none, as wanted.
func (s *space) has(list client.ObjectList, some bool) error {
	if err := s.List(s.Context(), list); err != nil {
		return err
	}
	if count := meta.LenList(list); (count > 0) != some {
		return fmt.Errorf("%T has %d items", list, count)
	}
	return nil
}

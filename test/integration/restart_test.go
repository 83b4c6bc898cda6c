package integration

import (
	"context"
	"testing"

	batchv1 "k8s.io/api/batch/v1"
	coordinationv1 "k8s.io/api/coordination/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"scopegate.io/scopegate/api/v1alpha1"
	"scopegate.io/scopegate/controllers"
	"scopegate.io/scopegate/internal/controlplane"
)

func TestSecondPassWritesNothing(t *testing.T) {
	s := newSpace(t, v1alpha1.ModeEnforce)
	acme := newScope("acme", "*.example.com", "*.github.io")
	acme.Spec.ExclusionPolicyRef = &v1alpha1.LocalReference{Name: "rules"}
	lost := newFinding("lost", "sqli", www)
	lost.Spec.ScopeRef = &v1alpha1.LocalReference{Name: "absent"}
	s.create(acme, &v1alpha1.ExclusionPolicy{ObjectMeta: metav1.ObjectMeta{Name: "rules"}}, lost,
		newFinding("bug", "sqli", www), newFinding("noise", "open-redirect", www), newFinding("outside", "sqli", "example.org"))
	s.wantReason("bug", v1alpha1.ReasonInScope)
	s.wantReason("noise", v1alpha1.ReasonExcluded)
	s.wantReason("outside", v1alpha1.ReasonNotListed)
	s.wantReason("lost", v1alpha1.ReasonScopeUnavailable)
	counted := map[string]float64{"scope": 0, "scoperevision": 0, "exclusionpolicy": 0, "finding": 0}
	waitUntilIdle(t, counted)
	for name := range counted {
		counted[name] = reconciles(t, name)
	}

	duringOutage(t, func() {
		if len(link.takeWrites(s.name)) == 0 {
			t.Error("the first pass's writes were not seen")
		}
	})
	waitUntilIdle(t, counted)
	if writes := link.takeWrites(s.name); len(writes) > 0 {
		t.Errorf("the second pass wrote %q", writes)
	}
}

func TestOutageRefusesScansAndNothingElse(t *testing.T) {
	s, warned, other := newSpace(t, v1alpha1.ModeEnforce), newSpace(t, v1alpha1.ModeWarn), newSpace(t, unlabelled)
	acme, job, noise := newScope("acme", "*.example.com"), newJob("www.example.com"), newFinding("noise", "open-redirect", www)
	job.Finalizers = []string{"example.com/hold"}
	s.create(acme, job, noise)
	s.wantGadget("noise", true)

	duringOutage(t, func() {
		wantError(t, s.submit(newJob("www.example.com")), "failed calling webhook")
		wantError(t, other.submit(withScope(newJob("www.example.com"), "acme")), "failed calling webhook")
		must(t, other.submit(newJob("www.example.com")))
		must(t, warned.submit(newJob("www.example.com")))

		s.patch(acme, `{"spec": {"suspend": true}}`)
		s.patch(job, `{"metadata": {"labels": {"team": "red"}}}`)
		s.patch(job, `{"spec": {"suspend": true}}`)
		wantError(t, s.tryPatch(job, `{"spec": {"suspend": false}}`), "failed calling webhook")
		s.remove(job)
		s.patch(job, `{"metadata": {"finalizers": null}}`)
		if get[batchv1.Job](s, job.Name) != nil {
			t.Error("the Job was not deleted")
		}
		s.remove(noise)
	})
	s.wantGadget("noise", false)
}

func TestInvalidObjectsStoredInAnOutage(t *testing.T) {
	s := newSpace(t, v1alpha1.ModeEnforce)
	acme, policy := newScope("acme", "*.example.com"), &v1alpha1.ExclusionPolicy{ObjectMeta: metav1.ObjectMeta{Name: "rules"}}
	s.create(acme, policy, newFinding("bug", "sqli", www))
	profile := trust(s, v1alpha1.TrustHelper)
	s.wantReason("bug", v1alpha1.ReasonInScope)
	duringOutage(t, func() {
		s.patch(acme, `{"spec": {"outOfScope": [{"cidr": "192.0.2.0/33"}]}}`)
		s.patch(policy, `{"spec": {"exclude": [{"titlePattern": "("}]}}`)
		s.patch(profile, `{"spec": {"images": ["not an image"]}}`)
	})

	eventually(t, "the profile's readiness", "False/Invalid", func() string {
		return conditionOf(get[v1alpha1.ScannerProfile](s, profile.Name).Status.Conditions, v1alpha1.ConditionReady, profile.Generation)
	})
	s.remove(profile)
	eventually(t, "the policy's readiness", "False/Invalid", func() string {
		return conditionOf(get[v1alpha1.ExclusionPolicy](s, "rules").Status.Conditions, v1alpha1.ConditionReady, policy.Generation)
	})
	if got := s.wantCondition(v1alpha1.ConditionReady, "False/Invalid").Status.Revision; got != "" {
		t.Errorf("the invalid Scope shows revision %s", got)
	}
	s.wantReason("bug", v1alpha1.ReasonScopeUnavailable)
	wantError(t, s.submit(newJob("www.example.com")), "ScopeUnavailable")

	s.patch(acme, `{"spec": {"suspend": true}}`)
	s.patch(acme, `{"metadata": {"labels": {"team": "red"}}}`)
	s.patch(policy, `{"metadata": {"labels": {"team": "red"}}}`)
	wantError(t, s.tryPatch(acme, `{"spec": {"default": true}}`), "spec.outOfScope[0].cidr")
}

func TestFollowerAnswersAdmissionAndLeaderReconciles(t *testing.T) {
	s, system := newSpace(t, v1alpha1.ModeEnforce), inNamespace(t, controlplane.ControllerNamespace)
	lease := leaseHeldElsewhere()
	system.create(lease)
	t.Cleanup(func() { must(t, admin.Delete(context.Background(), lease)) })
	runControllerWith(t, controllers.Options{Namespace: system.name, LeaderElect: true})

	s.create(newScope("acme", "example.com"))
	must(t, s.submit(newJob("example.com")))
	wantError(t, s.submit(newJob("example.org")), "NotListed")
	if got := get[v1alpha1.Scope](s, "acme").Status; got.Revision != "" {
		t.Errorf("a follower wrote status %+v", got)
	}

	system.remove(lease)
	s.wantCondition(v1alpha1.ConditionReady, "True/Valid")
}

// leaseHeldElsewhere keeps every replica from leading.
func leaseHeldElsewhere() *coordinationv1.Lease {
	return &coordinationv1.Lease{
		ObjectMeta: metav1.ObjectMeta{Name: "scopegate"},
		Spec:       coordinationv1.LeaseSpec{HolderIdentity: new("another-replica"), LeaseDurationSeconds: new(int32(3600))},
	}
}

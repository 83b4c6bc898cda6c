package faults

import (
	"testing"

	coordinationv1 "k8s.io/api/coordination/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"scopegate.io/scopegate/api/v1alpha1"
	"scopegate.io/scopegate/internal/controlplane"
)

func TestConcurrentEdits(t *testing.T) {
	startReplica(t, plane.Config)
	s := newSpace(t)
	s.startScan()
	traffic := s.startTraffic()
	traffic.flows(100, stepsPerScope+1)
	traffic.stop()
	s.startScan()
	s.wantAgreement()

	// A change to the Scope has every Finding judged again, which would hide a missed change to anything else.
	for range 3 {
		s.editAtOnce(10)
		s.wantAgreement()
	}
}

func TestControllerKilledInMidReconcile(t *testing.T) {
	link := newLink(t)
	controller := startReplica(t, link.config)
	s := newSpace(t)
	// Each of these writes is one of several that belong together.
	for _, resource := range []string{"gadgets", "findings", "scoperevisions"} {
		s.startScan()
		link.afterWrite("/apis/"+v1alpha1.GroupVersion.String()+"/namespaces/"+s.name+"/"+resource, controller.kill)
		traffic := s.startTraffic()
		happens(t, "a write to "+resource, controller.exited)
		traffic.flows(15, 0)
		traffic.stop()
		must(t, s.advance())

		controller = startReplica(t, link.config)
		s.wantRefused(s.step.Load()-1, v1alpha1.ReasonNotListed)
		s.wantAgreement()
	}
}

func TestAPIServerRestarts(t *testing.T) {
	controller := startReplica(t, plane.Config)
	s := newSpace(t)
	s.startScan()
	traffic := s.startTraffic()
	traffic.flows(15, 1)
	must(t, plane.RestartAPIServer())
	// These come while the informers are still backing off.
	traffic.flows(15, 1)
	traffic.stop()
	s.startScan()
	s.wantAgreement()
	controller.wantRunning(t)
}

func TestReplicaCutOffFromTheAPIServer(t *testing.T) {
	leaderLink, followerLink := newLink(t), newLink(t)
	lease := &coordinationv1.Lease{ObjectMeta: metav1.ObjectMeta{Namespace: controlplane.ControllerNamespace, Name: "scopegate"}}
	must(t, client.IgnoreNotFound(admin.Delete(t.Context(), lease)))
	leader := startReplica(t, leaderLink.config, "--leader-elect")
	s := newSpace(t)
	s.wantAgreement()
	follower := startReplica(t, followerLink.config, "--leader-elect")

	// The follower has the old revision in its informer, and compiled.
	webhooks.route(follower)
	s.startScan()
	mend := followerLink.cut(t)
	must(t, s.advance())
	s.wantRefused(s.step.Load()-1, v1alpha1.ReasonScopeUnavailable)
	webhooks.route(leader)
	s.startScan()
	webhooks.route(follower)
	mend()
	s.wantRefused(s.step.Load()-1, v1alpha1.ReasonNotListed)

	// The leader is cut off in the middle of its work, and has to make way.
	webhooks.route(leader, follower)
	traffic := s.startTraffic()
	traffic.flows(15, 2)
	mend = leaderLink.cut(t)
	traffic.flows(15, 0)
	traffic.stop()
	webhooks.route(follower)
	must(t, s.advance())
	s.startScan()
	s.wantAgreement()
	happens(t, "the old leader to end", leader.exited)
	mend()
	s.wantAgreement()
}

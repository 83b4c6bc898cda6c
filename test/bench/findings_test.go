//go:build linux

package bench

import (
	"context"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"scopegate.io/scopegate/api/v1alpha1"
)

const (
	backlogTurns = 10
	// The bare client writes one Finding in this many, which is enough to know its rate.
	bareShare = 5
	restTime  = 3 * time.Second
)

// BenchmarkController fills one cluster once. The controller judges a backlog of Findings, meets a
// shrink under running Jobs, rests, and starts again.
func BenchmarkController(b *testing.B) {
	c := startCluster(b)
	namespace := c.newNamespace(b, map[string]string{v1alpha1.LabelMode: v1alpha1.ModeEnforce})
	acme := zonedScope(namespace)
	must(b, c.client.Create(b.Context(), acme))
	findings := createFindings(b, c.client, namespace, *objectCount)

	controller := judgeBacklog(b, c, acme, findings)
	shrink(b, c, controller, acme, len(findings))
	wantStatuses(b, c, acme, findings)

	before := controller.settle(b).writes()
	time.Sleep(restTime)
	restingWrites := controller.readMetrics(b).writes() - before
	b.ReportMetric(controller.mebibytes(b, residentPeak), "peak-MiB")

	controller.kill(b)
	controller = c.startController(b)
	controller.waitFor(b, "a pass over every Finding", func(page metricsPage) bool {
		return page.sum("controller_runtime_reconcile_total", `controller="finding"`) >= float64(len(findings))
	})
	b.ReportMetric(restingWrites+controller.settle(b).writes(), "writes-at-rest")
	b.ReportMetric(controller.mebibytes(b, residentPeak), "restart-peak-MiB")
	b.ReportMetric(0, "ns/op")
}

// judgeBacklog starts the controller. It takes turns with a bare client, so that a busy machine slows both alike.
func judgeBacklog(b *testing.B, c *cluster, within *v1alpha1.Scope, findings []*v1alpha1.Finding) controllerProcess {
	b.Helper()
	statuses, bare := dueStatuses(b, within, findings), unwatchedFindings(b, c)
	perTurn := len(findings) / bareShare / backlogTurns
	copies := createFindings(b, bare, within.Namespace, perTurn*backlogTurns)

	controller := c.startController(b)
	var ours, theirs time.Duration
	for turn := range backlogTurns {
		start := time.Now()
		controller.waitFor(b, "Findings to be judged", func(page metricsPage) bool {
			return page.statuses() >= float64(len(findings)*(turn+1)/backlogTurns)
		})
		ours += time.Since(start)
		controller.pause(b, func() {
			theirs += inParallel(b, perTurn, func(i int) error {
				finding := copies[turn*perTurn+i]
				finding.ManagedFields, finding.Status = nil, statuses[finding.Name]
				return bare.Status().Update(b.Context(), finding)
			})
		})
	}
	rate, bareRate := float64(len(findings))/ours.Seconds(), float64(len(copies))/theirs.Seconds()
	b.ReportMetric(rate, "findings/s")
	b.ReportMetric(bareRate, "bare-findings/s")
	b.ReportMetric(rate/bareRate, "x-bare")
	page := controller.settle(b)
	b.ReportMetric(page.writes()/float64(len(findings)), "writes/finding")
	b.ReportMetric(1000*page.sum("process_cpu_seconds_total")/float64(len(findings)), "cpu-ms/finding")
	return controller
}

// unwatchedFindings installs the Finding CRD again in a group that no controller watches, and returns a client of that.
func unwatchedFindings(b *testing.B, c *cluster) client.Client {
	b.Helper()
	version := schema.GroupVersion{Group: "bare.example.com", Version: v1alpha1.GroupVersion.Version}
	crd := &unstructured.Unstructured{Object: map[string]any{"apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition"}}
	must(b, c.client.Get(b.Context(), client.ObjectKey{Name: "findings." + v1alpha1.GroupVersion.Group}, crd))
	crd.Object["metadata"] = map[string]any{"name": "findings." + version.Group}
	must(b, unstructured.SetNestedField(crd.Object, version.Group, "spec", "group"))
	must(b, c.client.Create(b.Context(), crd))

	scheme := runtime.NewScheme()
	scheme.AddKnownTypes(version, &v1alpha1.Finding{}, &v1alpha1.FindingList{})
	metav1.AddToGroupVersion(scheme, version)
	unlimited := rest.CopyConfig(c.plane.Config)
	unlimited.QPS = -1
	bare, err := client.New(unlimited, client.Options{Scheme: scheme})
	must(b, err)
	must(b, wait.PollUntilContextTimeout(b.Context(), pollInterval, startTimeout, true, func(ctx context.Context) (bool, error) {
		return bare.List(ctx, &v1alpha1.FindingList{}) == nil, nil
	}))
	return bare
}

// wantStatuses fails the run unless the cluster holds what the gates give.
func wantStatuses(b *testing.B, c *cluster, within *v1alpha1.Scope, findings []*v1alpha1.Finding) {
	b.Helper()
	statuses := dueStatuses(b, within, findings)
	var stored v1alpha1.FindingList
	must(b, c.client.List(b.Context(), &stored, client.InNamespace(within.Namespace)))
	if len(stored.Items) != len(findings) {
		b.Fatalf("got %d Findings, want %d", len(stored.Items), len(findings))
	}
	for _, finding := range stored.Items {
		got, want := finding.Status, statuses[finding.Name]
		if got.Summary != want.Summary || got.Revision != want.Revision || got.DuplicateOf != want.DuplicateOf {
			b.Fatalf("%s: got %+v, want %+v", finding.Name, got, want)
		}
	}
}

// BenchmarkArrivals imports Findings while the controller runs. An arrival may then change an
// earlier one's twin or partners, and each such change is a further write.
func BenchmarkArrivals(b *testing.B) {
	c := startCluster(b)
	controller, count := c.startController(b), *objectCount/bareShare
	acme := zonedScope(c.newNamespace(b, nil))
	must(b, c.client.Create(b.Context(), acme))
	controller.settle(b)
	createFindings(b, c.client, acme.Namespace, count)
	controller.waitFor(b, "Findings to be judged", func(page metricsPage) bool { return page.statuses() >= float64(count) })
	time.Sleep(restTime) // for the readers of changed groups
	b.ReportMetric(controller.settle(b).writes()/float64(count), "writes/finding")
	b.ReportMetric(0, "ns/op")
}

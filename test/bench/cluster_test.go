package bench

import (
	"context"
	"strconv"
	"testing"
	"time"

	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
	ctrllog "sigs.k8s.io/controller-runtime/pkg/log"

	"scopegate.io/scopegate/internal/controlplane"
)

// cluster is a real control plane that lasts until the benchmark ends.
type cluster struct {
	plane  *controlplane.Plane
	client client.WithWatch
}

// controllerProcess is a running `scopegate controller`.
type controllerProcess struct {
	pid        int
	metricsURL string
}

// startCluster starts no controller, so that objects can be stored before one sees them.
func startCluster(b *testing.B) *cluster {
	b.Helper()
	ctrllog.SetLogger(logr.Discard())
	plane, err := controlplane.Start(controlplane.Options{})
	must(b, err)
	b.Cleanup(func() { must(b, plane.Stop()) })

	admin, err := plane.Admin(rest.NoWarnings{})
	must(b, err)
	return &cluster{plane: plane, client: admin}
}

// startController returns once the controller is ready. It runs until b ends; then another may start.
func (c *cluster) startController(b *testing.B) controllerProcess {
	b.Helper()
	addresses := freeAddresses(b, 2)
	probes, metrics := addresses[0], addresses[1]
	pid := startProgram(b, probes, "scopegate",
		"controller", "--kubeconfig", writeFile(b, "kubeconfig", string(c.plane.Kubeconfig)),
		"--webhook-host", c.plane.WebhookHost, "--webhook-port", strconv.Itoa(c.plane.WebhookPort),
		"--webhook-cert-dir", c.plane.WebhookCertDir,
		"--health-probe-bind-address", probes, "--metrics-bind-address", metrics,
	)

	err := wait.PollUntilContextTimeout(b.Context(), 50*time.Millisecond, startTimeout, true, func(ctx context.Context) (bool, error) {
		return controlplane.Probe(ctx, probes) == nil, nil
	})
	if err != nil {
		b.Fatalf("the controller did not get ready: %v", err)
	}
	return controllerProcess{pid: pid, metricsURL: "http://" + metrics + "/metrics"}
}

// newNamespace returns the name of a new namespace.
func (c *cluster) newNamespace(b *testing.B, labels map[string]string) string {
	b.Helper()
	namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{GenerateName: "bench-", Labels: labels}}
	must(b, c.client.Create(b.Context(), namespace))
	return namespace.Name
}

func must(b *testing.B, err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

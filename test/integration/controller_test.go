package integration

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"

	"scopegate.io/scopegate/controllers"
	"scopegate.io/scopegate/internal/controlplane"
)

// controllerProcess is the controller under test.
type controllerProcess struct {
	metricsAddress string
	probeAddress   string
	// signal asks it to stop, and stop also waits.
	signal func()
	stop   func() error
}

func (c *controllerProcess) start() error {
	return c.startWith(controllers.Options{Namespace: ownNamespace})
}

// startWith returns once the controller is ready.
func (c *controllerProcess) startWith(options controllers.Options) error {
	options.WebhookHost, options.WebhookPort, options.WebhookCertDir = plane.WebhookHost, cmp.Or(options.WebhookPort, plane.WebhookPort), plane.WebhookCertDir
	addresses, err := controlplane.FreeAddresses(2)
	if err != nil {
		return err
	}
	options.MetricsBindAddress, options.HealthProbeBindAddress = addresses[0], addresses[1]
	config := plane.As(controlplane.ControllerUser)
	config.Wrap(link.wrap)

	ctx, cancel := context.WithCancel(context.Background())
	done := make(chan error, 1)
	go func() {
		done <- controllers.Run(ctx, config, options)
		cancel()
	}()
	c.metricsAddress, c.probeAddress, c.signal = options.MetricsBindAddress, options.HealthProbeBindAddress, cancel
	c.stop = sync.OnceValue(func() error {
		cancel()
		return <-done
	})

	err = wait.PollUntilContextTimeout(ctx, 50*time.Millisecond, patience, true, func(context.Context) (bool, error) {
		return controlplane.Probe(ctx, c.probeAddress) == nil, nil
	})
	if err != nil {
		return errors.Join(fmt.Errorf("the controller did not get ready: %w", err), c.stop())
	}
	return nil
}

// runControllerWith replaces the usual controller until the test ends.
func runControllerWith(t *testing.T, options controllers.Options) {
	t.Helper()
	must(t, controller.stop())
	t.Cleanup(func() {
		must(t, controller.stop())
		must(t, controller.start())
	})
	must(t, controller.startWith(options))
}

// duringOutage stops the controller for as long as do takes.
func duringOutage(t *testing.T, do func()) {
	t.Helper()
	must(t, controller.stop())
	defer func() { must(t, controller.start()) }()
	do()
}

// waitUntilIdle returns once every reconciler has run since counted was read and has no work left.
func waitUntilIdle(t *testing.T, counted map[string]float64) {
	t.Helper()
	for name, before := range counted {
		eventually(t, "whether "+name+" is idle", true, func() bool {
			now := reconciles(t, name)
			time.Sleep(300 * time.Millisecond)
			return now > before && now == reconciles(t, name)
		})
	}
}

func reconciles(t *testing.T, name string) float64 {
	return metric(t, fmt.Sprintf(`controller_runtime_reconcile_time_seconds_count{controller=%q}`, name))
}

// metric reads one series from the controller. One that is absent is 0.
func metric(t *testing.T, series string) float64 {
	t.Helper()
	response, err := http.Get("http://" + controller.metricsAddress + "/metrics")
	must(t, err)
	defer response.Body.Close()
	page, err := io.ReadAll(response.Body)
	must(t, err)
	for line := range strings.Lines(string(page)) {
		if text, found := strings.CutPrefix(line, series+" "); found {
			value, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
			must(t, err)
			return value
		}
	}
	return 0
}

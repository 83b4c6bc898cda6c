//go:build unix

// Run starts a local control plane with the controller, applies the samples, and cleans up when
// it is stopped. "make run" starts it from the root of the repository.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"
	"time"

	"github.com/go-logr/logr"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"scopegate.io/scopegate/internal/controlplane"
)

func main() {
	binary := flag.String("scopegate", "bin/scopegate", "the binary to run as the controller")
	samples := flag.String("samples", "config/samples", "the folder of manifests to apply")
	state := flag.String("state", ".run", "the folder for the kubeconfig and logs, removed on exit")
	flag.Parse()
	log.SetLogger(logr.Discard())

	// The signals stay caught to the end, so that a second Ctrl-C cannot cut the clean-up short.
	// SIGPIPE is among them since Ctrl-C also ends the reader in "make run | tee".
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT, syscall.SIGPIPE)
	ctx, orphaned := context.WithCancel(ctx)
	go whenOrphaned(os.Getppid(), orphaned)

	if err := run(ctx, *binary, *samples, *state); err != nil {
		fmt.Fprintln(os.Stderr, "error:", err)
		os.Exit(1)
	}
	stop()
}

// whenOrphaned notices that make was killed without passing a signal on.
func whenOrphaned(parent int, cancel func()) {
	for os.Getppid() == parent {
		time.Sleep(time.Second)
	}
	cancel()
}

func run(ctx context.Context, binary, samples, statePath string) (err error) {
	state, err := claimState(statePath)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, state.remove()) }()

	fmt.Println("Starting kube-apiserver and etcd")
	planeLog, err := os.Create(state.file("control-plane.log"))
	if err != nil {
		return err
	}
	defer planeLog.Close()
	// Start cannot be interrupted. A signal takes effect after it, when all can be stopped.
	plane, err := controlplane.Start(controlplane.Options{Log: planeLog})
	if err != nil {
		return unlessStopped(ctx, withLog(err, planeLog.Name()))
	}
	defer func() { err = errors.Join(err, plane.Stop()) }()

	return unlessStopped(ctx, serve(ctx, plane, state, binary, samples))
}

func serve(ctx context.Context, plane *controlplane.Plane, state *state, binary, samples string) error {
	kubectl := kubectl{path: plane.Kubectl, kubeconfig: state.file("kubeconfig"), cache: state.file("kubectl-cache")}
	if err := os.WriteFile(kubectl.kubeconfig, plane.Kubeconfig, 0o600); err != nil {
		return err
	}
	if _, err := kubectl.run(ctx, "create", "namespace", controlplane.ControllerNamespace); err != nil {
		return err
	}

	fmt.Println("Starting the controller")
	controller, err := startController(binary, plane, state)
	if err != nil {
		return err
	}
	defer controller.stop()
	if err := controller.waitReady(ctx); err != nil {
		return err
	}
	if err := showSamples(ctx, kubectl, samples); err != nil {
		return withLog(err, controller.log)
	}

	if binary, err = filepath.Abs(binary); err != nil {
		return err
	}
	fmt.Printf(`
Ready: kubectl is %s and scopegate is %s. Ctrl-C stops and cleans up.
No node runs here, so no scan starts. In another terminal:

  export KUBECONFIG=%q
  export PATH=%q
  kubectl get scopegate --all-namespaces

Metrics are at http://%s/metrics, and the controller's log is %s.
`, plane.Kubectl, binary, kubectl.kubeconfig, filepath.Dir(binary)+":"+filepath.Dir(plane.Kubectl)+":$PATH", controller.metrics, controller.log)

	select {
	case <-ctx.Done():
		fmt.Println("\nStopping")
		return nil
	case <-controller.exited:
		return controller.exitError()
	}
}

// unlessStopped drops an error that comes from being told to stop.
func unlessStopped(ctx context.Context, err error) error {
	select {
	case <-ctx.Done():
		return nil
	default:
		return err
	}
}

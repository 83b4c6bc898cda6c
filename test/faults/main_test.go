// Package faults breaks real controller processes and a real API server while objects are being
// edited, and then requires the cluster to agree with `scopegate check`.
package faults

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"testing"
	"time"

	"github.com/go-logr/logr"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
	ctrllog "sigs.k8s.io/controller-runtime/pkg/log"

	"scopegate.io/scopegate/internal/cli"
	"scopegate.io/scopegate/internal/controlplane"
)

const (
	// asProgram in the environment makes the test binary run as scopegate, which spares a second build.
	asProgram = "SCOPEGATE_TEST_AS_PROGRAM"
	// patience covers an informer's longest back-off on a busy machine. No test asserts a speed.
	patience = 3 * time.Minute
)

var (
	plane *controlplane.Plane
	admin client.Client
)

func TestMain(m *testing.M) {
	if os.Getenv(asProgram) != "" {
		os.Exit(cli.Main())
	}
	if err := run(m); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(m *testing.M) (err error) {
	ctrllog.SetLogger(logr.Discard())
	if plane, err = controlplane.Start(controlplane.Options{}); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, plane.Stop()) }()

	if admin, err = plane.Admin(rest.NoWarnings{}); err != nil {
		return err
	}
	if err := controlplane.GrantController(context.Background(), admin, "../../config/rbac/role.yaml"); err != nil {
		return err
	}
	if err := webhooks.listen(); err != nil {
		return err
	}
	m.Run()
	return webhooks.server.Close()
}

func scopegate(t *testing.T, args ...string) *exec.Cmd {
	t.Helper()
	self, err := os.Executable()
	must(t, err)
	command := exec.Command(self, args...)
	command.Env = append(os.Environ(), asProgram+"=1")
	return command
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// eventually waits until try succeeds.
func eventually(t *testing.T, what string, try func() error) {
	t.Helper()
	deadline := time.Now().Add(patience)
	for err := try(); err != nil; err = try() {
		if t.Failed() || time.Now().After(deadline) {
			t.Fatalf("waiting for %s: %v", what, err)
		}
		time.Sleep(100 * time.Millisecond)
	}
}

// happens waits until a channel is closed.
func happens(t *testing.T, what string, done <-chan struct{}) {
	t.Helper()
	select {
	case <-done:
	case <-time.After(patience):
		t.Fatalf("waited in vain for %s", what)
	}
}

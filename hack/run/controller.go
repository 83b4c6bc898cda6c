//go:build unix

package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"syscall"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"

	"scopegate.io/scopegate/internal/controlplane"
)

const (
	startTimeout = 2 * time.Minute
	stopTimeout  = 10 * time.Second
)

type controller struct {
	process         *exec.Cmd
	health, metrics string
	log             string
	exited          chan struct{}
}

func startController(binary string, plane *controlplane.Plane, state *state) (*controller, error) {
	addresses, err := controlplane.FreeAddresses(2)
	if err != nil {
		return nil, err
	}
	c := &controller{health: addresses[0], metrics: addresses[1], log: state.file("controller.log"), exited: make(chan struct{})}
	log, err := os.Create(c.log)
	if err != nil {
		return nil, err
	}
	defer log.Close()

	c.process = exec.Command(binary, "controller",
		"--kubeconfig", state.file("kubeconfig"),
		"--namespace", controlplane.ControllerNamespace,
		"--webhook-host", plane.WebhookHost,
		"--webhook-port", strconv.Itoa(plane.WebhookPort),
		"--webhook-cert-dir", plane.WebhookCertDir,
		"--metrics-bind-address", c.metrics,
		"--health-probe-bind-address", c.health)
	c.process.Stdout, c.process.Stderr = log, log
	// In a group of its own it does not see Ctrl-C, and is stopped in order.
	c.process.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := c.process.Start(); err != nil {
		return nil, fmt.Errorf("starting the controller: %w", err)
	}
	go func() {
		_ = c.process.Wait() // exitError reads the outcome from ProcessState.
		close(c.exited)
	}()
	return c, nil
}

func (c *controller) waitReady(ctx context.Context) error {
	err := wait.PollUntilContextTimeout(ctx, 100*time.Millisecond, startTimeout, true, func(context.Context) (bool, error) {
		select {
		case <-c.exited:
			return false, c.exitError()
		default:
			return controlplane.Probe(ctx, c.health) == nil, nil
		}
	})
	if errors.Is(err, context.DeadlineExceeded) {
		return withLog(fmt.Errorf("the controller was not ready after %s", startTimeout), c.log)
	}
	return err
}

func (c *controller) exitError() error {
	return withLog(fmt.Errorf("the controller stopped: %s", c.process.ProcessState), c.log)
}

// stop ignores the errors of signalling, which only say that the process has already gone.
func (c *controller) stop() {
	_ = c.process.Process.Signal(syscall.SIGTERM)
	select {
	case <-c.exited:
	case <-time.After(stopTimeout):
		_ = c.process.Process.Kill()
		<-c.exited
	}
}

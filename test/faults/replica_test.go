package faults

import (
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"

	"scopegate.io/scopegate/internal/controlplane"
)

// replica is a `scopegate controller` process.
type replica struct {
	process *exec.Cmd
	webhook string
	log     string
	exited  chan struct{}
}

// startReplica returns once the replica is ready and gets its share of the admission requests.
func startReplica(t *testing.T, server *rest.Config, flags ...string) *replica {
	t.Helper()
	folder := t.TempDir()
	kubeconfig := filepath.Join(folder, "kubeconfig")
	must(t, clientcmd.WriteToFile(kubeconfigFor(server), kubeconfig))
	addresses, err := controlplane.FreeAddresses(2)
	must(t, err)
	r := &replica{webhook: addresses[0], log: filepath.Join(folder, "log"), exited: make(chan struct{})}
	host, port, err := net.SplitHostPort(r.webhook)
	must(t, err)
	log, err := os.Create(r.log)
	must(t, err)
	defer log.Close()

	r.process = scopegate(t, append([]string{"controller", "--kubeconfig", kubeconfig, "--namespace", controlplane.ControllerNamespace,
		"--webhook-host", host, "--webhook-port", port, "--webhook-cert-dir", plane.WebhookCertDir,
		"--health-probe-bind-address", addresses[1], "--metrics-bind-address", "0",
		"--hackerone-url", "", "--log-level", "warn"}, flags...)...)
	r.process.Stdout, r.process.Stderr = log, log
	must(t, r.process.Start())
	go func() {
		_ = r.process.Wait() // A replica ends by a fault, so the status is never a success.
		webhooks.remove(r)
		close(r.exited)
	}()
	t.Cleanup(func() {
		r.kill()
		r.reviewLog(t)
	})

	eventually(t, "a replica to be ready", func() error {
		r.wantRunning(t)
		return controlplane.Probe(t.Context(), addresses[1])
	})
	webhooks.add(r)
	return r
}

// kill sends SIGKILL, and returns when the process has gone.
func (r *replica) kill() {
	_ = r.process.Process.Kill() // It fails only if the process has gone already.
	<-r.exited
}

func (r *replica) wantRunning(t *testing.T) {
	t.Helper()
	select {
	case <-r.exited:
		t.Fatalf("the replica ended: %s", r.process.ProcessState)
	default:
	}
}

// reviewLog is the only way to hear of a race or a recovered panic in another process.
func (r *replica) reviewLog(t *testing.T) {
	content, err := os.ReadFile(r.log)
	must(t, err)
	log := string(content)
	if strings.Contains(log, "DATA RACE") || strings.Contains(log, "panic") {
		t.Errorf("a replica raced or panicked:\n%s", log)
	} else if t.Failed() {
		lines := slices.Collect(strings.Lines(log))
		t.Logf("the end of a replica's log:\n%s", strings.Join(lines[max(0, len(lines)-15):], ""))
	}
}

func kubeconfigFor(server *rest.Config) clientcmdapi.Config {
	const name = "test"
	return clientcmdapi.Config{
		Clusters: map[string]*clientcmdapi.Cluster{name: {Server: server.Host, CertificateAuthorityData: server.CAData}},
		AuthInfos: map[string]*clientcmdapi.AuthInfo{name: {
			ClientCertificateData: server.CertData, ClientKeyData: server.KeyData, Impersonate: controlplane.ControllerUser,
		}},
		Contexts:       map[string]*clientcmdapi.Context{name: {Cluster: name, AuthInfo: name}},
		CurrentContext: name,
	}
}

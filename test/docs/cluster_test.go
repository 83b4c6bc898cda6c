package docs

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"sync"
	"testing"

	"github.com/go-logr/logr"
	ctrllog "sigs.k8s.io/controller-runtime/pkg/log"

	"scopegate.io/scopegate/internal/controlplane"
)

const (
	tutorial = "docs/tutorial.md"

	tryRefusedJob = "kubectl create --dry-run=server -f config/samples/refused/job.yaml"
	dropConfine   = `kubectl patch -n scans scope acme --type merge -p '{"spec": {"confine": null}}'` + "\n"
	resumeScan    = `kubectl patch -n scans scope acme --type merge -p '{"spec": {"suspend": false}}'
		kubectl patch -n scans job scan-web --type merge -p '{"spec": {"suspend": false}}'`
	awaitStoppedScan = "kubectl wait -n scans job/scan-web --for 'jsonpath={.spec.suspend}=true' --timeout 2m"
)

// procedure is the sh blocks under one heading, between the commands that set their scene and show their effect.
type procedure struct {
	page, section, before, after string
}

func (p procedure) carryOut(t *testing.T, env shell) {
	t.Helper()
	script := ""
	for _, b := range readPage(t, p.page).blocks {
		if b.info == "sh" && b.section == p.section {
			script += b.text
		}
	}
	if script == "" {
		t.Fatalf("%s has no commands under %q", p.page, p.section)
	}
	t.Run(p.page+"/"+p.section, func(t *testing.T) { env.run(t, p.before+"\n"+script+p.after) })
}

// The pages share one API server, so each starts from what the one before it left.
func TestCommandsOnACluster(t *testing.T) {
	env, stopController := startCluster(t)
	// The samples' Job needs the webhook, so this also waits for the controller.
	env.run(t, eventually("kubectl apply -f config/samples")+"kubectl wait -n scans scopes,findings --all --for condition=Ready --timeout 2m")
	t.Run(tutorial, func(t *testing.T) { env.follow(t, readPage(t, tutorial)) })
	for _, p := range []procedure{
		{page: "docs/scoperevision.md", section: "What was allowed then"},
		{page: "docs/revocation.md", section: "Revocation", before: resumeScan, after: awaitStoppedScan},
		{page: "docs/install.md", section: "Roles"},
		{page: "docs/egress.md", section: "Turn it on", after: dropConfine + resumeScan},
	} {
		p.carryOut(t, env)
	}

	stopController()
	for _, p := range []procedure{
		{page: "docs/break-glass.md", section: "Stop scans while the controller is down", after: awaitStoppedScan},
		{page: "docs/break-glass.md", section: "Let one namespace through", before: failsToCall, after: awaitAdmitted},
		{page: "docs/break-glass.md", section: "Let the whole cluster through", after: awaitAdmitted,
			before: `kubectl create deployment scopegate-controller -n scopegate-system --image scopegate
				kubectl label namespace scans scopegate.io/mode=enforce --overwrite
				` + failsToCall},
	} {
		p.carryOut(t, env)
	}
}

// The API server learns of labels and webhook configurations by watching, so both are tried for a while.
var (
	failsToCall   = eventually(tryRefusedJob + " 2>&1 | grep 'failed calling webhook'")
	awaitAdmitted = eventually(tryRefusedJob)
)

func eventually(command string) string {
	return "tries=0; until " + command + "; do [ $((tries += 1)) -lt 240 ]; sleep 0.5; done\n"
}

// startCluster gives what "make run" does, with the egress gate's flags. No node runs there, so no scan starts.
func startCluster(t *testing.T) (env shell, stopController func()) {
	t.Helper()
	ctrllog.SetLogger(logr.Discard())
	plane, err := controlplane.Start(controlplane.Options{})
	must(t, err)
	t.Cleanup(func() { must(t, plane.Stop()) })
	folder := t.TempDir()
	kubeconfig := filepath.Join(folder, "kubeconfig")
	must(t, os.WriteFile(kubeconfig, plane.Kubeconfig, 0o600))
	env = shell{"KUBECONFIG=" + kubeconfig, "KUBECACHEDIR=" + filepath.Join(folder, "cache"),
		"PATH=" + filepath.Dir(plane.Kubectl) + string(os.PathListSeparator) + os.Getenv("PATH")}
	env.run(t, "kubectl create namespace scopegate-system")

	var log bytes.Buffer
	controller := exec.Command("scopegate", "controller", "--kubeconfig", kubeconfig,
		"--webhook-host", plane.WebhookHost, "--webhook-port", strconv.Itoa(plane.WebhookPort), "--webhook-cert-dir", plane.WebhookCertDir,
		"--metrics-bind-address=0", "--health-probe-bind-address=0", "--hackerone-url=",
		"--egress-service=scopegate-egress", "--network-policy-enforced")
	controller.Stderr = &log
	must(t, controller.Start())
	stopController = sync.OnceFunc(func() { _, _ = controller.Process.Kill(), controller.Wait() })
	t.Cleanup(func() {
		if stopController(); t.Failed() {
			t.Logf("the controller's log:\n%s", &log)
		}
	})
	return env, stopController
}

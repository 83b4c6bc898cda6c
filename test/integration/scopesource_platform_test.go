package integration

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"scopegate.io/scopegate/api/v1alpha1"
	"scopegate.io/scopegate/controllers"
	"scopegate.io/scopegate/internal/controlplane"
	"scopegate.io/scopegate/internal/platforms"
)

const platformToken = "tok3n-that-must-stay-secret"

// platform stands in for HackerOne. Each test's program has its namespace's name for a handle.
type platform struct {
	*httptest.Server
	programs sync.Map
}

// startPlatform points the controller at a new platform until the test ends.
func startPlatform(t *testing.T) *platform {
	p := &platform{}
	p.Server = httptest.NewServer(p)
	t.Cleanup(func() {
		must(t, controller.stop())
		p.Close()
		must(t, controller.start())
	})
	p.restartController(t)
	return p
}

func (p *platform) restartController(t *testing.T) {
	must(t, controller.stop())
	must(t, controller.startWith(controllers.Options{Namespace: ownNamespace, HackerOne: platforms.Config{
		URL: p.URL, RequestsPerMinute: 600_000, Timeout: 2 * time.Second, Backoff: time.Millisecond,
	}}))
}

func (p *platform) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	handle, list, _ := strings.Cut(strings.TrimPrefix(r.URL.Path, "/v1/hackers/programs/"), "/")
	found, ok := p.programs.Load(handle)
	if !ok {
		http.NotFound(w, r)
		return
	}
	found.(*program).serve(w, r, list)
}

type program struct {
	mutex    sync.Mutex
	requests int
	programState
}

type programState struct {
	// entries are hosts, with ! before a deny.
	entries []string
	paused  bool
	// onPage3 answers in place of the third page, and onAll in place of everything.
	onPage3, onAll http.HandlerFunc
}

func (p *program) set(state programState) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.programState = state
}

func (p *program) requestCount() int {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	return p.requests
}

func (p *program) serve(w http.ResponseWriter, r *http.Request, list string) {
	p.mutex.Lock()
	p.requests++
	state := p.programState
	p.mutex.Unlock()

	query := r.URL.Query()
	number, _ := strconv.Atoi(query.Get("page[number]"))
	number = max(number, 1)
	switch user, token, _ := r.BasicAuth(); {
	case user != "tester" || token != platformToken:
		http.Error(w, "bad token "+token, http.StatusUnauthorized)
	case state.onAll != nil:
		state.onAll(w, r)
	case list == "":
		fmt.Fprintf(w, `{"attributes": {"submission_state": %q}}`, map[bool]string{true: "paused", false: "open"}[state.paused])
	case list == "scope_exclusions":
		fmt.Fprintf(w, `{"data": [{"id": "1", "attributes": {"category": "User enumeration"}},
			{"id": "2", "attributes": {"category": "other", "details": "Whatever %s dislikes"}}]}`, token)
	case number == 3 && state.onPage3 != nil:
		state.onPage3(w, r)
	default:
		after, _ := strconv.Atoi(query.Get("filter[id__gt]"))
		end := min(len(state.entries), after+10_000)
		rows, links := []any{}, map[string]string{}
		for i := after + (number-1)*100; i < min(end, after+number*100); i++ {
			host, denied := strings.CutPrefix(state.entries[i], "!")
			rows = append(rows, map[string]any{"id": strconv.Itoa(i + 1), "type": "structured-scope", "attributes": map[string]any{
				"asset_identifier": host, "asset_type": "URL", "eligible_for_submission": !denied,
				// Long enough that a large program does not fit with its notes.
				"instruction": strings.Repeat("note", 30),
			}})
		}
		if after+number*100 < end {
			query.Set("page[number]", strconv.Itoa(number+1))
			links["next"] = "http://" + r.Host + r.URL.Path + "?" + query.Encode()
		}
		_ = json.NewEncoder(w).Encode(map[string]any{"data": rows, "links": links})
	}
}

// followed is a namespace with a program, its Secret, and a ScopeSource that is not yet created.
type followed struct {
	space
	program *program
	secret  *corev1.Secret
	source  *v1alpha1.ScopeSource
	syncs   *int
}

func (p *platform) follow(t *testing.T, entries ...string) followed {
	f := followed{space: newSpace(t, v1alpha1.ModeEnforce), program: &program{programState: programState{entries: entries}}, syncs: new(0)}
	p.programs.Store(f.name, f.program)
	named := metav1.ObjectMeta{Name: "hackerone"}
	f.secret = &corev1.Secret{ObjectMeta: named, StringData: map[string]string{"username": "tester", "token": platformToken + "\n"}}
	f.secret.Labels = map[string]string{v1alpha1.LabelCredentials: v1alpha1.CredentialsHackerOne}
	f.create(f.secret)
	f.grant(controlplane.ControllerUser, rbacv1.PolicyRule{
		APIGroups: []string{""}, Resources: []string{"secrets"}, ResourceNames: []string{named.Name}, Verbs: []string{"get"},
	})
	f.source = &v1alpha1.ScopeSource{ObjectMeta: metav1.ObjectMeta{Name: "acme"}, Spec: v1alpha1.ScopeSourceSpec{
		HackerOne: &v1alpha1.HackerOneSource{Program: f.name, SecretRef: v1alpha1.LocalReference{Name: named.Name}},
	}}
	return f
}

// start creates the ScopeSource, and deletes it when the test ends.
func (f followed) start() {
	f.create(f.source)
	f.Cleanup(func() { must(f.T, admin.Delete(context.Background(), f.source)) })
}

// publish changes the program and asks for a sync.
func (f followed) publish(state programState) {
	f.program.set(state)
	*f.syncs++
	f.patch(f.source, fmt.Sprintf(`{"metadata": {"annotations": {%q: "%d"}}}`, v1alpha1.AnnotationSync, *f.syncs))
}

// wantReady waits for the Ready condition, written as "Status/Reason".
func (f followed) wantReady(want string) *v1alpha1.ScopeSource {
	f.Helper()
	var source *v1alpha1.ScopeSource
	eventually(f.T, "Ready of the ScopeSource", want, func() string {
		source = get[v1alpha1.ScopeSource](f.space, "acme")
		return conditionOf(source.Status.Conditions, v1alpha1.ConditionReady, source.Generation)
	})
	return source
}

// wantScan waits until admission gives a scan of the host this reason.
func (f followed) wantScan(host string, reason v1alpha1.Reason) {
	f.Helper()
	eventually(f.T, "a scan of "+host, string(reason), func() string {
		switch err := f.submit(newJob(host)); {
		case err == nil:
			return string(v1alpha1.ReasonInScope)
		case strings.Contains(err.Error(), string(reason)):
			return string(reason)
		default:
			return err.Error()
		}
	})
}

package integration

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	eventsv1 "k8s.io/api/events/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"scopegate.io/scopegate/api/v1alpha1"
)

// space is one test's namespace.
type space struct {
	*testing.T
	client.Client
	name string
}

// unlabelled is the mode of a namespace that has not opted in.
const unlabelled = "(none)"

func newSpace(t *testing.T, mode string) space {
	t.Helper()
	namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{GenerateName: "test-"}}
	if mode != unlabelled {
		namespace.Labels = map[string]string{v1alpha1.LabelMode: mode}
	}
	must(t, admin.Create(t.Context(), namespace))
	return inNamespace(t, namespace.Name)
}

func inNamespace(t *testing.T, name string) space {
	return space{t, client.NewNamespacedClient(admin, name), name}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// wantError requires an error that holds each of the parts.
func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Fatalf("got error %v, want one with %q", err, part)
		}
	}
}

// eventually waits until observe returns want.
func eventually[T comparable](t *testing.T, what string, want T, observe func() T) {
	t.Helper()
	deadline := time.Now().Add(patience)
	for got := observe(); got != want; got = observe() {
		if time.Now().After(deadline) {
			t.Fatalf("%s: got %v, want %v", what, got, want)
		}
		time.Sleep(20 * time.Millisecond)
	}
}

func (s space) create(objects ...client.Object) {
	s.Helper()
	for _, object := range objects {
		must(s.T, s.Create(s.Context(), object))
	}
}

func (s space) remove(object client.Object) {
	s.Helper()
	must(s.T, s.Delete(s.Context(), object, client.PropagationPolicy(metav1.DeletePropagationBackground)))
}

func (s space) tryPatch(object client.Object, patch string) error {
	return s.Patch(s.Context(), object, client.RawPatch(types.MergePatchType, []byte(patch)))
}

func (s space) patch(object client.Object, patch string) {
	s.Helper()
	must(s.T, s.tryPatch(object, patch))
}

// grant gives a user permissions in this namespace alone.
func (s space) grant(user string, rules ...rbacv1.PolicyRule) {
	s.Helper()
	named := metav1.ObjectMeta{Name: user}
	s.create(&rbacv1.Role{ObjectMeta: named, Rules: rules}, &rbacv1.RoleBinding{
		ObjectMeta: named, RoleRef: rbacv1.RoleRef{Kind: "Role", Name: user}, Subjects: []rbacv1.Subject{{Kind: rbacv1.UserKind, Name: user}},
	})
}

// get returns nil if there is no such object.
func get[T any, P interface {
	*T
	client.Object
}](s space, name string) P {
	s.Helper()
	object := P(new(T))
	if err := s.Get(s.Context(), client.ObjectKey{Name: name}, object); err != nil {
		must(s.T, client.IgnoreNotFound(err))
		return nil
	}
	return object
}

// wantReason waits for the decision on a Finding's current spec.
func (s space) wantReason(name string, reason v1alpha1.Reason) *v1alpha1.Finding {
	s.Helper()
	var finding *v1alpha1.Finding
	eventually(s.T, "reason of Finding "+name, reason, func() v1alpha1.Reason {
		if finding = get[v1alpha1.Finding](s, name); finding.Status.ObservedGeneration != finding.Generation {
			return "(not judged)"
		}
		return finding.Status.Reason
	})
	return finding
}

func (s space) wantGadget(finding string, exists bool) {
	s.Helper()
	eventually(s.T, "whether "+finding+" has a Gadget", exists, func() bool {
		return get[v1alpha1.Gadget](s, "gadget-from-"+finding) != nil
	})
}

// wantCondition waits for a condition, written as "Status/Reason", of the Scope acme.
func (s space) wantCondition(conditionType, want string) *v1alpha1.Scope {
	s.Helper()
	var scope *v1alpha1.Scope
	eventually(s.T, "condition "+conditionType, want, func() string {
		scope = get[v1alpha1.Scope](s, "acme")
		return conditionOf(scope.Status.Conditions, conditionType, scope.Generation)
	})
	return scope
}

func conditionOf(conditions []metav1.Condition, conditionType string, generation int64) string {
	condition := meta.FindStatusCondition(conditions, conditionType)
	if condition == nil || condition.ObservedGeneration != generation {
		return "(not current)"
	}
	return fmt.Sprintf("%s/%s", condition.Status, condition.Reason)
}

// wantEvents waits until an object's Events have exactly these reasons, in any order.
func (s space) wantEvents(name string, reasons ...string) {
	s.Helper()
	slices.Sort(reasons)
	eventually(s.T, "Events of "+name, strings.Join(reasons, " "), func() string {
		return strings.Join(s.eventReasons(name), " ")
	})
}

func (s space) eventReasons(name string) []string {
	var events eventsv1.EventList
	must(s.T, s.List(s.Context(), &events, client.MatchingFields{"regarding.name": name}))
	var reasons []string
	for _, event := range events.Items {
		reasons = append(reasons, event.Reason)
	}
	slices.Sort(reasons)
	return reasons
}

func (s space) submit(job *batchv1.Job) error {
	return s.Create(s.Context(), job, client.DryRunAll)
}

func newScope(name string, hosts ...string) *v1alpha1.Scope {
	scope := &v1alpha1.Scope{ObjectMeta: metav1.ObjectMeta{Name: name}}
	for _, host := range hosts {
		scope.Spec.InScope = append(scope.Spec.InScope, v1alpha1.Rule{Host: host})
	}
	return scope
}

func numberedHosts(count int) []string {
	hosts := make([]string, count)
	for i := range hosts {
		hosts[i] = fmt.Sprintf("host-%d.example.com", i)
	}
	return hosts
}

func newFinding(name, vulnerabilityType, target string) *v1alpha1.Finding {
	return &v1alpha1.Finding{
		ObjectMeta: metav1.ObjectMeta{Name: name},
		Spec:       v1alpha1.FindingSpec{Title: "A finding", VulnerabilityType: vulnerabilityType, Target: target},
	}
}

// newJob scans one host. No node runs, so no Job ever starts.
func newJob(host string) *batchv1.Job {
	return &batchv1.Job{
		ObjectMeta: metav1.ObjectMeta{GenerateName: "scan-"},
		Spec: batchv1.JobSpec{Template: corev1.PodTemplateSpec{Spec: corev1.PodSpec{
			RestartPolicy: corev1.RestartPolicyNever,
			Containers:    []corev1.Container{{Name: "scan", Image: "instrumentisto/nmap:7.95", Args: []string{"-p", "443", host}}},
		}}},
	}
}

func withScope(job *batchv1.Job, scope string) *batchv1.Job {
	metav1.SetMetaDataLabel(&job.Spec.Template.ObjectMeta, v1alpha1.LabelScope, scope)
	return job
}

// denying is a patch that makes a host the only out-of-scope rule.
func denying(host string) string {
	return fmt.Sprintf(`{"spec": {"outOfScope": [{"host": %q}]}}`, host)
}

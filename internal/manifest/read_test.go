package manifest

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const (
	scopeHead   = "apiVersion: scopegate.io/v1alpha1\nkind: Scope\nmetadata: {name: acme}\n"
	validScope  = scopeHead + "spec:\n  inScope:\n  - host: example.com\n"
	findingHead = "apiVersion: scopegate.io/v1alpha1\nkind: Finding\nmetadata: {name: f}\nspec:\n  title: t\n  target: example.com\n"
	jobHead     = "apiVersion: batch/v1\nkind: Job\nmetadata: {name: scan}\n"
	scopeJSON   = `{"apiVersion": "scopegate.io/v1alpha1", "kind": "Scope", "metadata": {"name": "acme"}, "spec": {}}`
	findingJSON = `{"apiVersion": "scopegate.io/v1alpha1", "kind": "Finding", "metadata": {"name": "f"}, "spec": {"title": "\ud83d\ude00", "target": "a\/b"}}`
)

func readText(t testing.TB, content, namespace string) (*Set, error) {
	return Read(t.Context(), []string{"-"}, strings.NewReader(content), namespace)
}

func describe(set *Set) []string {
	var objects []string
	for _, o := range set.Objects {
		objects = append(objects, fmt.Sprintf("%s %s/%s:%d", o.Kind, o.Resource.GetNamespace(), o.Name(), o.Position("").Line))
	}
	return objects
}

func TestReadAccepts(t *testing.T) {
	inNamespace := func(manifest, namespace string) string {
		return strings.Replace(manifest, "{name:", "{namespace: "+namespace+", name:", 1)
	}
	generated := "apiVersion: batch/v1\nkind: Job\nmetadata: {generateName: scan-}\n"
	for _, c := range []struct{ name, content, namespace, want string }{
		{"documents", "# top\n---\n" + validScope + "--- # next\n\n---\n" + findingHead + "...\n", "", "Scope default/acme:3, Finding default/f:12"},
		{"JSON stream", scopeJSON + "\n\n" + findingJSON, "", "Scope default/acme:1, Finding default/f:3"},
		{"JSON between separators", scopeJSON + "\n---\n" + findingJSON, "", "Scope default/acme:1, Finding default/f:3"},
		{"JSON List", "{\"kind\": \"List\", \"apiVersion\": \"v1\", \"items\": [\n" + scopeJSON + ",\n" + findingJSON + "]}", "", "Scope default/acme:2, Finding default/f:3"},
		{"typed List", "apiVersion: batch/v1\nkind: JobList\nitems:\n- metadata: {name: a}\n- metadata: {name: b}\n", "", "Job default/a:4, Job default/b:5"},
		{"List in another spelling", "apiVersion: v1\nkind: LIST\nitems:\n- " + scopeJSON, "", "Scope default/acme:4"},
		{"Kubernetes' other kinds", "apiVersion: v1\nkind: Service\n", "", ""},
		{"empty List", "apiVersion: v1\nkind: List\nitems: []\n", "", ""},
		{"flow style", "{apiVersion: scopegate.io/v1alpha1, kind: Scope, metadata: {name: acme}, spec: {}}", "", "Scope default/acme:1"},
		{"other projects' kinds", "apiVersion: batch.volcano.sh/v1alpha1\nkind: Job\nx: 1\nx: 2\n---\napiVersion: auth.example.com/v1\nkind: Scope\n", "", ""},
		{"merge keys", scopeHead + "spec:\n  inScope:\n  - &a {host: a.example.com, ports: [443.0]}\n  - {<<: *a, host: b.example.com}\n", "", "Scope default/acme:1"},
		{"null, status and YAML 1.1 booleans", validScope + "  outOfScope:\n  suspend: no\nstatus: {revision: abc}\n", "", "Scope default/acme:1"},
		{"the same object twice", validScope + "---\n" + validScope, "", "Scope default/acme:1"},
		{"generated names", generated + "---\n" + generated, "", "Job default/scan-:1, Job default/scan-:5"},
		{"the others' namespace", inNamespace(validScope, "a") + "---\n" + jobHead, "", "Scope a/acme:1, Job a/scan:8"},
		{"the given namespace", inNamespace(validScope, "a") + "---\n" + jobHead, "b", "Scope a/acme:1, Job b/scan:8"},
		{"several namespaces", inNamespace(validScope, "a") + "---\n" + inNamespace(validScope, "b") + "---\n" + jobHead, "", "Scope a/acme:1, Scope b/acme:8, Job default/scan:15"},
	} {
		t.Run(c.name, func(t *testing.T) {
			set, err := readText(t, c.content, c.namespace)
			if err != nil {
				t.Fatal(err)
			}
			if got := strings.Join(describe(set), ", "); got != c.want || len(set.Problems()) > 0 {
				t.Errorf("got %q with problems %v; want %q", got, set.Problems(), c.want)
			}
		})
	}
}

func TestReadRefuses(t *testing.T) {
	replace := func(old, with string) string { return strings.Replace(validScope, old, with, 1) }
	for _, c := range []struct{ name, content, want string }{
		{"misspelt field", validScope + "  outofScope: []\n", "7: Scope acme: spec.outofScope: unknown field"},
		{"misplaced field", validScope + "outOfScope: []\n", "7: Scope acme: outOfScope: unknown field"},
		{"unknown metadata", replace("acme", "acme, Namespace: a"), "3: Scope acme: metadata.Namespace: unknown field"},
		{"repeated field", validScope + "  outOfScope: [{host: a.test}]\n  outOfScope: []\n", "8: Scope acme: spec.outOfScope: written twice"},
		{"repeated field in a JSON List", `{"kind": "List", "items": [` + "\n" + strings.Replace(scopeJSON, "{}", `{"suspend": true, "suspend": false}`, 1) + "]}", "2: Scope acme: spec.suspend: written twice"},
		{"missing separator", validScope + "kind: Service\n", "7: kind: written twice"},
		{"text after the end", validScope + "...\n  outOfScope: []\n", "not valid YAML"},
		{"text left of the first line", "  " + strings.ReplaceAll(validScope, "\n", "\n  ") + "\noutOfScope: []\n", "not valid YAML"},
		{"text on a separator", "--- " + scopeJSON, "1: only a comment may follow"},
		{"unquoted wildcard", "\n---\n" + replace("example.com", "*.example.com"), "8: not valid YAML or JSON: did not find expected alphabetic or numeric character; a wildcard needs quotes"},
		{"cut JSON stream", scopeJSON + "\n" + findingJSON + "\n{\"kind\":", "3: not valid JSON"},
		{"not a manifest", "example.com\n", "1: not a Kubernetes manifest"},
		{"misspelt kind", replace("Scope", "Scopes"), `1: unknown kind "Scopes"`},
		{"kind in lower case", replace("Scope", "scope"), "write kind: Scope"},
		{"unknown version", replace("v1alpha1", "v1"), "apiVersion: scopegate.io/v1alpha1"},
		{"misspelt group", replace("scopegate", "scopgate"), "apiVersion: scopegate.io/v1alpha1"},
		{"other domain", replace(".io", ".dev"), "apiVersion: scopegate.io/v1alpha1"},
		{"no apiVersion", replace("apiVersion", "apiversion"), "apiVersion: scopegate.io/v1alpha1"},
		{"misspelt Pod", "apiVersion: v1\nkind: Pods\n", `unknown kind "Pods"`},
		{"misspelt items", "apiVersion: v1\nkind: List\nItems: []\n", "a List needs a list"},
		{"Markdown fence", "```yaml\n" + validScope + "```\n", "remove the Markdown fence"},
		{"comment before JSON", "// exported\n" + scopeJSON, "comments that start with //"},
		{"comment in JSON", strings.Replace(scopeJSON, "{}", "{} // to do: fill\n", 1), "comments that start with //"},
		{"no-break space", replace("kind: ", "kind:\u00A0"), "no-break spaces"},
		{"retired version", "apiVersion: batch/v1beta1\nkind: CronJob\n", "apiVersion: batch/v1"},
		{"two versions of an object", validScope + "---\n" + replace("example.com", "example.net"), "8: Scope acme: also defined at <stdin>:1"},
		{"no spec", scopeHead, "1: Scope acme: spec: is required"},
		{"no name", replace("name: acme", ""), "metadata.name: Required value"},
		{"bad name", replace("acme", "Acme"), "3: Scope Acme: metadata.name: Invalid value"},
		{"long name", replace("acme", strings.Repeat("a", 64)), "at most 63 characters"},
		{"long Job name", strings.Replace(jobHead, "scan", strings.Repeat("a", 64), 1), "no more than 63 characters"},
		{"empty actions", validScope + "  actions: []\n", "7: Scope acme: spec.actions: must have at least 1"},
		{"unknown action", validScope + "  actions:\n  - active\n", `8: Scope acme: spec.actions[0]: Unsupported value: "active"`},
		{"null rule", validScope + "  -\n", "spec.inScope[1]: must be a map"},
		{"boolean as text", validScope + "    note: no\n", "7: Scope acme: spec.inScope[0].note: must be a string"},
		{"port that wraps around", validScope + "    ports: [4294967739]\n", "ports[0]: is out of range"},
		{"date with no time", validScope + "  notAfter: 2027-02-01\n", "7: Scope acme: spec.notAfter: Invalid value"},
		{"invalid rule", validScope + "  - note: x\n    host: '*.com'\n", "8: Scope acme: spec.inScope[1].host: "},
		{"over the maximum", findingHead + "  confidence: 80\n", "7: Finding f: spec.confidence: must be at most 1"},
		{"not a number", findingHead + "  confidence: .nan\n", "spec.confidence: must be a number"},
		{"too long", findingHead + "  summary: " + strings.Repeat("é", 4097), "has 4097 characters; the limit is 4096"},
		{"CEL rule", findingHead + "  chain:\n    steps:\n    - description: d\n", "9: Finding f: spec.chain.steps[0]: a step has either"},
		{"unknown Job field", jobHead + "spec:\n  template:\n    spec:\n      containers:\n      - name: a\n        Args: [x]\n", "9: Job scan: spec.template.spec.containers[0].Args: unknown field"},
		{"wrong type in a Job", jobHead + "spec:\n  suspend: maybe\n", "5: Job scan: spec.suspend: has the type string"},
	} {
		t.Run(c.name, func(t *testing.T) {
			set, err := readText(t, c.content, "")
			if err == nil && len(set.Problems()) > 0 {
				err = set.Problems()[0]
			}
			if err == nil || !strings.HasPrefix(err.Error(), "<stdin>:") || !strings.Contains(err.Error(), c.want) {
				t.Errorf("got %v; want %s", err, c.want)
			}
		})
	}
}

func TestReadFolder(t *testing.T) {
	dir := t.TempDir()
	for name, content := range map[string]string{
		"a/b/scope.YML": validScope, "finding.json": findingJSON, "kustomization.yaml": "resources: [a]",
		"values.yaml": "replicas: 2", "README.md": "{", ".git/job.yaml": jobHead,
	} {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.Symlink(dir, filepath.Join(dir, "a", "loop")); err != nil {
		t.Fatal(err)
	}
	set, err := Read(t.Context(), []string{filepath.Join(dir, "kustomization.yaml"), dir}, nil, "")
	if err != nil {
		t.Fatal(err)
	}
	if got, want := describe(set), []string{"Scope default/acme:1", "Finding default/f:1"}; !slices.Equal(got, want) {
		t.Errorf("got %q; want %q", got, want)
	}
}

func FuzzRead(f *testing.F) {
	for _, seed := range []string{validScope, findingHead, jobHead, scopeJSON + findingJSON, "kind: List\nitems: [" + scopeJSON + "]"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, content string) {
		set, err := readText(t, content, "")
		if err != nil {
			return
		}
		for _, problem := range set.Problems() {
			if problem.Position.Line < 1 || problem.Cause == "" {
				t.Errorf("a problem has no place or no cause: %+v", problem)
			}
		}
	})
}

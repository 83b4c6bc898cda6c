package manifest

import (
	"io/fs"
	"os"
	"path"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// The API server reads JSON, so the copy that spares us that must give the same object.
func TestFillGivesWhatJSONDoes(t *testing.T) {
	manifests := []string{
		validScope + "    ports: [443.0, 80, \"1-2\"]\n  outOfScope: []\n  notAfter: 2027-02-01T01:00:00+01:00\n",
		findingHead + "  confidence: 1\n  cwe: 79.0\n  impactShown: false\n  chain: {}\n  summary: !!binary Yf9i\n",
		jobHead + "spec: {suspend: null, template: {metadata: {labels: {a: null}, managedFields: [{fieldsV1: {}}, null]}, " +
			"spec: {volumes: [{name: v, emptyDir: {sizeLimit: 1Gi}}], containers: [{args: [], livenessProbe: {tcpSocket: {port: http}}}]}}}\n",
	}
	samples := os.DirFS("../../config/samples")
	err := fs.WalkDir(samples, ".", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || path.Ext(name) != ".yaml" {
			return err
		}
		content, err := fs.ReadFile(samples, name)
		manifests = append(manifests, string(content))
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	all, err := knownKinds()
	if err != nil {
		t.Fatal(err)
	}
	compared := map[string]bool{}
	for _, manifest := range manifests {
		documents, err := split("sample", []byte(manifest))
		if err != nil {
			t.Fatal(err)
		}
		for _, d := range documents {
			parsed, err := d.parse()
			if err != nil {
				t.Fatal(err)
			}
			known, _ := all.find(textAt(parsed.value, "apiVersion"), textAt(parsed.value, "kind"))
			if known == nil {
				continue
			}
			// decode leaves the fields admitted, with their defaults.
			got, want := known.decode("sample", parsed), known.new()
			if errs := fillFromJSON(want, parsed.value.(map[string]any)); len(errs)+len(got.Problems) > 0 {
				t.Fatalf("%s: %v %v", d.text, errs, got.Problems)
			}
			if difference := cmp.Diff(want, got.Resource); difference != "" {
				t.Errorf("%s\n%s", d.text, difference)
			}
			compared[known.Kind] = true
		}
	}
	if !compared[kindPolicy] || !compared["Job"] || !compared["ScopeSource"] {
		t.Errorf("compared only %v", compared)
	}
}

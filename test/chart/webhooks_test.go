package chart

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// The API server does not call the webhook for an update that no match condition selects, whatever the gate would say.
func TestWebhooksSeeEveryNetworkAnnotation(t *testing.T) {
	sources, err := filepath.Glob(root + "/gates/workload/*.go")
	if err != nil {
		t.Fatal(err)
	}
	var keys []string
	for _, source := range sources {
		if list := regexp.MustCompile(`(?s)\bnetworkAnnotations += [^{]*\{(.*?)\}`).FindStringSubmatch(read(t, source)); list != nil {
			keys = regexp.MustCompile(`[\w.-]+/[\w.-]+`).FindAllString(list[1], -1)
		}
	}
	if len(keys) == 0 {
		t.Fatal("gates/workload has no networkAnnotations")
	}
	_, condition, _ := strings.Cut(read(t, root+"/config/webhook/manifests.yaml"), "name: changes-labels-or-networks")
	for _, key := range keys {
		if !strings.Contains(condition, "'"+key+"'") {
			t.Errorf("a confined Pod can be given %s unjudged", key)
		}
	}
}

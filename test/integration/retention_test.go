package integration

import (
	"testing"
	"time"

	rbacv1 "k8s.io/api/rbac/v1"

	"scopegate.io/scopegate/api/v1alpha1"
	"scopegate.io/scopegate/controllers"
	"scopegate.io/scopegate/internal/controlplane"
)

func TestRetentionDeletesOnlyUntouchedRejects(t *testing.T) {
	s := newSpace(t, unlabelled)
	acme := newScope("acme", "*.example.com")
	s.create(acme)
	// The permission covers this namespace alone, which spares the other tests' Findings.
	s.grant(controlplane.ControllerUser, rbacv1.PolicyRule{
		APIGroups: []string{v1alpha1.GroupVersion.Group}, Resources: []string{"findings"}, Verbs: []string{"delete"},
	})
	imported := func(name string, change func(*v1alpha1.FindingSpec)) {
		finding := newFinding(name, "open-redirect", www)
		finding.Spec.Source.Tool = "nuclei"
		change(&finding.Spec)
		s.create(finding)
	}
	kept := map[string]func(*v1alpha1.FindingSpec){
		"passed":   func(f *v1alpha1.FindingSpec) { f.VulnerabilityType = "sqli" },
		"noted":    func(f *v1alpha1.FindingSpec) { f.Triage = v1alpha1.Triage{DuplicateOf: "original"} },
		"by-hand":  func(f *v1alpha1.FindingSpec) { f.Source.Tool = "" },
		"blocked":  func(f *v1alpha1.FindingSpec) { f.ScopeRef = &v1alpha1.LocalReference{Name: "absent"} },
		"shrunk":   func(f *v1alpha1.FindingSpec) { f.Target = "api.example.com" },
		"step":     func(*v1alpha1.FindingSpec) {},
		"original": func(*v1alpha1.FindingSpec) {},
		"chained": func(f *v1alpha1.FindingSpec) {
			f.Imported.Chain = &v1alpha1.Chain{Impact: "token theft", Steps: []v1alpha1.ChainStep{{FindingRef: &v1alpha1.LocalReference{Name: "step"}}}}
		},
	}
	for name, change := range kept {
		imported(name, change)
	}
	s.wantReason("chained", v1alpha1.ReasonChainOnly)
	s.wantReason("shrunk", v1alpha1.ReasonExcluded)
	s.patch(acme, denying("api.example.com"))
	s.wantReason("shrunk", v1alpha1.ReasonOutOfScope)

	runControllerWith(t, controllers.Options{Namespace: ownNamespace, RejectedRetention: 2 * time.Second})
	imported("noise", func(*v1alpha1.FindingSpec) {})
	imported("outside", func(f *v1alpha1.FindingSpec) { f.Target = "example.org" })
	for _, name := range []string{"noise", "outside"} {
		eventually(t, "whether "+name+" is gone", true, func() bool { return get[v1alpha1.Finding](s, name) == nil })
	}
	s.wantGadget("noise", false)
	for name := range kept {
		if get[v1alpha1.Finding](s, name) == nil {
			t.Errorf("%s was deleted", name)
		}
	}
}

package integration

import (
	"bytes"
	"os"
	"testing"

	networkingv1 "k8s.io/api/networking/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"
)

func TestUsersCannotWriteNetworkPolicies(t *testing.T) {
	manifests, err := os.ReadFile("../../config/rbac/user_roles.yaml")
	must(t, err)
	documents := bytes.Split(manifests, []byte("\n---\n"))[1:]
	if len(documents) != 3 {
		t.Fatalf("got %d roles, want the owner's, the tester's and the viewer's", len(documents))
	}
	for _, document := range documents {
		var role rbacv1.ClusterRole
		must(t, yaml.Unmarshal(document, &role))
		t.Run(role.Name, func(t *testing.T) {
			s := newSpace(t, unlabelled)
			existing := &networkingv1.NetworkPolicy{ObjectMeta: metav1.ObjectMeta{Name: denyPolicy}}
			s.create(existing)
			s.grant(role.Name, role.Rules...)
			asUser, err := client.New(plane.As(role.Name), client.Options{})
			must(t, err)
			user := space{t, client.NewNamespacedClient(asUser, s.name), s.name}

			eventually(t, "listing NetworkPolicies", nil, func() error { return user.List(t.Context(), &networkingv1.NetworkPolicyList{}) })
			for verb, err := range map[string]error{
				"create": user.Create(t.Context(), openingPolicy(nil)),
				"update": user.Update(t.Context(), existing),
				"patch":  user.tryPatch(existing, `{"spec": {"egress": [{}]}}`),
				"delete": user.Delete(t.Context(), existing),
			} {
				if !apierrors.IsForbidden(err) {
					t.Errorf("%s: got %v, want Forbidden", verb, err)
				}
			}
		})
	}
}

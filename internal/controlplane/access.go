package controlplane

import (
	"context"
	"errors"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"scopegate.io/scopegate/api/v1alpha1"
)

// The names in config/rbac.
const (
	ControllerNamespace = "scopegate-system"
	// ControllerUser is also the name of its roles.
	ControllerUser = "scopegate-controller"
)

// Admin returns an administrator's client for Kubernetes' kinds and ours, with no limit on its rate.
func (p *Plane) Admin(warnings rest.WarningHandler) (client.WithWatch, error) {
	kinds := runtime.NewScheme()
	if err := errors.Join(scheme.AddToScheme(kinds), v1alpha1.AddToScheme(kinds)); err != nil {
		return nil, err
	}
	config := rest.CopyConfig(p.Config)
	config.QPS, config.WarningHandler = -1, warnings
	return client.NewWithWatch(config, client.Options{Scheme: kinds})
}

// As returns the access of a user, who has only the permissions that were granted to that name.
func (p *Plane) As(user string) *rest.Config {
	config := rest.CopyConfig(p.Config)
	config.Impersonate.UserName = user
	return config
}

// GrantController makes ControllerNamespace, and gives ControllerUser the roles in config/rbac/role.yaml, which is at path.
func GrantController(ctx context.Context, admin client.Client, path string) error {
	roles, err := ReadObjects(path)
	if err != nil {
		return err
	}
	subjects := []rbacv1.Subject{{Kind: rbacv1.UserKind, Name: ControllerUser}}
	objects := []client.Object{
		&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: ControllerNamespace}},
		&rbacv1.ClusterRoleBinding{
			ObjectMeta: metav1.ObjectMeta{Name: ControllerUser},
			Subjects:   subjects, RoleRef: rbacv1.RoleRef{Kind: "ClusterRole", Name: ControllerUser},
		},
		&rbacv1.RoleBinding{
			ObjectMeta: metav1.ObjectMeta{Name: ControllerUser, Namespace: ControllerNamespace},
			Subjects:   subjects, RoleRef: rbacv1.RoleRef{Kind: "Role", Name: ControllerUser},
		},
	}
	for _, role := range roles {
		objects = append(objects, role)
	}
	for _, object := range objects {
		if err := admin.Create(ctx, object); err != nil {
			return fmt.Errorf("granting the controller's permissions: %w", err)
		}
	}
	return nil
}

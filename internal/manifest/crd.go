package manifest

import (
	"fmt"
	"io/fs"
	"sync"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/yaml"

	"scopegate.io/scopegate/api/v1alpha1"
	"scopegate.io/scopegate/config"
)

// definition is the part of a CustomResourceDefinition that says what may be stored.
type definition struct {
	Spec struct {
		Group    string
		Scope    string
		Names    struct{ Kind string }
		Versions []struct {
			Name   string
			Schema struct{ OpenAPIV3Schema *fieldSchema }
		}
	}
}

// knownKinds reads our kinds from the generated CRDs, so that a new kind or bound needs no
// change here.
var knownKinds = sync.OnceValues(func() (kinds, error) {
	scheme := runtime.NewScheme()
	if err := v1alpha1.AddToScheme(scheme); err != nil {
		return nil, err
	}
	files, err := fs.Glob(config.CRDs, "crd/*.yaml")
	if err != nil {
		return nil, err
	}
	var all kinds
	for _, file := range files {
		defined, err := readDefinition(file, scheme)
		if err != nil {
			return nil, fmt.Errorf("built-in %s: %w", file, err)
		}
		all = append(all, defined...)
	}
	return append(all, builtInKinds()...), nil
})

func readDefinition(file string, scheme *runtime.Scheme) (kinds, error) {
	content, err := config.CRDs.ReadFile(file)
	if err != nil {
		return nil, err
	}
	var crd definition
	if err := yaml.Unmarshal(content, &crd); err != nil {
		return nil, err
	}
	var defined kinds
	for _, version := range crd.Spec.Versions {
		name := schema.GroupVersionKind{Group: crd.Spec.Group, Version: version.Name, Kind: crd.Spec.Names.Kind}
		empty, err := scheme.New(name)
		if err != nil {
			return nil, err
		}
		version.Schema.OpenAPIV3Schema.listDefaults()
		defined = append(defined, kind{
			GroupVersionKind: name,
			new:              func() Resource { return empty.DeepCopyObject().(Resource) },
			clusterWide:      crd.Spec.Scope == "Cluster",
			schema:           version.Schema.OpenAPIV3Schema,
		})
	}
	return defined, nil
}

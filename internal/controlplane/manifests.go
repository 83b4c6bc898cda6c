package controlplane

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/yaml"

	"scopegate.io/scopegate/config"
)

func customResources() ([]*apiextensionsv1.CustomResourceDefinition, error) {
	names, err := fs.Glob(config.CRDs, "crd/*.yaml")
	if err != nil {
		return nil, err
	}
	var all []*apiextensionsv1.CustomResourceDefinition
	for _, name := range names {
		data, err := config.CRDs.ReadFile(name)
		if err != nil {
			return nil, err
		}
		definitions, err := decode[apiextensionsv1.CustomResourceDefinition](data)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		all = append(all, definitions...)
	}
	return all, nil
}

// ReadObjects returns the objects in a YAML file.
func ReadObjects(path string) ([]*unstructured.Unstructured, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return decode[unstructured.Unstructured](data)
}

// decode returns the objects of a YAML stream, without its empty documents.
func decode[T any](data []byte) ([]*T, error) {
	var objects []*T
	decoder := yaml.NewYAMLToJSONDecoder(bytes.NewReader(data))
	for {
		var object *T
		switch err := decoder.Decode(&object); {
		case errors.Is(err, io.EOF):
			return objects, nil
		case err != nil:
			return nil, err
		case object != nil:
			objects = append(objects, object)
		}
	}
}

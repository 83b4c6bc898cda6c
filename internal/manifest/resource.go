package manifest

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"
	strictjson "sigs.k8s.io/json"
)

// decode makes an object of a tree whose value is a map.
func (k *kind) decode(file string, t tree) *Object {
	fields, _ := t.value.(map[string]any)
	object := &Object{Kind: k.Kind, Resource: k.new(), File: file, place: t.place}
	// The API server ignores a new object's status.
	delete(fields, "status")

	var errs field.ErrorList
	for _, path := range t.duplicates {
		errs = append(errs, invalid(field.NewPath(path), "written twice; merge the two"))
	}
	if k.schema != nil {
		errs = append(errs, k.schema.admit(fields, nil)...)
	}
	if len(errs) == 0 {
		errs = k.fill(object.Resource, fields)
	}
	object.Resource.SetName(textAt(fields["metadata"], "name"))
	if k.clusterWide {
		object.Resource.SetNamespace("")
	} else {
		object.Resource.SetNamespace(textAt(fields["metadata"], "namespace"))
	}
	if len(errs) == 0 {
		errs = k.validateMetadata(object.Resource)
	}
	for _, err := range errs {
		if err.Field == (*field.Path)(nil).String() {
			err.Field = ""
		}
	}
	object.Problems = object.problems(errs)
	slices.SortFunc(object.Problems, func(a, b Problem) int {
		return cmp.Or(cmp.Compare(a.Position.Line, b.Position.Line), cmp.Compare(a.Field, b.Field))
	})
	return object
}

// fill sets a resource's fields, by their exact names. What a schema has admitted is copied as it is.
// The rest goes by way of JSON, which is slower, but checks names, types and ranges.
func (k *kind) fill(resource Resource, fields map[string]any) field.ErrorList {
	if k.schema != nil {
		admitted := maps.Clone(fields)
		delete(admitted, "metadata")
		if runtime.DefaultUnstructuredConverter.FromUnstructured(admitted, resource) == nil {
			fields = map[string]any{"metadata": fields["metadata"]}
		}
	}
	return fillFromJSON(resource, fields)
}

func fillFromJSON(resource Resource, fields map[string]any) field.ErrorList {
	content, err := json.Marshal(fields)
	if err != nil {
		return field.ErrorList{invalid(nil, "%v", err)}
	}
	unknown, err := strictjson.UnmarshalStrict(content, resource, strictjson.DisallowUnknownFields)
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		found, _, _ := strings.Cut(mismatch.Value, " ")
		return field.ErrorList{invalid(field.NewPath(mismatch.Field), "has the type %s, and must be %s", found, mismatch.Type)}
	}
	if err != nil {
		return field.ErrorList{invalid(nil, "%v", err)}
	}
	var errs field.ErrorList
	for _, path := range fieldPaths(unknown) {
		errs = append(errs, invalid(field.NewPath(path), "unknown field"))
	}
	return errs
}

func (k *kind) validateMetadata(resource Resource) field.ErrorList {
	metadata := metav1.ObjectMeta{
		Name:         resource.GetName(),
		GenerateName: resource.GetGenerateName(),
		Namespace:    cmp.Or(resource.GetNamespace(), metav1.NamespaceDefault),
		Labels:       resource.GetLabels(),
		Annotations:  resource.GetAnnotations(),
	}
	if metadata.Name == "" && metadata.GenerateName != "" {
		metadata.Name = "generated"
	}
	return apivalidation.ValidateObjectMeta(&metadata, true, func(name string, prefix bool) []string {
		if !prefix && k.nameLimit > 0 && len(name) > k.nameLimit {
			return []string{fmt.Sprintf("must be no more than %d characters", k.nameLimit)}
		}
		return apivalidation.NameIsDNSSubdomain(name, prefix)
	}, field.NewPath("metadata"))
}

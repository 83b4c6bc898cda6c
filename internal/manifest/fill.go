package manifest

import (
	"encoding/json"
	"errors"
	"reflect"
	"slices"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/util/validation/field"
	strictjson "sigs.k8s.io/json"
)

// fill sets a resource's fields, by their exact names, as decoding their JSON would.
func fill(resource Resource, fields map[string]any) field.ErrorList {
	top := reflect.ValueOf(resource).Elem()
	if assign(top, fields) {
		return nil
	}
	// Decoded from the top, the errors have their whole paths.
	top.SetZero()
	return fillFromJSON(resource, fields)
}

// assign copies text, lists and structs, which is most of any manifest, and leaves the rest to JSON.
// apimachinery's converter is slower, since it visits absent fields too, and it lets numbers overflow.
func assign(into reflect.Value, value any) (ok bool) {
	if into.Kind() == reflect.Pointer && value != nil {
		into.Set(reflect.New(into.Type().Elem()))
		into = into.Elem()
	}
	switch value := value.(type) {
	case string:
		if into.Kind() == reflect.String {
			into.SetString(value)
			return true
		}
	case []any:
		if into.Kind() == reflect.Slice {
			into.Set(reflect.MakeSlice(into.Type(), len(value), len(value)))
			for i, item := range value {
				if !assign(into.Index(i), item) {
					return false
				}
			}
			return true
		}
	case map[string]any:
		if indexes := fieldIndexes(into.Type()); indexes != nil {
			for name, child := range value {
				if index, known := indexes[name]; !known || !assign(into.FieldByIndex(index), child) {
					return false
				}
			}
			return true
		}
	}
	return fillFromJSON(into.Addr().Interface(), value) == nil
}

var fieldIndexesByType sync.Map

// fieldIndexes finds a struct's fields by their JSON names. It is nil for any other type, and for
// a struct that decodes itself.
func fieldIndexes(t reflect.Type) map[string][]int {
	if known, found := fieldIndexesByType.Load(t); found {
		return known.(map[string][]int)
	}
	var indexes map[string][]int
	if t.Kind() == reflect.Struct && !reflect.PointerTo(t).Implements(reflect.TypeFor[json.Unmarshaler]()) {
		indexes = map[string][]int{}
		for f := range t.Fields() {
			switch name, _, _ := strings.Cut(f.Tag.Get("json"), ","); {
			case name == "" && f.Anonymous:
				for name, index := range fieldIndexes(f.Type) {
					indexes[name] = slices.Concat(f.Index, index)
				}
			case name != "" && name != "-":
				indexes[name] = f.Index
			}
		}
	}
	fieldIndexesByType.Store(t, indexes)
	return indexes
}

func fillFromJSON(into, value any) field.ErrorList {
	content, err := json.Marshal(value)
	if err != nil {
		return field.ErrorList{invalid(nil, "%v", err)}
	}
	unknown, err := strictjson.UnmarshalStrict(content, into, strictjson.DisallowUnknownFields)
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

// Package lenient holds JSON types for fields that tools write in more than one shape.
package lenient

import "encoding/json"

// List is a JSON array, or its only item written without one.
type List[T any] []T

// UnmarshalJSON takes null as no list.
func (l *List[T]) UnmarshalJSON(raw []byte) error {
	if raw[0] == '[' || string(raw) == "null" {
		return json.Unmarshal(raw, (*[]T)(l))
	}
	*l = make([]T, 1)
	return json.Unmarshal(raw, &(*l)[0])
}

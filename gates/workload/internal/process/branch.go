package process

import (
	"maps"
)

// Size is the number of entries that a copy or a look-up handles.
func (f *Files) Size() int { return len(f.known) + len(f.clobbered) + len(f.mounts) }

// Clone returns a copy for one branch of a script.
func (f *Files) Clone() *Files {
	clone := *f
	clone.known, clone.clobbered = maps.Clone(f.known), maps.Clone(f.clobbered)
	return &clone
}

// Merge keeps only what also holds after another branch.
func (f *Files) Merge(other *Files) {
	f.forget(func(file string) bool {
		content, known := other.known[file]
		return !known || content != f.known[file]
	})
	for file := range other.known {
		if _, known := f.known[file]; !known {
			f.clobbered[file+exactEnd] = true
		}
	}
	maps.Copy(f.clobbered, other.clobbered)
}

// KnowsSame reports whether the same files have the same known content.
func (f *Files) KnowsSame(other *Files) bool { return maps.Equal(f.known, other.known) }

// Equal reports whether both also agree on what is unknown.
func (f *Files) Equal(other *Files) bool {
	return maps.Equal(f.known, other.known) && maps.Equal(f.clobbered, other.clobbered)
}

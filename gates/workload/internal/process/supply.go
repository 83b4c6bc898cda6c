package process

import (
	"maps"
	"path"
	"slices"
	"strings"

	"scopegate.io/scopegate/gates/workload/internal/opaque"
)

// Supplies reports whether the Pod, not the image, may have put something at or below file.
// Output with a name of unknown start does not count.
func (f *Files) Supplies(file string) bool {
	innermost := f.mountOf(file)
	for i := range f.mounts {
		m := &f.mounts[i]
		if (m == innermost || Within(m.Path, file)) && m.supplies(file) {
			return true
		}
	}
	for _, written := range slices.Concat(slices.Collect(maps.Keys(f.known)), slices.Collect(maps.Keys(f.clobbered)), f.Log.Volatile) {
		written, exact := strings.CutSuffix(written, exactEnd)
		_, known := f.known[written]
		if Within(written, file) || mayAlias(written, file) ||
			!exact && !known && path.IsAbs(written) && Within(file, opaque.Prefix(strings.TrimSuffix(written, "/"))) {
			return true
		}
	}
	return false
}

// MayHold reports whether the Pod may have supplied a file whose path starts with prefix.
func (f *Files) MayHold(prefix string) bool {
	m := f.mountOf(prefix)
	return m != nil && (!m.Scratch || m.Shared) ||
		slices.ContainsFunc(f.Places(), func(place string) bool { return strings.HasPrefix(place, prefix) })
}

// Places lists the mount points and the paths that were written.
func (f *Files) Places() []string {
	places := slices.Concat(slices.Collect(maps.Keys(f.known)), slices.Collect(maps.Keys(f.clobbered)))
	for _, m := range f.mounts {
		places = append(places, m.Path)
		if m.Path == "/home" {
			places = append(places, "/home/user")
		}
	}
	slices.Sort(places)
	return places
}

// MountPoints lists where volumes are mounted.
func (f *Files) MountPoints() []string {
	points := make([]string, len(f.mounts))
	for i, m := range f.mounts {
		points[i] = m.Path
	}
	return points
}

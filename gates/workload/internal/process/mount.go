package process

import (
	"strings"
)

// Mount is a volume as one container sees it. With neither Load nor Scratch, nothing in it is known.
type Mount struct {
	Path string
	// Origin names the volume for a person.
	Origin string
	// Load returns the files of a read-only volume by relative path: "." for a mount of one file.
	// It fails where not even their names are known.
	Load func() (map[string]string, error)
	// Scratch is a volume that starts empty, or with what earlier containers wrote.
	Scratch bool
	// Shared says that something else may write to a scratch volume meanwhile.
	Shared   bool
	ReadOnly bool
}

func (m *Mount) relative(file string) (string, bool) {
	switch {
	case file == m.Path:
		return ".", true
	case Within(file, m.Path):
		return strings.TrimPrefix(file[len(m.Path):], "/"), true
	}
	return "", false
}

// supplies reports whether the volume may hold something at or below file.
func (m *Mount) supplies(file string) bool {
	relative, inside := m.relative(file)
	switch {
	case !inside && !Within(m.Path, file):
		return false
	case m.Scratch:
		return m.Shared
	case m.Load == nil || !inside:
		return true
	}
	files, err := m.Load()
	for name := range files {
		if relative == "." || Within(name, relative) {
			return true
		}
	}
	return err != nil
}

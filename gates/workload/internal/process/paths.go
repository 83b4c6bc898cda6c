package process

import (
	"path"
	"slices"
	"strings"

	"scopegate.io/scopegate/gates/workload/internal/opaque"
)

// ImageDir stands for an image's working directory where no profile states it.
const ImageDir = "/(workdir)"

// HomeDir stands for the home directory of the image's user.
const HomeDir = ImageDir + "/(home)"

// SharedMemory is a folder among the devices, and stays writable under a read-only root.
const SharedMemory = "/dev/shm"

// Path makes a file name absolute.
func (p Process) Path(name string) string {
	if path.IsAbs(name) || name != "" && opaque.Wild(name[:1]) {
		return path.Clean(name)
	}
	if Within(p.Dir, ImageDir) && !Within(path.Join(p.Dir, name), ImageDir) {
		return opaque.Text + path.Join("/", name)
	}
	return path.Join(p.Dir, name)
}

// Within reports whether file is folder or lies below it.
func Within(file, folder string) bool {
	return file == folder || folder == "/" && path.IsAbs(file) || strings.HasPrefix(file, folder+"/")
}

// exactEnd ends a pattern that stands for one file, and not for all that start like it.
const exactEnd = "\n"

// Matches reports whether file could be among those whose paths start with one of the patterns.
func Matches(patterns []string, file string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		// The working directory could be anywhere.
		if rest, relative := strings.CutPrefix(pattern, ImageDir); relative {
			pattern = opaque.Text + rest
		} else if Within(file, ImageDir) && mayAlias(strings.TrimSuffix(pattern, exactEnd), file) {
			return true
		}
		if bracket := strings.IndexByte(pattern, '['); bracket >= 0 {
			pattern = pattern[:bracket]
		}
		return opaque.MayStart(file+exactEnd, pattern)
	})
}

// Named leaves out writes to who knows where: an output file's unknown name is taken to be harmless.
func Named(written []string) []string {
	return slices.DeleteFunc(slices.Clone(written), func(file string) bool { return opaque.Prefix(file) == "" })
}

// mayAlias goes by the last name alone where a folder is not known.
func mayAlias(a, b string) bool {
	return a == b || (Within(a, ImageDir) || Within(b, ImageDir)) && path.Base(a) == path.Base(b)
}

func show(file string) string { return strings.TrimPrefix(file, ImageDir+"/") }

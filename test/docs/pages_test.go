package docs

import (
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"testing"
)

const root = "../.."

// page is a Markdown file, named by its path in the repository.
type page struct {
	name string
	// prose is the file with its fenced blocks blanked, so that line numbers hold.
	prose  []string
	blocks []block
}

// block is fenced code. Info is what follows the opening fence, and section the heading above it.
type block struct {
	info, section, text string
	line                int
}

func read(t *testing.T, name string) string {
	t.Helper()
	content, err := os.ReadFile(path.Join(root, name))
	must(t, err)
	return string(content)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// files lists the files below some folders of the repository whose names end in suffix.
func files(t *testing.T, suffix string, folders ...string) []string {
	t.Helper()
	var names []string
	for _, folder := range folders {
		must(t, fs.WalkDir(os.DirFS(root), folder, func(name string, _ fs.DirEntry, err error) error {
			if strings.HasSuffix(name, suffix) {
				names = append(names, name)
			}
			return err
		}))
	}
	if len(names) == 0 {
		t.Fatalf("no %s file in %v", suffix, folders)
	}
	return names
}

func readPage(t *testing.T, name string) page {
	t.Helper()
	p := page{name: name, prose: strings.Split(read(t, name), "\n")}
	var open *block
	var indent, section string
	for i, line := range p.prose {
		before, info, fence := strings.Cut(line, "```")
		fence = fence && strings.TrimSpace(before) == ""
		switch {
		case fence && open == nil:
			open, indent = &block{info: info, section: section, line: i + 1}, before
		case fence:
			p.blocks, open = append(p.blocks, *open), nil
		case open != nil:
			open.text += strings.TrimPrefix(line, indent) + "\n"
		default:
			if match := heading.FindStringSubmatch(line); match != nil {
				section = match[1]
			}
			continue
		}
		p.prose[i] = ""
	}
	if open != nil {
		t.Fatalf("%s:%d: the block is never closed", name, open.line)
	}
	return p
}

func allPages(t *testing.T) []page {
	t.Helper()
	var pages []page
	for _, name := range slices.Concat([]string{"README.md", "CONTRIBUTING.md", "test/compat/README.md"}, files(t, ".md", "docs")) {
		pages = append(pages, readPage(t, name))
	}
	return pages
}

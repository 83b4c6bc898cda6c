package scopes

import (
	"errors"
	"regexp"
	"slices"
	"strings"
)

var (
	foreignText = regexp.MustCompile(`(?im)\A\s*<(?:!doctype|html|\?xml)|^apiVersion:|^\s*[\[{]?\s*\{?"\w+"\s*:`)
	htmlComment = regexp.MustCompile(`(?s)<!--.*?-->`)
	ruling      = regexp.MustCompile("^(?:```.*|~~~.*|[-=*_|:+\\s]*)$")
	listMarker  = regexp.MustCompile(`^(?:[-*+•●]|\d+[.)])\s+(?:\[[xX]\]\s+)?`)
	announces   = regexp.MustCompile(`(?i)\b(?:the following|these|below)\b`)
	lineComment = regexp.MustCompile(`\s+(?:#|//)\s*`)

	listHeading  = regexp.MustCompile(`(?i)\bscope\b|^\W*(?:authori[sz]ed |allowed )?(?:targets|assets|domains|hosts|ips|urls)\W*$`)
	kindsHeading = regexp.MustCompile(`(?i)vuln|finding|issue|bug|class|report|qualifying|attack`)
	asideHeading = regexp.MustCompile(`(?i)third.part|contact|account|credential|reference|note|rule|link|resource|future|pending|former|removed`)
)

// textLine is one line of scope.md or of a plain list.
type textLine struct {
	text, marker string
	// level is a heading's depth, and 0 for other lines.
	level int
}

// labelLevel is the depth of a heading that is a line in bold, or ends with a colon.
const labelLevel = 7

func readText(content string) (Program, error) {
	if offset, separator, found := csvHeader(content); found {
		return readCSV(content, offset, separator)
	}
	if strings.Count(content, "\n") > 4*maxEntries {
		return Program{}, errTooManyEntries
	}
	var lines []textLine
	for line := range strings.Lines(tabsAsTables(plainLetters(htmlComment.ReplaceAllString(content, "")))) {
		if len(line) > maxEntrySize {
			return Program{}, errors.New("not a scope in a known format: a line is longer than the limit of 16 KiB")
		}
		if line = strings.TrimSpace(line); !ruling.MatchString(line) {
			lines = append(lines, splitLine(line))
		}
	}
	document := isDocument(lines)
	if foreignText.MatchString(content) && (!document || strings.HasPrefix(content, "<")) {
		return Program{}, errUnknownFormat
	}
	reader := textReader{program: Program{handWritten: true}, document: document}
	reader.read(lines)
	if !document && !slices.ContainsFunc(reader.program.Entries, func(e Entry) bool { return namesPlace(e.Text) || strings.Contains(e.Text, ".") }) {
		return Program{}, errUnknownFormat
	}
	return reader.program, nil
}

// isDocument tells scope.md from a plain list, in which every line is allowed until one denies.
func isDocument(lines []textLine) bool {
	// "Not in scope" alone may be a plain list's comment, but not beside sections of other things.
	hasSections := slices.ContainsFunc(lines, func(l textLine) bool {
		return (l.level > 1 || l.level == 1 && asideHeading.MatchString(l.text)) && !headingDenies(l.text)
	})
	return slices.ContainsFunc(lines, func(l textLine) bool {
		return l.level > 0 && allowHeading.MatchString(l.text) && (hasSections || !headingDenies(l.text)) ||
			strings.HasPrefix(l.text, "|") || inlineList.MatchString(l.text) && l.marker != ""
	}) || slices.ContainsFunc(lines, textLine.opensList) && !slices.ContainsFunc(lines, textLine.bareTarget)
}

func splitLine(line string) textLine {
	if title := strings.TrimLeft(line, "#"); title != line {
		return textLine{text: strings.TrimSpace(title), level: min(len(line)-len(title), labelLevel-1)}
	}
	if title, comment := strings.CutPrefix(line, "//"); comment {
		return textLine{text: title, level: 1}
	}
	marker := listMarker.FindString(line)
	l := textLine{text: line[len(marker):], marker: strings.TrimSpace(marker)}
	bare := strings.Trim(l.text, "*_[] ")
	titled := marker == "" && len(strings.Fields(bare)) <= 4 && (bare != l.text || denyHeading.MatchString(bare) || allowHeading.MatchString(bare))
	titled = titled || denyHeading.MatchString(bare) && announces.MatchString(bare) && !everyOther.MatchString(bare) && marker == ""
	if (strings.HasSuffix(bare, ":") || titled) && !namesPlace(bare) && !strings.Contains(bare, "|") && !barePath.MatchString(bare) && !inlineList.MatchString(l.text) {
		l.text, l.level = strings.ReplaceAll(bare, "_", " "), labelLevel
	}
	return l
}

func (l textLine) opensList() bool {
	return l.level > 0 && listHeading.MatchString(l.text) && !denyHeading.MatchString(l.text)
}

func (l textLine) bareTarget() bool {
	if l.level > 0 || l.marker != "" {
		return false
	}
	found, prose := placesIn(lineComment.Split(l.text, 2)[0])
	return len(found) > 0 && !prose
}

// section is what a heading says of the lines below it.
type section struct {
	level int
	list  side
	// inherited is false for a heading such as "Scope", which may be the title of the whole page.
	inherited bool
}

type textReader struct {
	program Program
	// document is true for scope.md, where a dash is a bullet. In a plain list it marks a deny.
	document bool
	open     []section
	// lastList is the side of the last heading that stated one.
	lastList side
	header   []string
}

func (r *textReader) read(lines []textLine) {
	for len(lines) > 0 {
		if lines[0].level > 0 {
			if r.document && aboutAutomation.MatchString(lines[0].text) {
				r.addScanningBan(lines[0].text)
			}
			r.enter(lines[0])
			lines = lines[1:]
			continue
		}
		end := slices.IndexFunc(lines, func(l textLine) bool { return l.level > 0 })
		if end < 0 {
			end = len(lines)
		}
		// Among bare targets, a dash is no bullet.
		dashDenies := !r.document || slices.ContainsFunc(lines[:end], textLine.bareTarget)
		for _, line := range lines[:end] {
			r.add(line, dashDenies)
		}
		lines = lines[end:]
	}
}

func (r *textReader) enter(heading textLine) {
	r.header = nil
	denies, unsettled := headingDenies(heading.text), unsettledHeading.MatchString(heading.text)
	stated := denies || allowHeading.MatchString(heading.text)
	// A label such as "Web:" stays within the label "Out of scope:" before it.
	r.open = slices.DeleteFunc(r.open, func(s section) bool { return s.level >= heading.level && (heading.level < labelLevel || stated) })
	next, parent := section{level: heading.level, inherited: true}, section{}
	if len(r.open) > 0 {
		parent = r.open[len(r.open)-1]
	}
	switch {
	case (denies || parent.list >= denied && !stated) && kindsHeading.MatchString(heading.text):
		next.list = excludedKinds
	case denies:
		next.list = denied
	case stated && !kindsHeading.MatchString(heading.text) && !unsettled:
		next.list = allowed
	case parent.list >= denied:
		next.list = parent.list
	case unsettled, asideHeading.MatchString(heading.text):
	case parent.inherited && parent.list == allowed:
		next.list = allowed
	case heading.opensList():
		next.list, next.inherited = allowed, false
	}
	if stated {
		r.lastList = next.list
	}
	if heading.level == labelLevel && len(r.open) > 1 && parent.level == labelLevel {
		r.open = r.open[:len(r.open)-1]
	}
	r.open = append(r.open, next)
	// "### admin.example.com" under "Out of scope" is an entry too.
	if next.list == denied && namesPlace(heading.text) && !stated {
		r.program.addLine(Entry{Text: heading.text}, denied)
	}
}

// listFor is the side of the list that a line stands in.
func (r *textReader) listFor(line textLine) side {
	var current section
	if len(r.open) > 0 {
		current = r.open[len(r.open)-1]
	}
	switch {
	case r.lastList >= denied && (!r.document || current.list == unstated && line.bareTarget()):
		// A comment does not end a list of denies.
		return r.lastList
	case !r.document && (current.level < labelLevel || current.list == allowed):
		return allowed
	case current.list == unstated && current.level == 1 && r.lastList == allowed && line.bareTarget():
		return allowed
	}
	return current.list
}

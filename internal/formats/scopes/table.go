package scopes

import (
	"regexp"
	"slices"
	"strings"
)

var (
	targetColumn = regexp.MustCompile(`^(?:target|asset|identifier|host|hostname|url|domain|endpoint|address|ip|cidr|range|pattern)s?$`)
	noLimit      = regexp.MustCompile(`(?i)^(?:[-–—*/\s]*|all(?: \w+)?|any|n/a)$`)
	portCell     = regexp.MustCompile(`^\d+(?:-\d+)?(?:[, ]+\d+(?:-\d+)?)*$`)
	loneCell     = regexp.MustCompile(`^[\w*]\S*\s*$`)
)

// tabsAsTables gives bars to cells pasted from a spreadsheet, where a column says what is in scope.
func tabsAsTables(content string) string {
	var out strings.Builder
	inTable := false
	for line := range strings.Lines(content) {
		if !strings.Contains(line, "\t") {
			// Editors trim the tabs from a row that has only its first cell.
			inTable = inTable && loneCell.MatchString(line) && namesPlace(line)
		} else if names := columnNames(strings.Split(strings.TrimSpace(line), "\t")); len(names) > 1 && !namesPlace(line) {
			inTable = inTable || slices.Contains(names, "outofscope") ||
				slices.ContainsFunc(names, targetColumn.MatchString) && slices.ContainsFunc(names, func(name string) bool { return name != "status" && statusKey.MatchString(name) })
		}
		if inTable {
			line = "|" + strings.NewReplacer("|", `\|`, "\t", "|", "\n", "").Replace(line) + "|\n"
		}
		out.WriteString(line)
	}
	return out.String()
}

func cellsOf(row string) []string {
	cells := strings.Split(strings.TrimSuffix(strings.TrimPrefix(strings.ReplaceAll(row, `\|`, "\x00"), "|"), "|"), "|")
	for i := range cells {
		cells[i] = unformat(strings.ReplaceAll(cells[i], "\x00", "|"))
	}
	return cells
}

// targetIn picks the cell that holds a row's target: by the header, and else the first that names a place.
func (r *textReader) targetIn(cells []string, list side) int {
	column, firstPlace := slices.IndexFunc(r.header, targetColumn.MatchString), slices.IndexFunc(cells, namesPlace)
	switch {
	case column < 0 || column >= len(cells):
	case namesPlace(cells[column]):
		return column
	case !slices.ContainsFunc(r.header[column+1:], targetColumn.MatchString) && (list < denied || firstPlace < 0):
		return column
	}
	return max(0, firstPlace)
}

func (r *textReader) addRow(row string, list side) {
	cells := cellsOf(row)
	if r.header == nil && !slices.ContainsFunc(cells, namesPlace) {
		r.header = columnNames(cells)
		return
	}
	column := r.targetIn(cells, list)
	entry := Entry{Text: cells[column]}
	if rest, marked := cutDenyMark(entry.Text); marked && namesPlace(rest) {
		entry.Text, list = rest, denied
	}
	var remarks []string
	var ports, path string
	for i, cell := range cells {
		name := ""
		if i < len(r.header) {
			name = r.header[i]
		}
		yes, known := truths[keyword(cell)]
		switch {
		case name == "outofscope" || name == "excluded":
			if yes || namesPlace(cell) && i == column {
				list = denied
			} else if !known {
				r.program.addLine(Entry{Text: cell}, denied)
			}
		case i == column && name == "inscope" && list == unstated:
			list = allowed
		case i == column || secretsKey.MatchString(name):
		case name == "type" || name == "assettype":
			if entry.Kind = kindOf(cell); entry.Kind == KindUnknown {
				entry.Kind = KindOther
			}
		case (name == "port" || name == "ports") && !noLimit.MatchString(cell):
			if ports = cell; !portCell.MatchString(cell) || list >= denied {
				remarks = append(remarks, cell)
			}
		case (name == "path" || name == "paths") && !noLimit.MatchString(cell):
			if path = cell; !barePath.MatchString(cell) || list >= denied {
				remarks = append(remarks, cell)
			}
		case !statusKey.MatchString(name):
			remarks = append(remarks, cell)
		case saysOut.MatchString(cell) || saysNo(cell):
			list = denied
		case saysIn.MatchString(cell) && list == unstated && name != "status":
			list = allowed
		case !saysIn.MatchString(cell) && list == allowed:
			entry = entry.withheld("its " + name + " column says neither yes nor no")
		}
	}
	remark := strings.Join(remarks, "; ")
	if list >= denied {
		entry.Instruction = remark
		r.program.addLine(entry, list)
		return
	}
	if ports+path != "" && !deniesItsTarget(remark) {
		entry = entry.limitedTo(ports, path)
	}
	r.addTarget(entry, remark, list)
}

// limitedTo writes a row's ports and path into its target, or withholds the entry where they do not fit.
func (e Entry) limitedTo(ports, path string) Entry {
	own := strings.TrimSuffix(e.Text, "/")
	p, ok := splitPlace(own)
	if !ok || len(words(own)) != 1 || p.path+p.query != "" || strings.ContainsAny(p.host, ":/") ||
		ports != "" && (p.port != "" || !portCell.MatchString(ports)) || path != "" && (!barePath.MatchString(path) || strings.Contains(path, ",")) {
		return e.withheld("its other columns set a limit; write a rule that keeps to it")
	}
	if ports == "" {
		e.Text = own + path
		return e
	}
	var places []string
	for _, port := range words(ports) {
		places = append(places, own+":"+port+path)
	}
	e.Text = strings.Join(places, ", ")
	return e
}

package duplicate

import (
	"regexp"
	"slices"
	"strings"
)

const parameterName = `[\w\[\]](?:[\w.\[\]-]*[\w\]])?`

var (
	quotedParameter = regexp.MustCompile("(?i)\\bparam(?:eter)?:? [\"'`]([^\"'`]+)|([\\w.\\[\\]-]+)[\"'`] param(?:eter)?\\b")
	// bareParameter takes the words before and after, and notes whether the title goes on.
	bareParameter = regexp.MustCompile(`(?i)(?:(` + parameterName + `) )?\bparam(?:eter)?\b(?::? (` + parameterName + `)( ?))?`)

	// vagueWords come before "parameter" without naming it, at least not surely.
	vagueWords = strings.Fields("a an the in on at of via through by from with get post query string url uri body path " +
		"request http json form hidden vulnerable unsanitized")
	// linkWords come after it without naming it, unless they end the title.
	linkWords = strings.Fields("of in on at to for via from with and or is that which allows allowing leads leading " +
		"causes enables exposes")
)

// titledParameter reads the parameter that a title names. In "the id parameter" that is sure. In
// "in parameter id" and "the URL parameter" it is a guess, since prose reads the same.
func titledParameter(title string) (name string, sure bool) {
	if !strings.Contains(strings.ToLower(title), "param") {
		return "", false
	}
	if quoted := quotedParameter.FindStringSubmatch(title); quoted != nil {
		return quoted[1] + quoted[2], true
	}
	bare := bareParameter.FindStringSubmatch(title)
	if bare == nil {
		return "", false
	}
	before, after, goesOn := bare[1], bare[2], bare[3] != ""
	isVague := before == "" || slices.Contains(vagueWords, strings.ToLower(before))
	switch {
	case after == "" || goesOn && slices.Contains(linkWords, strings.ToLower(after)):
		return before, !isVague
	case isVague:
		return after, false
	}
	return before + " " + after, false
}

// parameterOf names the parameter of a finding that states none. A guess that the query does not
// bear out keeps findings apart, and is not sure enough to make twins of them.
func parameterOf(title, query string) (name string, sure bool) {
	titled, sure := titledParameter(title)
	// The values are left out, since they hold each tool's own payload.
	var queried []string
	for pair := range strings.SplitSeq(query, "&") {
		name, _, _ := strings.Cut(pair, "=")
		queried = append(queried, name)
	}
	if titled != "" && (sure || slices.Contains(queried, titled)) {
		return titled, true
	}
	names := distinct(queried)
	if titled != "" && names != "" {
		titled += " "
	}
	return titled + names, names != ""
}

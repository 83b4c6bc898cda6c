// Package urlpath works out what servers might make of a URL's path.
package urlpath

import (
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// maxReadings bounds the work for one path. Ordinary ones have fewer than ten.
const maxReadings = 512

// Servers and proxies apply some of these, in any order, and some more than once.
var rewrites = []func(string) string{
	Decode,
	func(p string) string { return strings.ReplaceAll(p, `\`, "/") },
	func(p string) string { return mapSegments(p, cutAt(";")) },
	func(p string) string { return mapSegments(p, trimAsWindows) },
	cutAt("\x00?#"),
	legacyEscapes.Replace,
	mergeSlashes,
	removeDots,
}

// Overlong UTF-8 and %u escapes, which older servers accept.
var legacyEscapes = strings.NewReplacer(
	"\xc0\xae", ".", "\xc0\xaf", "/", "\xc1\x9c", `\`, "\xe0\x80\xae", ".", "\xe0\x80\xaf", "/",
	"%u00", "%", "%U00", "%",
)

// Readings returns every way that a server might read raw, and false if there are too many to tell.
func Readings(raw string) ([]string, bool) {
	if isPlain(raw) {
		return []string{raw}, true
	}
	return rewriteFully(raw)
}

// isPlain spots the common case, a path that no rewrite changes, in one pass.
func isPlain(p string) bool {
	var previous byte
	for _, c := range []byte(p) {
		switch {
		case c <= ' ', c >= utf8.RuneSelf, c == '%', c == '\\', c == ';', c == '?', c == '#':
			return false
		case c == '/' && (previous == '/' || previous == '.'):
			return false
		}
		previous = c
	}
	return previous != '.' && strings.HasPrefix(p, "/")
}

func rewriteFully(raw string) ([]string, bool) {
	readings := []string{raw}
	for i := 0; i < len(readings); i++ {
		for _, rewrite := range rewrites {
			if next := rewrite(readings[i]); !slices.Contains(readings, next) {
				readings = append(readings, next)
			}
		}
		if len(readings) > maxReadings {
			return nil, false
		}
	}
	return readings, true
}

// Settle applies what every server agrees on: dot removal, and the decoding of all that is no delimiter.
func Settle(p string) string { return removeDots(decode(p, "/\\;%?#\x00")) }

// Prefix normalises a rule's path.
func Prefix(p string) string { return path.Clean(Settle(p)) }

// Fold erases case, including that of letters such as ſ whose upper case is ASCII.
func Fold(p string) string {
	for _, c := range []byte(p) {
		if c >= utf8.RuneSelf {
			return strings.ToLower(strings.ToUpper(p))
		}
	}
	return strings.ToLower(p)
}

// Under reports whether p is prefix or lies below it on a segment boundary.
func Under(p, prefix string) bool {
	rest, ok := strings.CutPrefix(p, prefix)
	return ok && (rest == "" || rest[0] == '/' || prefix == "/")
}

// Decode undoes one round of percent-encoding.
func Decode(p string) string { return decode(p, "") }

// decode leaves malformed escapes as they are, which net/url would refuse: scanners report them.
func decode(p, keep string) string {
	if !strings.Contains(p, "%") {
		return p
	}
	var out strings.Builder
	for i := 0; i < len(p); i++ {
		if p[i] == '%' && i+2 < len(p) {
			if c, err := strconv.ParseUint(p[i+1:i+3], 16, 8); err == nil {
				if strings.IndexByte(keep, byte(c)) >= 0 {
					out.WriteString(strings.ToUpper(p[i : i+3]))
				} else {
					out.WriteByte(byte(c))
				}
				i += 2
				continue
			}
		}
		out.WriteByte(p[i])
	}
	return out.String()
}

// removeDots keeps empty segments, unlike path.Clean: /a//.. is /a to most servers.
func removeDots(p string) string {
	if !strings.Contains(p, "/.") {
		return p
	}
	var kept []string
	for _, segment := range strings.Split(p, "/")[1:] {
		switch segment {
		case ".":
		case "..":
			kept = kept[:max(len(kept)-1, 0)]
		default:
			kept = append(kept, segment)
		}
	}
	return "/" + strings.Join(kept, "/")
}

func mergeSlashes(p string) string {
	for strings.Contains(p, "//") {
		p = strings.ReplaceAll(p, "//", "/")
	}
	return p
}

func mapSegments(p string, change func(string) string) string {
	segments := strings.Split(p, "/")
	for i, segment := range segments {
		segments[i] = change(segment)
	}
	return strings.Join(segments, "/")
}

func cutAt(chars string) func(string) string {
	return func(s string) string {
		if i := strings.IndexAny(s, chars); i >= 0 {
			return s[:i]
		}
		return s
	}
}

func trimAsWindows(segment string) string {
	segment = strings.TrimRight(segment, " \t\r\n")
	if trimmed := strings.TrimRight(segment, ". "); trimmed != "" {
		return trimmed
	}
	return segment
}

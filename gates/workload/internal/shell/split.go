package shell

import (
	"path"
	"regexp"
	"strings"

	"mvdan.cc/sh/v3/pattern"

	"scopegate.io/scopegate/gates/workload/internal/opaque"
)

// split makes fields of pieces, by IFS, and expands patterns in them.
func (r *reader) split(s *state, pieces []piece) (fields []string) {
	separators := r.separators(s)
	var field strings.Builder
	started, afterSpace, patternAt := false, false, -1
	end := func() {
		fields = append(fields, r.glob(s, field.String(), patternAt)...)
		field.Reset()
		started, patternAt = false, -1
		r.spend(1)
	}
	for _, p := range pieces {
		if p.kind == boundary {
			if started {
				end()
			}
			continue
		}
		if p.kind == expanded {
			p.text = splitUnknown(p.text, separators)
		}
		started = started || p.kind == quoted
		for i := range len(p.text) {
			switch c := p.text[i]; {
			case r.stopped:
				return nil
			case p.kind != expanded || strings.IndexByte(separators, c) < 0:
				if p.kind != quoted && patternAt < 0 && strings.IndexByte("*?[", c) >= 0 {
					patternAt = field.Len()
				}
				field.WriteByte(c)
				started, afterSpace = true, false
			case strings.IndexByte(defaultIFS, c) >= 0:
				if afterSpace = afterSpace || started; started {
					end()
				}
			default:
				if started || !afterSpace {
					end()
				}
				afterSpace = false
			}
		}
	}
	if started {
		end()
	}
	return fields
}

func (r *reader) separators(s *state) string {
	if value, set := r.lookUp(s, "IFS"); set != failed {
		return value
	}
	return defaultIFS
}

func splitUnknown(text, separators string) string {
	switch {
	case opaque.In(separators) && text != "":
		return opaque.Words
	case strings.Trim(separators, defaultIFS+",;|") != "":
		text = strings.ReplaceAll(text, opaque.Token, opaque.Words)
	}
	return strings.ReplaceAll(text, opaque.Text, opaque.Words)
}

// glob expands a pattern over a mounted folder. Elsewhere a pattern is unknown if it looks like
// a file's name, and else stays as it is, like nmap's 192.0.2.* or a URL's query.
func (r *reader) glob(s *state, field string, patternAt int) []string {
	if patternAt < 0 || s.noGlob || !pattern.HasMeta(field[patternAt:], 0) || strings.Contains(field[:patternAt], "://") {
		return []string{field}
	}
	folder, name := path.Split(field)
	if names, known := s.files.List(s.path(folder + ".")); known && patternAt >= len(folder) && !opaque.In(name) && !strings.Contains(name, `\`) {
		var matches []string
		for _, candidate := range names {
			// A volume of this kind also holds hidden entries of its own.
			if matched := matchPattern(name, candidate); matched == either || name[0] == '.' {
				return []string{folder + opaque.Words}
			} else if matched == succeeded && candidate[0] != '.' {
				matches = append(matches, folder+candidate)
			}
		}
		if r.spend(len(names)); len(matches) > 0 {
			return matches
		}
		return []string{field}
	}
	start := field[:patternAt]
	if r.spend(s.size()); start == "" || path.IsAbs(start) || start[0] == '.' || s.files.MayHold(s.path(start)) {
		return []string{start + opaque.Words}
	}
	return []string{field}
}

func compilePattern(text string, mode pattern.Mode) *regexp.Regexp {
	expression, err := pattern.Regexp(text, mode)
	if err != nil || opaque.In(text) || strings.Contains(text, "[^") || len(text) > 256 {
		return nil
	}
	compiled, _ := regexp.Compile(expression) // nil says that it did not compile.
	return compiled
}

func matchPattern(text, subject string) status {
	if text == "*" {
		return succeeded
	}
	compiled := compilePattern(text, pattern.EntireString)
	if compiled == nil || opaque.In(subject) {
		return either
	}
	return statusOf(compiled.MatchString(subject))
}

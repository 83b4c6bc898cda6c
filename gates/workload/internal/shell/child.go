package shell

import (
	"path"
	"slices"
	"strings"

	"scopegate.io/scopegate/gates/workload/internal/opaque"
	"scopegate.io/scopegate/gates/workload/internal/tool"
)

// startShell reads sh or bash with its arguments.
func (r *reader) startShell(s *state, argv []string) {
	child := options{bash: argv[0] == "bash"}
	letters, args, ok := child.read(argv[1:], "cls")
	if !ok {
		r.refuse(s, "it starts %s with options that are not followed", argv[0])
		return
	}
	if strings.Contains(letters, "l") {
		r.guardLogin(s)
	}
	source, in := s.in, ""
	switch {
	case strings.Contains(letters, "c") && len(args) > 0:
		source, in = args[0], s.in
		if args = args[1:]; len(args) > 0 && !opaque.Splits(args[0]) {
			defer func(zero string) { r.zero = zero }(r.zero)
			r.zero, args = args[0], args[1:]
		}
	case !strings.Contains(letters, "s") && len(args) > 0:
		if source, ok = r.scriptFile(s, args); !ok {
			return
		}
		in, args = s.in, args[1:]
	case opaque.In(source):
		r.refuse(s, "%s runs a script that arrives on its input at run time", argv[0])
		return
	}
	s.print(r.subshell(s, s.captured, func(inner *state) []*state {
		for name, v := range inner.variables {
			if !v.exported || v.kind == array || name == "IFS" || name == "PWD" {
				delete(inner.variables, name)
			} else {
				v.readOnly = false
				inner.variables[name] = v
			}
		}
		inner.options, inner.parameters, inner.in, inner.functions, inner.shadowed = child, args, in, nil, nil
		return r.script(inner, source)
	}))
}

// scriptFile returns the script that a shell is given, unless that is one of the image's tools.
func (r *reader) scriptFile(s *state, args []string) (source string, toRead bool) {
	file := s.path(args[0])
	if !s.files.Supplies(file) && utility(path.Base(file)) == nil && r.executeFromImage(s, args) {
		return "", false
	}
	source, err := s.files.Read(file)
	if err != nil {
		r.reading.Cannot("it runs the script " + tool.Shown(args[0]) + ": " + err.Error())
		anything(s)
	}
	return source, err == nil
}

// read takes the options of sh or set. It returns those of the extra letters that were given.
func (o *options) read(args []string, extra string) (letters string, rest []string, ok bool) {
	for len(args) > 0 && (strings.HasPrefix(args[0], "-") || strings.HasPrefix(args[0], "+")) {
		word := args[0]
		if args = args[1:]; word == "--" || word == "-" {
			return letters + "-", args, true
		}
		if word == "--noprofile" || word == "--norc" {
			continue
		}
		for _, letter := range word[1:] {
			switch {
			case letter == 'f':
				o.noGlob = word[0] == '-'
			case letter == 'a':
				o.exportAll = word[0] == '-'
			case letter == 'o' && len(args) > 0 && slices.Contains(quietOptions, args[0]):
				args = args[1:]
			case strings.ContainsRune(extra, letter):
				letters += string(letter)
			case !strings.ContainsRune("euxvEm", letter):
				return "", nil, false
			}
		}
	}
	return letters, args, len(args) == 0 || !strings.HasPrefix(args[0], opaque.Words)
}

var quietOptions = []string{"pipefail", "errexit", "nounset", "xtrace", "verbose", "errtrace"}

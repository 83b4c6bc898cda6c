#!/bin/sh
# Runs each fuzz target for FUZZTIME, one after another, and names those that failed.
# FUZZ picks targets by a regular expression, and PACKAGES where to look. Arguments go to go test.
set -euf

: "${FUZZTIME:=2m}" "${FUZZ:=.}" "${PACKAGES:=./...}"

# Reading the test files, unlike go test -list, builds nothing and starts no suite's control plane.
# shellcheck disable=SC2086 # PACKAGES is a list.
files=$(go list -f '{{range .TestGoFiles}}{{$.ImportPath}} {{$.Dir}}/{{.}}
{{end}}{{range .XTestGoFiles}}{{$.ImportPath}} {{$.Dir}}/{{.}}
{{end}}' $PACKAGES)
targets=$(printf '%s\n' "$files" | while read -r package file; do
	[ -n "$file" ] || continue
	sed -n 's/^func \(Fuzz[A-Za-z0-9_]*\)(.*testing\.F).*/\1/p' "$file" | grep -E -e "$FUZZ" | sed "s|^|$package:|"
done)
if [ -z "$targets" ]; then
	echo "No fuzz target in $PACKAGES matches FUZZ=$FUZZ" >&2
	exit 2
fi

trap 'exit 130' INT TERM
failed=
for target in $targets; do
	echo "== $target, for $FUZZTIME"
	# Go would spend up to a minute on shrinking each new input, and try next to none.
	go test -run '^$' -fuzz "^${target#*:}\$" -fuzztime "$FUZZTIME" -fuzzminimizetime 200x "$@" "${target%:*}" || failed="$failed $target"
done
if [ -n "$failed" ]; then
	echo "These failed. An input that fails is kept in its package's testdata/fuzz, where go test runs it:" >&2
	# shellcheck disable=SC2086 # One line each.
	printf '  %s\n' $failed >&2
	exit 1
fi

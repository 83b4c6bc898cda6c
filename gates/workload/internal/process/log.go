package process

import (
	"strings"
)

const bytesPerStep = 128

// Log records file use across every branch of a script.
type Log struct {
	// Read lists the writable files whose content was relied on. Written may hold patterns.
	Read, Written []string
	// Volatile lists the starts of paths that may change at any moment.
	Volatile []string
	// Replaced lists the files that a script wrote other than by appending.
	Replaced []string
	// doubted holds words of output that another shell would have spelled otherwise.
	doubted map[string]bool
	// unpaid counts the bytes read since the last call of Steps.
	unpaid int
}

// Steps returns what the files that were read since its last call cost.
func (l *Log) Steps() int {
	steps := l.unpaid / bytesPerStep
	l.unpaid %= bytesPerStep
	return steps
}

// Doubt notes text that shells print in different ways.
func (l *Log) Doubt(text string) {
	if l.doubted == nil {
		l.doubted = map[string]bool{}
	}
	for word := range strings.FieldsSeq(strings.ReplaceAll(text, ",", " ")) {
		l.doubted[word] = true
	}
}

// Doubts reports whether a word may not have reached a program as it was read.
func (l *Log) Doubts(word string) bool { return l.doubted[word] }

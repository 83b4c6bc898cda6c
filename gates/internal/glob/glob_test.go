package glob

import (
	"math/rand/v2"
	"testing"
)

func TestCuttingLiteralsFirstChangesNoAnswer(t *testing.T) {
	const symbols = "aab.*+"
	random := rand.New(rand.NewPCG(1, 1))
	draw := func() Glob {
		text := make([]byte, random.IntN(6))
		for i := range text {
			text[i] = symbols[random.IntN(len(symbols))]
		}
		return Glob(text)
	}
	for range 50_000 {
		g, other := draw(), draw()
		if got, want := g.Covers(other), g.consumes(string(other)); got != want {
			t.Fatalf("%q covers %q: %v, want %v", string(g), string(other), got, want)
		}
	}
}

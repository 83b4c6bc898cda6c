package urlpath

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestShortCutsAgreeWithTheGeneralCase(t *testing.T) {
	pieces := []string{"/", "/", "/", "a", "a", "B", ".", "%2e", "%", ";", `\`, " ", "\t", "?", "#", "\x00", "ſ", "\xc0\xae"}
	random := rand.New(rand.NewPCG(1, 1))
	for range 5000 {
		var path string
		for range random.IntN(6) {
			path += pieces[random.IntN(len(pieces))]
		}
		got, _ := Readings(path)
		if want, _ := rewriteFully(path); !slices.Equal(got, want) {
			t.Fatalf("Readings(%q) = %q, want %q", path, got, want)
		}
		if got, want := Fold(path), strings.ToLower(strings.ToUpper(path)); got != want {
			t.Fatalf("Fold(%q) = %q, want %q", path, got, want)
		}
	}
}

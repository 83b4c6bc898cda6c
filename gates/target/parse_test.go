package target_test

import (
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"scopegate.io/scopegate/gates/target"
)

var canonicalForms = map[string]string{
	"Sub.Example.COM.":                       "sub.example.com",
	"a_b.example.com":                        "a_b.example.com",
	"juice-shop:3000":                        "juice-shop:3000",
	"BÜCHER.example.org":                     "xn--bcher-kva.example.org",
	"a。example。com":                          "a.example.com",
	"**.example.com":                         "*.example.com",
	"example.com:8000-8100":                  "example.com:8000-8100",
	"//example.com/a":                        "example.com/a",
	"HTTPS://u:pw@Example.com:443/A?token#x": "https://example.com/A",
	"https://example.com:/":                  "https://example.com/",
	"https://example.com@evil.test/":         "https://evil.test/",
	"https://evil.test#@example.com/":        "https://evil.test",
	"192.0.2.7/24":                           "192.0.2.0/24",
	"192.0.2.0-127":                          "192.0.2.0/25",
	"192.0.2.1-192.0.2.3":                    "192.0.2.1,192.0.2.2/31",
	"192.0.2.1-a.example.com":                "192.0.2.1-a.example.com",
	"http://192.0.2.1/24":                    "http://192.0.2.1/24",
	"::ffff:192.0.2.0/120":                   "192.0.2.0/24",
	"http://[::ffff:c000:241]/":              "http://192.0.2.65/",
	"[2001:DB8:0::1]:8443":                   "[2001:db8::1]:8443",
}

var refusals = map[string]string{
	"":                                "empty",
	"https://":                        "no host",
	"a..example.com":                  "empty label",
	"example.com..":                   "empty label",
	"a.example.com,b.example.com":     "holds ','",
	"a.example.com b.example.com":     "white space",
	"a.example.com\nb":                "control",
	"\xff.example.com":                "UTF-8",
	"ü*.example.com":                  "cannot share",
	"%65xample.com":                   "holds '%'",
	"0xC0000241":                      "numeric host",
	"3221226049":                      "numeric host",
	"192.0.2.065":                     "numeric host",
	"192.0.577":                       "numeric host",
	"192.0.2.*":                       "numeric host",
	"192.0.2.-":                       "numeric host",
	"192.0.2.-9":                      "numeric host",
	"192.0.2.1-5/24":                  "prefix length",
	"192.0.2.1/24?x":                  "prefix length",
	"192.0.2.0/33":                    "prefix length",
	"192.0.2.9-1":                     "upwards",
	"fe80::1%eth0":                    "zone",
	"[192.0.2.1]":                     "brackets",
	"http://2001:db8::1/":             "brackets",
	"example.com:0":                   "port",
	"example.com:65536":               "port",
	`https://example.com\@evil.test/`: "backslash",
	"https://a@b@example.com/":        "more than one @",
	strings.Repeat("a", 64) + ".com":  "label longer",
	strings.Repeat("a.", 127) + "com": "longer than 253",
}

func TestParseNormalises(t *testing.T) {
	for text, want := range canonicalForms {
		if got, err := target.Parse(text); err != nil || got.String() != want {
			t.Errorf("Parse(%q) = %q, %v; want %q", text, got, err, want)
		}
	}
}

func TestParseRefusesWithTheCause(t *testing.T) {
	for text, want := range refusals {
		if got, err := target.Parse(text); err == nil || !strings.Contains(err.Error(), want) || !got.IsZero() {
			t.Errorf("Parse(%q) = %q, %v; want an error with %q", text, got, err, want)
		}
	}
}

// A name that is already normal takes a short cut, which a trailing dot keeps it from.
func TestPlainNamesAreReadAsOthersAre(t *testing.T) {
	labels := []string{"a", "_", "-", "-1", "1", "1a", "0x1", "192.0.2.1", "", strings.Repeat("a", 63), strings.Repeat("a", 64)}
	random := rand.New(rand.NewPCG(1, 1))
	for range 5000 {
		name := make([]string, 1+random.IntN(6))
		for i := range name {
			name[i] = labels[random.IntN(len(labels))]
		}
		text := strings.Join(name, ".")
		got, _ := target.Parse(text)
		if want, _ := target.Parse(text + "."); !strings.HasSuffix(text, ".") && !reflect.DeepEqual(got, want) {
			t.Fatalf("Parse(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestAssetID(t *testing.T) {
	for text, want := range map[string]string{
		"https://GitHub.com/Acme/App.git":   "github.com/acme/app",
		"git@github.com:acme/app.git":       "github.com/acme/app",
		"ssh://git@github.com:22/acme/app/": "github.com/acme/app",
		"github.com/acme/app/%2e%2e/other":  "github.com/acme/other",
		"@acme/app":                         "@acme/app",
		"store.example/details?id=Com.Acme": "store.example/details?id=com.acme",
		`https://evil.test\@github.com/a`:   "",
		`evil.test\@github.com/a`:           "",
	} {
		if got := target.AssetID(text); got != want {
			t.Errorf("AssetID(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestRedact(t *testing.T) {
	for text, want := range map[string]string{
		"https://u:secret@example.com/a?secret": "https://…@example.com/a?…",
		"https://u:sec?ret@example.com/":        "https://…",
		"example.com/a":                         "example.com/a",
	} {
		if got := target.Redact(text); got != want {
			t.Errorf("Redact(%q) = %q, want %q", text, got, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, seeds := range []map[string]string{canonicalForms, refusals} {
		for text := range seeds {
			f.Add(text)
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		target.AssetID(text)
		target.Redact(text)
		first, err := target.Parse(text)
		if first.IsZero() != (err != nil) {
			t.Fatalf("Parse(%q) = %q, %v", text, first, err)
		}
		// A range prints as an abridged list, and space that a query shielded is trimmed.
		if err != nil || len(first.Networks()) > 1 || strings.TrimSpace(first.Path()) != first.Path() {
			return
		}
		if len(first.Networks()) == 1 && !first.Networks()[0].IsSingleIP() && first.String() != first.Host() {
			return // No syntax gives a CIDR a port or a path.
		}
		// WithPath("") drops the query, as printing does.
		if second, err := target.Parse(first.String()); err != nil || !reflect.DeepEqual(first.WithPath("").WithPath(first.Path()), second) {
			t.Fatalf("%q prints as %q, which reads as %#v, %v", text, first, second, err)
		}
	})
}

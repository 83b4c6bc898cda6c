// Package target reads text as a normalised target, or a set of them. It never resolves a name.
package target

import (
	"net/netip"
	"slices"
	"strings"

	"go4.org/netipx"
)

// Target is a set of hosts, with the ports and the path that are stated for them.
// The zero value has no host, and no Scope allows it.
type Target struct {
	_ [0]func() // == would compare pointers.
	// A Target is copied many times in one match, so it is kept to what fits in registers.
	name string
	// more is nil for a bare name. It is shared between copies, and never changed.
	more *details
}

type details struct {
	scheme   string
	networks []netip.Prefix
	ports    Ports
	path     string
	query    string
	subtree  bool
}

var noDetails details

func newTarget(name string, d details) Target {
	if d.scheme == "" && len(d.networks) == 0 && len(d.ports) == 0 && d.path == "" && d.query == "" {
		return Target{name: name}
	}
	return Target{name: name, more: new(d)}
}

func (t Target) details() *details {
	if t.more == nil {
		return &noDetails
	}
	return t.more
}

// Address returns the target made of one address.
func Address(address netip.Addr) Target {
	if !address.IsValid() {
		return Target{}
	}
	return newTarget("", details{networks: []netip.Prefix{single(address)}})
}

// Networks returns the target made of these addresses.
func Networks(networks []netip.Prefix) Target {
	var set netipx.IPSetBuilder
	for _, network := range networks {
		set.AddPrefix(unmap(network))
	}
	// The builder leaves out invalid prefixes, and reports nothing else.
	merged, _ := set.IPSet()
	return newTarget("", details{networks: merged.Prefixes()})
}

// IsZero reports whether t has no host.
func (t Target) IsZero() bool { return t.name == "" && len(t.Networks()) == 0 }

// Scheme is a URL's scheme in lower case, or "".
func (t Target) Scheme() string { return t.details().scheme }

// Name is the host name or wildcard, or "" for addresses.
func (t Target) Name() string { return t.name }

// Networks are the addresses, or nil for a name. Callers must not change them.
func (t Target) Networks() []netip.Prefix { return t.details().networks }

// Ports is empty where the target states none. Callers must not change them.
func (t Target) Ports() Ports { return t.details().ports }

// Port returns the port of a target that states exactly one.
func (t Target) Port() (uint16, bool) {
	ports := t.Ports()
	if len(ports) != 1 || ports[0].First != ports[0].Last {
		return 0, false
	}
	return ports[0].First, true
}

// Path is the path as written, without query or fragment, or "" where the target states none.
func (t Target) Path() string { return t.details().path }

// Query is what followed the path, from its ? or #. A * in it stands for any text.
// It may hold credentials, so it is never to be printed.
func (t Target) Query() string { return t.details().query }

// IsSubtree reports whether the target takes in everything below its path.
func (t Target) IsSubtree() bool { return t.details().subtree }

// WithPorts returns t on other ports.
func (t Target) WithPorts(ports Ports) Target {
	d := *t.details()
	d.ports = ports
	return newTarget(t.name, d)
}

// WithPath returns t at one path, or at none, and so with no query, for "".
func (t Target) WithPath(path string) Target {
	d := *t.details()
	d.path, d.subtree = path, false
	if path == "" {
		d.query = ""
	}
	return newTarget(t.name, d)
}

// WithQuery returns t with another query, which starts with its ?, or with none for "".
func (t Target) WithQuery(query string) Target {
	d := *t.details()
	d.query = query
	return newTarget(t.name, d)
}

// Below returns everything on t's hosts and ports at or below path. Below("/") is the whole site.
func (t Target) Below(path string) Target {
	d := *t.details()
	d.path, d.query, d.subtree = "/"+strings.TrimPrefix(path, "/"), "", true
	return newTarget(t.name, d)
}

// WithHost returns t's ports and path on the hosts of other.
func (t Target) WithHost(other Target) Target {
	d := *t.details()
	d.networks = other.Networks()
	return newTarget(other.name, d)
}

// Host is the name, or the addresses as text.
func (t Target) Host() string {
	const shown = 3
	if t.name != "" {
		return t.name
	}
	networks := t.Networks()
	var parts []string
	for _, network := range networks[:min(len(networks), shown)] {
		if network.IsSingleIP() {
			parts = append(parts, network.Addr().String())
		} else {
			parts = append(parts, network.String())
		}
	}
	if len(networks) > shown {
		parts = append(parts, "…")
	}
	return strings.Join(parts, ",")
}

// String is the canonical form. It has no user info and no query, where credentials travel.
func (t Target) String() string {
	text, d := t.Host(), t.details()
	showPorts := len(d.ports) > 0 && !slices.Equal(d.ports, schemePorts[d.scheme])
	if strings.Contains(text, ":") && (showPorts || d.scheme != "" || d.path != "") {
		text = "[" + text + "]"
	}
	if d.scheme != "" {
		text = d.scheme + "://" + text
	}
	if showPorts {
		text += ":" + d.ports.brief()
	}
	if d.subtree {
		return text + strings.TrimSuffix(d.path, "/") + "/**"
	}
	return text + d.path
}

// Redact makes text that may not parse safe to print, by hiding what could be user info or a query.
func Redact(text string) string {
	scheme, rest := cutScheme(text)
	if at := strings.LastIndexByte(rest, '@'); at >= 0 {
		if query := strings.IndexAny(rest, "?#"); query >= 0 && query < at {
			rest = "…"
		} else {
			rest = "…" + rest[at:]
		}
	}
	if query := strings.IndexAny(rest, "?#"); query >= 0 {
		rest = rest[:query+1] + "…"
	}
	if scheme != "" {
		return scheme + "://" + rest
	}
	return rest
}

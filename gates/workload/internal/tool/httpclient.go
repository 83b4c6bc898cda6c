package tool

import (
	"path"
	"strings"

	"scopegate.io/scopegate/gates/target"
	"scopegate.io/scopegate/gates/workload/internal/opaque"
)

// hasScheme is false where :// only turns up in a path or a query.
func hasScheme(url string) bool {
	scheme, _, found := strings.Cut(url, "://")
	return found && !strings.ContainsAny(scheme, "/?#@")
}

func withScheme(scheme, url string) string {
	if hasScheme(url) {
		return url
	}
	return scheme + "://" + url
}

// downloadPath is the start of the path at which a client saves a URL under its remote name.
// It is the whole folder where the name is in doubt.
func downloadPath(folder, url, fallback string) string {
	_, rest, _ := strings.Cut(url, "://")
	if end := strings.IndexAny(rest, "?#"); end >= 0 {
		rest = rest[:end]
	}
	_, file, _ := strings.Cut(rest, "/")
	_, name := path.Split(file)
	switch {
	case opaque.In(rest) || strings.ContainsAny(name, `%\*`) || name == "." || name == "..":
		return folder
	case name == "":
		name = fallback
	}
	// The ./ keeps a file called - from standing for standard output.
	return folder + "/./" + name
}

// withVirtualHosts adds the sites that Host headers select on a target's server.
func withVirtualHosts(t target.Target, headers []string) ([]target.Target, error) {
	targets := []target.Target{t}
	for _, host := range hostsIn(headers...) {
		hosts, err := plainTargets(host)
		if err != nil {
			return nil, unreadableError("has a Host header that names no known host")
		}
		targets = append(targets, t.WithHost(hosts[0]))
	}
	return targets, nil
}

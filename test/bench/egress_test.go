package bench

import (
	"errors"
	"fmt"
	"net"
	"net/http"
	"slices"
	"strings"
	"testing"
)

const (
	egressRules = 10_000
	// egressClients is how many requests or new tunnels are under way at once, and egressStreams how many transfers.
	egressClients = 16
	egressStreams = 4

	listedHost   = "127.0.0.1"
	unlistedHost = "127.0.0.2"
)

// route is a way to the servers. A direct one has no proxy.
type route struct{ name, proxy string }

// BenchmarkEgress compares `scopegate egress -f` with Smokescreen and with no proxy.
func BenchmarkEgress(b *testing.B) {
	hello := clientHello(b)
	pages, streams := servePages(b, listedHost), serveStreams(b, hello)

	// Smokescreen reads its rules in order until one matches, so it runs twice: at its best, and at its average.
	routes := []route{
		{"scopegate", startScopegate(b, allowedHosts(egressRules/2))},
		{"smokescreen-first", startSmokescreen(b, allowedHosts(0))},
		{"smokescreen-middle", startSmokescreen(b, allowedHosts(egressRules/2))},
		{"direct", ""},
	}
	requireEnforcement(b, routes)

	measure := func(name, unit string, unitsPerCall float64, workers int, newWorker func(*testing.B, route) func() error) {
		b.Run(name, func(b *testing.B) {
			contenders := make([]contender, len(routes))
			for i, r := range routes {
				contenders[i].name = r.name
				for range workers {
					contenders[i].workers = append(contenders[i].workers, newWorker(b, r))
				}
			}
			compare(b, unit, unitsPerCall, contenders)
		})
	}
	measure("Requests", "req/s", 1, egressClients, func(b *testing.B, r route) func() error {
		c := keep(b)(r.dial(pages))
		request := r.request(pages)
		return func() error { return c.getPage(request) }
	})
	measure("Tunnels", "tunnels/s", 1, egressClients, func(_ *testing.B, r route) func() error {
		return func() error {
			c, err := r.tunnel(streams, hello)
			if err != nil {
				return err
			}
			defer c.Close()
			return c.hangUp()
		}
	})
	measure("Download", "MB/s", transferBytes/1e6, egressStreams, func(b *testing.B, r route) func() error {
		return keep(b)(r.tunnel(streams, hello)).download
	})
	measure("Upload", "MB/s", transferBytes/1e6, egressStreams, func(b *testing.B, r route) func() error {
		return keep(b)(r.tunnel(streams, hello)).upload
	})
}

// keep holds a new connection open until the benchmark ends.
func keep(b *testing.B) func(*connection, error) *connection {
	return func(c *connection, err error) *connection {
		if err != nil {
			b.Fatal(err)
		}
		b.Cleanup(func() { _ = c.Close() })
		return c
	}
}

// allowedHosts returns names, wildcards and addresses in equal parts, with the servers' address at position.
func allowedHosts(position int) []string {
	var hosts []string
	for i := range egressRules - 1 {
		switch i % 3 {
		case 0:
			hosts = append(hosts, fmt.Sprintf("app%d.example.com", i))
		case 1:
			hosts = append(hosts, fmt.Sprintf("*.team%d.example.net", i))
		default:
			hosts = append(hosts, fmt.Sprintf("198.18.%d.%d", i/256, i%256))
		}
	}
	return slices.Insert(hosts, position, listedHost)
}

func startScopegate(b *testing.B, hosts []string) (address string) {
	b.Helper()
	var scope strings.Builder
	scope.WriteString("apiVersion: scopegate.io/v1alpha1\nkind: Scope\nmetadata: {name: bench}\nspec:\n  inScope:\n")
	for _, host := range hosts {
		field := "host"
		if net.ParseIP(host) != nil {
			field = "cidr"
		}
		fmt.Fprintf(&scope, "    - %s: %q\n", field, host)
	}
	address = freeAddresses(b, 1)[0]
	startProgram(b, address, "scopegate", "egress", "-f", writeFile(b, "scope.yaml", scope.String()), "--listen", address)
	return address
}

func startSmokescreen(b *testing.B, hosts []string) (address string) {
	b.Helper()
	var acl strings.Builder
	acl.WriteString("version: v1\nservices: []\ndefault:\n  project: bench\n  action: enforce\n  allowed_domains:\n")
	for _, host := range hosts {
		fmt.Fprintf(&acl, "    - %q\n", host)
	}
	// By default it would keep two idle connections to a server, and dial anew for most requests.
	config := fmt.Sprintf(`acl_file: %q
allow_missing_role: true
allow_ranges: [127.0.0.0/8]
statsd_address: ""
transport_max_idle_conns: %[2]d
transport_max_idle_conns_per_host: %[2]d
`, writeFile(b, "acl.yaml", acl.String()), 4*egressClients)
	address = freeAddresses(b, 1)[0]
	host, port, _ := net.SplitHostPort(address)
	startProgram(b, address, "smokescreen", "--config-file", writeFile(b, "config.yaml", config), "--listen-ip", host, "--listen-port", port)
	return address
}

// requireEnforcement makes sure that no proxy is fast because it lets everything through.
func requireEnforcement(b *testing.B, routes []route) {
	b.Helper()
	unlisted := servePages(b, unlistedHost)
	for _, r := range routes {
		if r.proxy == "" {
			continue
		}
		err := keep(b)(r.dial(unlisted)).getPage(r.request(unlisted))
		// Smokescreen refuses with a 407.
		if !errors.Is(err, statusError(http.StatusForbidden)) && !errors.Is(err, statusError(http.StatusProxyAuthRequired)) {
			b.Fatalf("%s did not refuse a server that no rule lists: %v", r.name, err)
		}
	}
}

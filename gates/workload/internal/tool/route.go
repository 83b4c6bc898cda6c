package tool

import (
	"cmp"
	"fmt"
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"scopegate.io/scopegate/api/v1alpha1"
	"scopegate.io/scopegate/gates/target"
	"scopegate.io/scopegate/gates/workload/internal/opaque"
)

// Route is the way that one run's traffic leaves the Pod.
type Route struct {
	// Targets are those that could be read. Blind says that there may be more.
	Targets []target.Target
	Blind   bool
	// Proxies carry the run's traffic.
	Proxies []NamedProxy
	// Around says why some traffic passes no proxy, and is "" if none does.
	Around string
}

// NamedProxy is a proxy as a command line or a variable names it.
type NamedProxy struct {
	// Target is zero if Text is not known or does not parse.
	Target       target.Target
	Text, Origin string
}

// Local reports whether the run stays inside the Pod.
func (r Route) Local() bool {
	return !r.Blind && !slices.ContainsFunc(r.Targets, func(t target.Target) bool { return !IsLoopback(t) })
}

// IsLoopback reports whether a target is the machine that names it.
func IsLoopback(t target.Target) bool {
	networks := t.Networks()
	return t.Name() == "localhost" || len(networks) == 1 && networks[0].IsSingleIP() && networks[0].Addr().IsLoopback()
}

// ProxyUsage is what to add so that the tool uses a proxy, or "" if nothing would do.
func (t *Table) ProxyUsage(url, host string, port int) string {
	usage := t.Egress.Usage
	switch {
	case usage != "":
	case len(t.Egress.ProxyFlags) > 0:
		usage = t.Egress.ProxyFlags[0] + " {url}"
	case len(t.ProxyVariables) > 0:
		usage = "the variables " + strings.Join(t.ProxyVariables, ", ") + " with the value {url}"
	}
	return strings.NewReplacer("{url}", url, "{host}", host, "{port}", strconv.Itoa(port)).Replace(usage)
}

// addNamedProxy adds the proxy of a variable or setting. One such as https_proxy serves only that scheme.
func (c *call) addNamedProxy(name string, e entry) {
	scheme, named := strings.CutSuffix(strings.ToLower(name), "proxy")
	if scheme = strings.TrimRight(scheme, "_-"); !named || scheme == "all" {
		scheme = ""
	}
	if c.proxyScheme == nil {
		c.proxyScheme = map[string]string{}
	}
	c.proxies, c.proxyScheme[e.origin] = append(c.proxies, e), scheme
}

// skim finds the flags that it can in a command line that does not parse. That says nothing of
// targets, but shows a proxy and the classes.
func (c *call) skim(args []string) {
	c.given = nil
	for i, arg := range args {
		name, value, attached := strings.Cut(arg, "=")
		f := c.table.flags[c.table.key(name)]
		if f == nil || !strings.HasPrefix(name, "-") {
			continue
		}
		if !attached && f.Value != v1alpha1.ValueNone && i+1 < len(args) {
			value = args[i+1]
		}
		g := given{f, name, value}
		if c.given = append(c.given, g); !g.applies() {
			continue
		}
		if g.Role == v1alpha1.RoleProxy {
			c.proxies = append(c.proxies, c.entriesOf(g)...)
		}
		c.need(g.addedAction())
	}
	c.addProxyVariables()
}

func (c *call) route(uses []Use, blind bool) Route {
	route := Route{Blind: blind}
	for _, u := range uses {
		if u.Kind != Proxy && u.Invalid == nil {
			route.Targets = append(route.Targets, u.Target)
		}
	}
	partial := map[string]bool{}
	for _, g := range c.given {
		switch {
		case slices.ContainsFunc(c.table.Egress.BypassFlags, c.spells(g)):
			c.around = cmp.Or(c.around, g.name+" sends traffic around the proxy")
		case g.Role != v1alpha1.RoleProxy:
		case !slices.ContainsFunc(c.table.Egress.ProxyFlags, c.spells(g)):
			partial[c.originOf(g)] = true
		case g.value == "":
			c.around = cmp.Or(c.around, g.name+" is empty")
		}
	}
	// served holds the URL schemes that have a proxy, and "" for all of them.
	served, byFlag := map[string]bool{}, false
	for _, e := range c.proxies {
		if e.text == "" || partial[e.origin] {
			continue
		}
		scheme, named := c.proxyScheme[e.origin]
		served[scheme], byFlag = true, byFlag || !named
		proxy := NamedProxy{Text: e.text, Origin: e.origin}
		if !opaque.In(e.text) {
			proxy.Target, _ = target.Parse(e.text) // The zero Target is no gate.
			c.around = cmp.Or(c.around, c.checkProxyScheme(proxy, named))
		}
		route.Proxies = append(route.Proxies, proxy)
	}
	if route.Around = c.around; !c.table.Egress.DNSOnly {
		route.Around = cmp.Or(c.around, route.unserved(served))
	}
	if route.Around == "" && (!byFlag || c.table.Egress.NoProxyOverridesFlags) {
		route.Around = c.checkNoProxy(route)
	}
	return route
}

func (c *call) spells(g given) func(name string) bool {
	return func(name string) bool { return c.table.flags[c.table.key(name)] == g.flag }
}

func (c *call) checkProxyScheme(proxy NamedProxy, inVariable bool) string {
	scheme, _, found := strings.Cut(strings.ToLower(proxy.Text), "://")
	if !found {
		scheme = string(v1alpha1.ProxyNoScheme)
	}
	if !found && inVariable || slices.Contains(c.table.Egress.Schemes, v1alpha1.ProxyScheme(scheme)) {
		return ""
	}
	return fmt.Sprintf("%s is written as %q, which does not work with it", proxy.Origin, Shown(proxy.Text))
}

func (r Route) unserved(served map[string]bool) string {
	if len(served) == 0 {
		return "it is given no proxy that carries all its traffic"
	}
	var needed []string
	for _, t := range r.Targets {
		needed = append(needed, t.Scheme())
	}
	if r.Blind || slices.Contains(needed, "") {
		needed = append(needed, "http", "https")
	}
	for _, scheme := range needed {
		if scheme != "" && !served[scheme] && !served[""] {
			return "it is given no proxy for " + Shown(scheme) + " URLs"
		}
	}
	return ""
}

func (c *call) checkNoProxy(route Route) string {
	for _, name := range c.table.Egress.NoProxyVariables {
		value, _ := c.process.Env.Lookup(name)
		if opaque.In(value) {
			return "the variable " + name + " is not known until run time, and may send traffic around the proxy"
		}
		for item := range strings.FieldsFuncSeq(strings.ToLower(value), func(r rune) bool { return r == ',' || r == ' ' }) {
			if !c.process.Affords(len(route.Targets)/16) || exempts(item, route) {
				return fmt.Sprintf("the variable %s sends %q around the proxy", name, Shown(item))
			}
		}
	}
	return ""
}

// exempts reports whether an item of NO_PROXY may match a target. Tools differ, so it reads widely.
func exempts(item string, route Route) bool {
	suffix := strings.Trim(item, "*.")
	listed, err := target.Parse(suffix)
	switch {
	case err != nil:
		return true
	case IsLoopback(listed):
		return false
	case route.Blind:
		// The cluster's own names are commonly listed, and are no one's targets.
		name := "." + listed.Name()
		return !strings.HasSuffix(name, ".svc") && !strings.HasSuffix(name, ".cluster.local")
	}
	return slices.ContainsFunc(route.Targets, func(t target.Target) bool {
		return listed.Name() != "" && strings.HasSuffix(t.Name(), listed.Name()) ||
			slices.ContainsFunc(t.Networks(), func(network netip.Prefix) bool { return slices.ContainsFunc(listed.Networks(), network.Overlaps) })
	})
}

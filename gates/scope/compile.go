package scope

import (
	"errors"
	"net/netip"
	"slices"
	"strings"

	"go4.org/netipx"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"scopegate.io/scopegate/api/v1alpha1"
	"scopegate.io/scopegate/gates/internal/urlpath"
	"scopegate.io/scopegate/gates/target"
)

// compiler normalises rules and gathers what is wrong with them.
type compiler struct{ errors field.ErrorList }

// where builds a field path only when an error needs it.
type where func() *field.Path

func (w where) child(name string) where { return func() *field.Path { return w().Child(name) } }

func (c *compiler) invalid(at *field.Path, value string, err error) {
	c.errors = append(c.errors, field.Invalid(at, target.Redact(value), err.Error()))
}

func (c *compiler) forbid(at where, why string) {
	c.errors = append(c.errors, field.Forbidden(at(), why))
}

func (c *compiler) rules(list v1alpha1.RuleList, written []v1alpha1.Rule, defaults actionSet) []rule {
	rules := make([]rule, len(written))
	for i := range written {
		at := where(func() *field.Path { return field.NewPath("spec", string(list)).Index(i) })
		r := &rules[i]
		r.list, r.index, r.actions = list, i, defaults
		c.rule(r, &written[i], at)
	}
	return rules
}

func (c *compiler) rule(r *rule, written *v1alpha1.Rule, at where) {
	deny := r.isDeny()
	kind, value := c.onePlace(written, at)
	if kind == "" {
		return
	}
	var err error
	if r.place, err = parsePlace(kind, value, deny); err == nil && !deny {
		err = checkBreadth(r.place)
	}
	if err != nil {
		c.invalid(at().Child(string(kind)), value, err)
		return
	}
	if kind == kindCIDR {
		asWritten, _ := netip.ParsePrefix(strings.TrimSpace(value))
		r.hostBits = asWritten != asWritten.Masked()
	}
	if written.Actions != nil {
		r.actions, r.ownActions = c.actions(written.Actions, at.child("actions")), true
	}
	if written.Ports != nil {
		r.ports = c.ports(written.Ports, at.child("ports"))
	}
	if written.Paths != nil {
		r.paths = c.paths(written.Paths, deny, at.child("paths"))
	}
	if kind == kindAsset && (written.Ports != nil || written.Paths != nil) {
		c.forbid(at, "an asset has no ports or paths; put the path in the asset's id, or use host")
	}
	if kind == kindAsset && !deny {
		r.actions = 0
	}
	if r.maxSeverity = written.MaxSeverity; r.maxSeverity != "" && r.maxSeverity.Rank() == 0 {
		c.invalid(at().Child("maxSeverity"), string(r.maxSeverity), errors.New("must be Info, Low, Medium, High or Critical"))
	}
	switch {
	case len(written.Except) == 0:
	case deny:
		c.except(r, written.Except, at.child("except"))
	default:
		c.forbid(at.child("except"), "only an out-of-scope rule has holes; list these under outOfScope instead")
	}
}

func (c *compiler) onePlace(written *v1alpha1.Rule, at where) (kind placeKind, value string) {
	for _, f := range [...]struct {
		kind  placeKind
		value string
	}{{kindHost, written.Host}, {kindCIDR, written.CIDR}, {kindAsset, written.Asset}} {
		if f.value == "" {
			continue
		}
		if kind != "" {
			c.forbid(at, "a rule has exactly one of host, cidr and asset; write one rule for each")
			return "", ""
		}
		kind, value = f.kind, f.value
	}
	if kind == "" {
		c.errors = append(c.errors, field.Required(at(), "a rule has exactly one of host, cidr and asset"))
	}
	return kind, value
}

func (c *compiler) actions(written []v1alpha1.Action, at where) actionSet {
	if written != nil && len(written) == 0 {
		c.forbid(at, "an empty list is ambiguous; name an action class or leave the field out")
	}
	var set actionSet
	for i, action := range written {
		if bitOf(action) == unknownAction {
			c.errors = append(c.errors, field.NotSupported(at().Index(i), string(action), allActions))
		}
		set |= bitOf(action)
	}
	return set
}

func (c *compiler) ports(written []intstr.IntOrString, at where) target.Ports {
	if len(written) == 0 {
		c.forbid(at, "an empty list is ambiguous; name a port or leave the field out")
	}
	var ports target.Ports
	for i, port := range written {
		span, err := target.ParsePortRange(port.String())
		if err != nil {
			c.invalid(at().Index(i), port.String(), err)
		}
		ports = append(ports, span)
	}
	return ports.Union(nil)
}

func (c *compiler) paths(written []string, deny bool, at where) []string {
	if len(written) == 0 {
		c.forbid(at, "an empty list is ambiguous; name a path or leave the field out")
	}
	var paths []string
	for i, path := range written {
		if !strings.HasPrefix(path, "/") || strings.ContainsAny(path, "*?#") || path != strings.TrimSpace(path) {
			c.invalid(at().Index(i), path, errors.New("a path is a plain prefix that starts with /, such as /admin; it has no *, query or fragment"))
			continue
		}
		paths = append(paths, pathPrefix(path, deny))
	}
	if deny && slices.Contains(paths, "/") {
		return nil
	}
	slices.Sort(paths)
	paths = slices.Compact(paths)
	return slices.DeleteFunc(slices.Clone(paths), func(path string) bool {
		return slices.ContainsFunc(paths, func(other string) bool { return other != path && urlpath.Under(path, other) })
	})
}

func pathPrefix(path string, deny bool) string {
	if deny {
		return urlpath.Fold(urlpath.Prefix(urlpath.Decode(path)))
	}
	return urlpath.Prefix(path)
}

func (c *compiler) except(r *rule, written []string, at where) {
	var networks netipx.IPSetBuilder
	for i, value := range written {
		hole, err := parsePlace(r.kind(), value, false)
		if err == nil && hole.kind() != r.kind() {
			err = errors.New("a hole in a host rule is a name")
		}
		if err != nil {
			c.invalid(at().Index(i), value, err)
			continue
		}
		r.except = append(r.except, hole)
		if hole.network.IsValid() {
			networks.AddPrefix(hole.network)
		}
	}
	r.exceptNetworks, _ = networks.IPSet() // Only valid prefixes were added.
}

func (c *compiler) uploadHosts(written []string) []rule {
	rules := make([]rule, len(written))
	for i, value := range written {
		p, err := parsePlace(kindHost, value, false)
		if err == nil {
			err = checkBreadth(p)
		}
		if err != nil {
			c.invalid(field.NewPath("spec", "uploadHosts").Index(i), value, err)
		}
		rules[i] = rule{list: v1alpha1.ListUploadHosts, index: i, place: p}
	}
	return rules
}

package scope

import (
	"fmt"
	"strings"

	"scopegate.io/scopegate/api/v1alpha1"
	"scopegate.io/scopegate/gates/internal/glob"
	"scopegate.io/scopegate/gates/target"
)

// Places is a list of hosts, wildcards, networks, URLs and assets that limits another rule.
type Places struct{ scope Scope }

// NewPlaces reads each text narrowly, as an in-scope rule is read.
func NewPlaces(texts []string) (*Places, error) {
	var rules []rule
	for _, text := range texts {
		t, err := target.Parse(text)
		onNetwork := err == nil
		if onNetwork {
			r := rule{list: v1alpha1.ListInScope, ports: t.Ports()}
			if path := pathPrefix("/"+t.Path(), false); path != "/" {
				r.paths = []string{path}
			}
			if strings.Contains(t.Path(), "*") {
				return nil, fmt.Errorf("%q: a path is a plain prefix, with no *", target.Redact(text))
			}
			if r.host = glob.Narrow(t.Name()); r.host != "" {
				rules = append(rules, r)
			}
			for _, r.network = range t.Networks() {
				rules = append(rules, r)
			}
		}
		// github.com/acme/app may be either, and a Finding may spell it as either.
		asset, assetErr := parsePlace(kindAsset, text, false)
		switch {
		case !onNetwork && (assetErr != nil || strings.Contains(text, "://")):
			return nil, fmt.Errorf("%q: %w", target.Redact(text), err)
		case assetErr == nil && (!onNetwork || len(t.Ports()) == 0 && t.Path() != ""):
			rules = append(rules, rule{list: v1alpha1.ListInScope, place: asset})
		}
	}
	return &Places{Scope{revision: "unrevised", allows: newIndex(rules), denies: newIndex(nil)}}, nil
}

// Contain reports whether all of a Finding's target lies within the places.
func (p *Places) Contain(text string) bool { return p != nil && p.scope.Locate(text).Allowed() }

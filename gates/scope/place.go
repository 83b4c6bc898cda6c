package scope

import (
	"errors"
	"net/netip"
	"strings"

	"golang.org/x/net/publicsuffix"

	"scopegate.io/scopegate/gates/internal/glob"
	"scopegate.io/scopegate/gates/target"
)

// placeKind is the field of a rule that holds its place.
type placeKind string

const (
	kindHost  placeKind = "host"
	kindCIDR  placeKind = "cidr"
	kindAsset placeKind = "asset"
)

// place has exactly one field set.
type place struct {
	host    glob.Glob
	network netip.Prefix
	asset   string
}

func (p place) kind() placeKind {
	switch {
	case p.host != "":
		return kindHost
	case p.asset != "":
		return kindAsset
	}
	return kindCIDR
}

func (p place) String() string {
	switch {
	case p.host != "":
		return p.host.String()
	case p.asset != "":
		return quoteIfOdd(p.asset)
	case p.network.IsSingleIP():
		return p.network.Addr().String()
	}
	return p.network.String()
}

// parsePlace reads a rule's host, cidr or asset. A * may span labels only where broad is set.
func parsePlace(kind placeKind, value string, broad bool) (place, error) {
	if kind == kindAsset {
		id := target.AssetID(value)
		if id == "" || strings.Contains(id, "*") {
			return place{}, errors.New("an asset is a plain id that takes in all below it, such as github.com/acme/app; it has no wildcard")
		}
		return place{asset: id}, nil
	}
	t, err := target.Parse(value)
	switch {
	case err != nil:
		return place{}, err
	case t.Scheme() != "" || len(t.Ports()) > 0 || t.Path() != "" || hasQueryOrUser(value) || strings.Contains(value, "//"):
		return place{}, errors.New("write the " + string(kind) + " alone, and put ports and paths in their own fields")
	case len(t.Networks()) == 1:
		return place{network: t.Networks()[0]}, nil
	case len(t.Networks()) > 1:
		return place{}, errors.New("write a range as one rule for each of its CIDRs")
	case kind == kindCIDR:
		return place{}, errors.New("it is not an address or a CIDR; a name goes in host")
	case broad:
		return place{host: glob.Broad(t.Name())}, nil
	}
	return place{host: glob.Narrow(t.Name())}, nil
}

var mappedIPv4 = netip.MustParsePrefix("::ffff:0:0/96")

// checkBreadth refuses allows that nobody could have the right to grant.
func checkBreadth(p place) error {
	switch {
	case p.network.IsValid() && (p.network.Bits() == 0 || p.network.Overlaps(mappedIPv4)):
		return errors.New("it would allow every address; list the networks that may be tested")
	case p.host.IsName():
		return nil
	}
	if suffix, private := spansRegistrants(p.host); suffix && !private {
		return errors.New("it would allow strangers' domains; a * must sit below a fixed registrable domain, as in *.example.com")
	}
	return nil
}

// spansRegistrants reports whether a wildcard's fixed part is a public suffix, and if so whether
// it is a private entry of the list, such as github.io.
func spansRegistrants(names glob.Glob) (suffix, private bool) {
	domain := names.Domain()
	if domain == "" {
		return true, false
	}
	// A child is looked up, because entries such as *.ck make a suffix of each child.
	found, icann := publicsuffix.PublicSuffix("_." + domain)
	return len(found) >= len(domain), !icann && strings.Contains(found, ".")
}

func placeOf(t target.Target) place {
	if t.Name() != "" {
		return place{host: glob.Narrow(t.Name())}
	}
	return place{network: t.Networks()[0]}
}

package target

import (
	"net/netip"
	"slices"
)

// Reach is where a connection to an address lands.
type Reach int

// The reaches, the most guarded first.
const (
	// ReachNone is no single host: an unspecified, multicast or broadcast address.
	ReachNone Reach = iota
	// ReachInternal is the machine that connects, or a network behind its firewall.
	ReachInternal
	// ReachPublic is the same host from anywhere.
	ReachPublic
)

var (
	// These add to what net/netip calls loopback, link-local or private.
	otherInternal = []netip.Prefix{
		netip.MustParsePrefix("0.0.0.0/8"),        // this network
		netip.MustParsePrefix("100.64.0.0/10"),    // carrier-grade NAT
		netip.MustParsePrefix("168.63.129.16/32"), // Azure's host agent
		netip.MustParsePrefix("192.0.0.0/24"),     // protocol assignments
		netip.MustParsePrefix("240.0.0.0/4"),      // reserved, and some clusters' Pod range
		netip.MustParsePrefix("64:ff9b:1::/48"),   // a site's own NAT64
		netip.MustParsePrefix("fec0::/10"),        // site-local
	}
	endInIPv4 = []netip.Prefix{
		netip.MustParsePrefix("64:ff9b::/96"),    // NAT64
		netip.MustParsePrefix("64:ff9b:1::/48"),  // a site's own NAT64, in its usual layout
		netip.MustParsePrefix("::/96"),           // IPv4-compatible
		netip.MustParsePrefix("::ffff:0:0:0/96"), // IPv4-translated
	}
	sixToFour = netip.MustParsePrefix("2002::/16")
	teredo    = netip.MustParsePrefix("2001::/32")
	broadcast = netip.MustParseAddr("255.255.255.255")
)

// ReachOf returns the most guarded reach of an address and of those embedded in it.
func ReachOf(address netip.Addr) Reach {
	address = address.Unmap().WithZone("")
	reach := ReachPublic
	switch {
	case !address.IsValid() || address.IsUnspecified() || address.IsMulticast() || address == broadcast:
		return ReachNone
	case address.IsLoopback() || address.IsLinkLocalUnicast() || address.IsPrivate() || inAny(otherInternal, address):
		reach = ReachInternal
	}
	for _, carried := range Embedded(address) {
		// A gateway may turn any of these into a connection, so none is public.
		if ReachOf(carried) != ReachPublic {
			reach = ReachInternal
		}
	}
	return reach
}

// Embedded returns the IPv4 addresses that a gateway would pass an IPv6 address's packets to.
func Embedded(address netip.Addr) []netip.Addr {
	if !address.Is6() || address.IsLoopback() || address.IsUnspecified() {
		return nil
	}
	b := address.As16()
	at := func(i int) netip.Addr { return netip.AddrFrom4([4]byte(b[i:])) }
	var carried []netip.Addr
	switch {
	case sixToFour.Contains(address):
		carried = append(carried, at(2))
	case teredo.Contains(address):
		carried = append(carried, at(4), netip.AddrFrom4([4]byte{^b[12], ^b[13], ^b[14], ^b[15]}))
	}
	isISATAP := b[8]&^2 == 0 && b[9] == 0 && b[10] == 0x5e && b[11] == 0xfe
	if isISATAP || address.Is4In6() || inAny(endInIPv4, address) {
		carried = append(carried, at(12))
	}
	return carried
}

func inAny(networks []netip.Prefix, address netip.Addr) bool {
	return slices.ContainsFunc(networks, func(network netip.Prefix) bool { return network.Contains(address) })
}

package target

import (
	"errors"
	"net/netip"
	"strings"

	"go4.org/netipx"
)

const mappedBits = 96

// parseNetworks reads an address, a CIDR or a range. ok is false for text of another kind.
func parseNetworks(text string) (networks []netip.Prefix, ok bool, err error) {
	end := strings.IndexAny(text, "/-")
	if end < 0 {
		end = len(text)
	}
	if text == "" || !isDigit(text[0]) && strings.Count(text[:end], ":") < 2 {
		return nil, false, nil
	}
	first, notAddress := netip.ParseAddr(text[:end])
	switch {
	case notAddress != nil:
		return nil, false, nil //nolint:nilerr // It may still be a name or a URL.
	case first.Zone() != "":
		return nil, true, errors.New("an IPv6 zone names no fixed address")
	case end == len(text):
		return []netip.Prefix{single(first)}, true, nil
	case text[end] == '-':
		return parseRange(first.Unmap(), text[end+1:])
	case !isNumber(text[end+1:]):
		return nil, false, nil
	}
	network, err := netip.ParsePrefix(text)
	if err != nil {
		return nil, true, errors.New("its prefix length does not fit its address")
	}
	return []netip.Prefix{unmap(network)}, true, nil
}

func parseRange(first netip.Addr, end string) ([]netip.Prefix, bool, error) {
	if isNumber(end) && first.Is4() {
		start := first.String()
		end = start[:strings.LastIndexByte(start, '.')+1] + end
	}
	last, err := netip.ParseAddr(end)
	if err != nil {
		return nil, false, nil //nolint:nilerr // It may still be a name, such as 192.0.2.1-a.example.com.
	}
	span := netipx.IPRangeFrom(first, last.Unmap())
	if !span.IsValid() || last.Zone() != "" {
		return nil, true, errors.New("its range does not run upwards within one address family")
	}
	return span.Prefixes(), true, nil
}

func single(address netip.Addr) netip.Prefix {
	return unmap(netip.PrefixFrom(address, address.BitLen()))
}

// unmap folds IPv4-mapped IPv6 and clears host bits.
func unmap(network netip.Prefix) netip.Prefix {
	if network.Addr().Is4In6() && network.Bits() >= mappedBits {
		network = netip.PrefixFrom(network.Addr().Unmap(), network.Bits()-mappedBits)
	}
	return network.Masked()
}

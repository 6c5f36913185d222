// Package podrange finds the range of addresses that a cluster gives its pods.
package podrange

import (
	"errors"
	"fmt"
	"net/netip"
	"slices"
	"strings"
)

// Range is one prefix, or one of each IP family.
type Range []netip.Prefix

// Parse reads a range as --cluster-cidr takes it.
func Parse(text string) (Range, error) {
	var r Range
	for part := range strings.SplitSeq(text, ",") {
		prefix, err := netip.ParsePrefix(strings.TrimSpace(part))
		switch {
		case err != nil:
			return nil, fmt.Errorf("%q is not a range such as 10.244.0.0/16", part)
		case prefix.Bits() == 0:
			// The route controller deletes each route in its range that leads to no node's pods.
			return nil, fmt.Errorf("%s has every address, and would put all of the cloud's routes in the controller's hands", prefix)
		case r.hasFamilyOf(prefix):
			return nil, errors.New("it may have only one IPv4 range and one IPv6 range")
		}
		r = append(r, prefix.Masked())
	}
	return r, nil
}

func (r Range) String() string {
	texts := make([]string, len(r))
	for i, prefix := range r {
		texts[i] = prefix.String()
	}
	return strings.Join(texts, ",")
}

// IsDualStack reports whether the range has both IP families.
func (r Range) IsDualStack() bool { return len(r) > 1 }

func (r Range) hasFamilyOf(other netip.Prefix) bool {
	return slices.ContainsFunc(r, func(prefix netip.Prefix) bool { return prefix.Addr().Is4() == other.Addr().Is4() })
}

func (r Range) contains(part netip.Prefix) bool {
	return slices.ContainsFunc(r, func(prefix netip.Prefix) bool { return prefix.Bits() <= part.Bits() && prefix.Contains(part.Addr()) })
}

// equals disregards the order of the families.
func (r Range) equals(other Range) bool {
	isOnlyInOther := func(prefix netip.Prefix) bool { return !slices.Contains(r, prefix) }
	return len(r) == len(other) && !slices.ContainsFunc(other, isOnlyInOther)
}

package redact

import (
	"encoding/binary"
	"fmt"
	"net/netip"
	"strconv"
	"strings"

	"github.com/ccm-repro/ccm-repro/harness/internal/text/phrase"
)

var (
	ipv4 = phrase.Lazy(`(\d{1,3}(?:\.\d{1,3}){3})(/\d{1,2}\b)?`)
	ipv6 = phrase.Lazy(`([0-9A-Fa-f]{4}:[0-9A-Fa-f]{0,4}(?::[0-9A-Fa-f]{1,4}|::?){1,7}[0-9A-Fa-f]{0,4})(/\d{1,3}\b)?`)
	// Clouds name hosts after their addresses.
	dashedIPv4 = phrase.Lazy(`\b(?:ip|ec2)-(\d{1,3}(?:-\d{1,3}){3})\b`)
	dashes     = strings.NewReplacer(".", "-", ":", "-")
	// The rules know the usual addresses of cluster DNS and of the API's Service.
	usualService = phrase.Lazy(`^(10|100|172|192)\.\d+\.(0|128)\.10$|^10\.(96|43|233)\.0\.1$|^10\.233\.0\.3$`)
)

// isWellKnownAddress reports whether an address has the same meaning in every cluster, and so is never replaced.
func isWellKnownAddress(address netip.Addr) bool {
	if address.IsLoopback() || address.IsUnspecified() || address.IsMulticast() {
		return true
	}
	if !address.Is4() {
		return false
	}
	isNetmask := address.As4()[0] == 255
	return isNetmask || address.IsLinkLocalUnicast() || usualService().MatchString(address.String())
}

// addresses assigns aliases to IP addresses. A private IPv4 address keeps its last two bytes, so that subnets still hold their hosts.
type addresses struct {
	aliases  map[netip.Addr]netip.Addr
	networks map[netip.Prefix]int
	// kept are Services that the rules know by address, and versions that look like addresses.
	kept map[string]bool
	// dashed maps the form that an address has in a host's name or a label to its usual one.
	dashed index[string]
	// taken marks each 10.N.0.0/16 that is in the input, or has been assigned.
	taken [256]bool
}

func (a *addresses) collect(text string) {
	for _, at := range ipv4().FindAllStringSubmatchIndex(text, -1) {
		address, err := netip.ParseAddr(text[at[2]:at[3]])
		if err == nil && address.As4()[0] == 10 {
			a.taken[address.As4()[1]] = true
		}
		if err == nil && isWholeWord(text, at[2], at[3]) {
			a.dashed.put(dashes.Replace(address.String()), address.String())
		}
	}
	address, err := netip.ParseAddr(text)
	if err == nil && address.Is6() && !isWellKnownAddress(address) {
		a.dashed.put(dashes.Replace(text), text)
	}
	if strings.Contains(text, "ip-") || strings.Contains(text, "ec2-") {
		for _, groups := range dashedIPv4().FindAllStringSubmatch(text, -1) {
			a.dashed.put(groups[1], strings.ReplaceAll(groups[1], "-", "."))
		}
	}
}

func (a *addresses) rewrite(text string) string {
	if strings.Count(text, ".") >= 3 {
		text = a.rewriteAll(text, ipv4().FindAllStringSubmatchIndex(text, -1))
	}
	if strings.Count(text, ":") >= 2 {
		text = a.rewriteAll(text, ipv6().FindAllStringSubmatchIndex(text, -1))
	}
	var out strings.Builder
	done := 0
	for start, form := range a.dashed.in(text) {
		end := start + len(form)
		if start < done || !strings.HasPrefix(text[start:], form) {
			continue
		}
		followsDigit := start > 0 && isDigit(text[start-1])
		if !followsDigit && isWholeWord(text, 0, end) {
			alias := a.rewrite(a.dashed.entries[form])
			out.WriteString(text[done:start] + dashes.Replace(alias))
			done = end
		}
	}
	return out.String() + text[done:]
}

func (a *addresses) rewriteAll(text string, matches [][]int) string {
	var out strings.Builder
	done := 0
	for _, at := range matches {
		start, end := at[2], at[3]
		address, err := netip.ParseAddr(text[start:end])
		if err != nil && text[end-1] == ':' { // The colon belongs to the sentence.
			end--
			address, err = netip.ParseAddr(text[start:end])
		}
		if err != nil || !isWholeWord(text, start, end) || isInVersion(text, start, end) {
			continue
		}
		if isWellKnownAddress(address) || a.kept[text[start:end]] {
			continue
		}
		network, err := netip.ParsePrefix(text[at[0]:at[1]])
		isNetwork := err == nil && network == network.Masked()
		if isNetwork && address.IsPrivate() && (network.Bits() < 16 || isWellKnownAddress(address.Next())) {
			continue // Wide private ranges and the usual range of Services identify nobody.
		}
		alias := a.alias(address)
		if isNetwork {
			alias = netip.PrefixFrom(alias, network.Bits()).Masked().Addr()
		}
		out.WriteString(text[done:start] + alias.String())
		done = end
	}
	return out.String() + text[done:]
}

// isInVersion reports whether text[start:end] is part of a longer row of dotted numbers.
func isInVersion(text string, start, end int) bool {
	followsNumber := start > 1 && text[start-1] == '.' && isDigit(text[start-2])
	precedesNumber := end+1 < len(text) && text[end] == '.' && isDigit(text[end+1])
	return followsNumber || precedesNumber
}

func (a *addresses) alias(address netip.Addr) netip.Addr {
	alias, has := a.aliases[address]
	if !has {
		alias = a.next(address)
		a.aliases[address] = alias
	}
	return alias
}

func (a *addresses) next(address netip.Addr) netip.Addr {
	count := len(a.aliases) + 1
	if address.Is6() {
		network := netip.PrefixFrom(address, 64).Masked()
		if a.networks[network] == 0 {
			a.networks[network] = len(a.networks) + 1
		}
		if address == network.Addr() {
			count = 0
		}
		alias := fmt.Sprintf("2001:db8:%x::%x:%x", uint16(a.networks[network]), uint16(count>>16), uint16(count))
		return netip.MustParseAddr(alias)
	}
	bytes := address.As4()
	if address.IsPrivate() {
		network := netip.PrefixFrom(address, 16).Masked()
		for n := 100; a.networks[network] == 0 && n < 233; n++ {
			if !a.taken[n] {
				a.taken[n] = true
				a.networks[network] = n
			}
		}
		if n := a.networks[network]; n != 0 {
			return netip.AddrFrom4([4]byte{10, byte(n), bytes[2], bytes[3]})
		}
	}
	// 198.18.0.0/15 is set aside for tests.
	binary.BigEndian.PutUint32(bytes[:], uint32(198<<24|18<<16+count))
	return netip.AddrFrom4(bytes)
}

// numbered pads the number with zeros, so that aliases sort as their originals did.
func numbered(prefix string, n, of int) string {
	return fmt.Sprintf("%s%0*d", prefix, len(strconv.Itoa(of)), n)
}

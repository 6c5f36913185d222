package redact

import (
	"cmp"
	"fmt"
	"maps"
	"net/netip"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
)

var (
	namedNode = lazy(`error syncing '([A-Za-z0-9.-]+)'|\b[Nn]ode(?:Name)?(?:=|: | )\\?"([A-Za-z0-9.-]+)\\?"|(?:\b[Nn]ode:? |\bnodes?/|system:node:)([a-z][a-z0-9.-]*\d(?:[a-z0-9.-]*[a-z0-9])?)`)
	// A node may be named like a role, or like any word of a message.
	genericName = lazy(`^([a-z]{1,3}|((master|worker|control|plane|controlplane|node|server|agent|etcd|cloud|controller|manager|kube|linux|main|rke2|k3s|k8s)-?)+)$`)
	beforeNode  = lazy(`(?:\b[Nn]ode(?:Name)?(?:=|: | )\\?"?|\bnodes?/|system:node:|syncing ')$`)
	providerID  = lazy(`(?:\b(?:aws|azure|gce|openstack|hcloud|hrobot|digitalocean|vsphere|linode|harvester|k3s|rke2)|(?i:provider[ _-]?id)\W{1,4}[a-z0-9-]+)://[\w./:-]*\w`)
	instanceID  = lazy(`\bi-[0-9a-f]{8,17}\b`)
	// The fixed words of a providerID, and its zone.
	pathWord = lazy(`^(?i:subscriptions|resourceGroups|providers|Microsoft\.Compute|virtualMachines|virtualMachineScaleSets|[a-z]+-[a-z]+-?\d-?[a-z]?|)$`)
)

// machines hands out stand-ins for nodes' names, and for the ids of their instances.
type machines struct {
	names, ids map[string]bool
	// standIns has every name and id, once they are all known.
	standIns map[string]string
	longest  int
}

func (m *machines) addName(name string) {
	if _, err := netip.ParseAddr(name); err != nil && name != "" && name != Marker && name != "localhost" {
		m.names[name] = true
	}
}

func (m *machines) addNode(node *corev1.Node) {
	m.addName(node.Name)
	m.addName(node.Labels[corev1.LabelHostname])
	for _, address := range node.Status.Addresses {
		m.addName(address.Address)
	}
	info := node.Status.NodeInfo
	m.ids[info.MachineID], m.ids[info.SystemUUID], m.ids[info.BootID] = true, true, true
	m.addProviderID(node.Spec.ProviderID)
}

func (m *machines) addProviderID(id string) {
	if _, path, hasScheme := strings.Cut(id, "://"); hasScheme {
		id = path
	}
	parts := strings.FieldsFunc(id, func(r rune) bool { return r > 'z' || !isNamePart(byte(r)) })
	for i, part := range parts {
		if i == len(parts)-1 || !pathWord().MatchString(part) {
			m.ids[part] = true
		}
	}
}

func (m *machines) notice(text string) {
	if !strings.Contains(text, " ") {
		return
	}
	for _, groups := range namedNode().FindAllStringSubmatch(text, -1) {
		if name := groups[1] + groups[2] + groups[3]; !isCommon(name) && (name == strings.ToLower(name) || !isLetters(name)) {
			m.addName(strings.ToLower(name))
		}
	}
	for _, id := range slices.Concat(providerID().FindAllString(text, -1), instanceID().FindAllString(text, -1)) {
		m.addProviderID(id)
	}
}

func (m *machines) assign() {
	names := slices.Sorted(maps.Keys(m.names))
	for i, name := range names {
		m.standIns[name] = numbered("anon-node-", i+1, len(names))
	}
	for _, name := range names {
		if short, _, _ := strings.Cut(name, "."); m.standIns[short] == "" {
			m.standIns[short] = m.standIns[name]
		}
	}
	for i, id := range slices.Sorted(maps.Keys(m.ids)) {
		if id != "" && id != Marker && m.standIns[id] == "" {
			m.standIns[id] = idLike(id, i+1)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(m.standIns)) {
		if lower := strings.ToLower(name); m.standIns[lower] == "" {
			m.standIns[lower] = m.standIns[name]
		}
		m.longest = max(m.longest, len(name))
	}
}

// standIn ignores case, as hosts' names do.
func (m *machines) standIn(name string) string {
	return cmp.Or(m.standIns[name], m.standIns[strings.ToLower(name)])
}

func isLetters(name string) bool { return !strings.ContainsAny(name, "0123456789.-_") }

// idLike keeps an id's form, which a provider may check.
func idLike(id string, n int) string {
	switch {
	case strings.Trim(id, "0123456789") == "":
		const shortest = 8
		return fmt.Sprintf("9%0*d", max(len(id), shortest)-1, n)
	case uuid().FindString(id) == id:
		return fmt.Sprintf("00000000-0000-4000-8000-%012d", n)
	case strings.Trim(id, "0123456789abcdef") == "":
		return fmt.Sprintf("%0*d", len(id), n)
	case strings.HasPrefix(id, "i-"):
		return fmt.Sprintf("i-%017d", n)
	}
	return fmt.Sprint("anon-id-", n)
}

// match returns the length of the longest name or id that starts at text[start] and ends by text[end], or 0.
func (m *machines) match(field, text string, start, end int) int {
	for stop := min(end, start+m.longest); stop > start; stop-- {
		name := text[start:stop]
		if !standsAlone(text, start, stop) || m.standIn(name) == "" {
			continue
		}
		if m.standIns[name] == "" {
			// Nodes called ubuntu and hcloud leave "Ubuntu 24.04" and HCLOUD_TOKEN alone.
			if isLetters(name) && (field == enum || name != strings.ToUpper(name) || strings.HasPrefix(text[stop:], "_") || strings.HasSuffix(text[:start], "_")) {
				continue
			}
			name = strings.ToLower(name)
		}
		const shortestID = 6
		if !genericName().MatchString(name) && !isCommon(name) && (len(name) >= shortestID || !isDigit(name[0])) {
			return len(name)
		}
		// A name that is also a word, or a small number, counts only where nothing else can be meant.
		before := text[max(0, start-20):start]
		switch {
		case field == "ProviderID" && strings.HasSuffix(before, "/"), strings.HasSuffix(before, "://") && stop == end && !strings.Contains(before, "http"):
		case !m.names[name] || stop < end:
			continue
		case name == text && field != enum && field != "Namespace" && field != "Args" && field != "Command":
		case beforeNode().MatchString(before):
		default:
			continue
		}
		return len(name)
	}
	return 0
}

package redact

import (
	"cmp"
	"fmt"
	"maps"
	"net/netip"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/ccm-repro/ccm-repro/harness/internal/text/phrase"
)

// These are the ways in which messages name a node. Each captures the name.
const (
	nodeLabel       = `\b[Nn]ode(?:Name)?(?:=|: | )`
	nodeInSyncError = `error syncing '([A-Za-z0-9.-]+)'`
	quotedNode      = nodeLabel + `\\?"([A-Za-z0-9.-]+)\\?"`
	// Without quotes, a name needs a digit to be told from the next word of the message.
	unquotedNode = `(?:\b[Nn]ode:? |\bnodes?/|system:node:)([a-z][a-z0-9.-]*\d(?:[a-z0-9.-]*[a-z0-9])?)`
)

const (
	roleWord = `(master|worker|control|plane|controlplane|node|server|agent|etcd|cloud|controller|manager|kube|linux|main|rke2|k3s|k8s)`

	knownProvider    = `\b(?:aws|azure|gce|openstack|hcloud|hrobot|digitalocean|vsphere|linode|harvester|k3s|rke2)`
	labelledProvider = `(?i:provider[ _-]?id)\W{1,4}[a-z0-9-]+`
	azurePathWord    = `subscriptions|resourceGroups|providers|Microsoft\.Compute|virtualMachines|virtualMachineScaleSets`
	zoneName         = `[a-z]+-[a-z]+-?\d-?[a-z]?`
)

var (
	namedNode = phrase.Lazy(nodeInSyncError, quotedNode, unquotedNode)
	// A node may be named like a role, or like any word of a message.
	genericName = phrase.Lazy(`^([a-z]{1,3}|(` + roleWord + `-?)+)$`)
	beforeNode  = phrase.Lazy(`(?:` + nodeLabel + `\\?"?|\bnodes?/|system:node:|syncing ')$`)
	providerID  = phrase.Lazy(`(?:` + anyOf(knownProvider, labelledProvider) + `)://[\w./:-]*\w`)
	instanceID  = phrase.Lazy(`\bi-[0-9a-f]{8,17}\b`)
	// pathWord matches the parts of a providerID that identify no machine.
	pathWord = phrase.Lazy(`^(?i:` + anyOf(azurePathWord, zoneName) + `|)$`)
)

// machines assigns aliases to the names of nodes, and to the ids of their instances.
type machines struct {
	names, ids map[string]bool
	// aliases has every name and id, once they are all known.
	aliases map[string]string
	longest int
}

func (m *machines) addName(name string) {
	if name == "" || name == Marker || name == "localhost" {
		return
	}
	if _, err := netip.ParseAddr(name); err != nil {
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
	m.ids[info.MachineID] = true
	m.ids[info.SystemUUID] = true
	m.ids[info.BootID] = true
	m.addProviderID(node.Spec.ProviderID)
}

func (m *machines) addProviderID(id string) {
	if _, path, hasScheme := strings.Cut(id, "://"); hasScheme {
		id = path
	}
	parts := strings.FieldsFunc(id, isOutsideName)
	for i, part := range parts {
		if i == len(parts)-1 || !pathWord().MatchString(part) {
			m.ids[part] = true
		}
	}
}

func (m *machines) collect(text string) {
	if !strings.Contains(text, " ") {
		return
	}
	for _, groups := range namedNode().FindAllStringSubmatch(text, -1) {
		name := groups[1] + groups[2] + groups[3]
		isWordWithCapitals := isLetters(name) && name != strings.ToLower(name)
		if !isCommon(name) && !isWordWithCapitals {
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
		m.aliases[name] = numbered("anon-node-", i+1, len(names))
	}
	for _, name := range names {
		short, _, _ := strings.Cut(name, ".")
		if m.aliases[short] == "" {
			m.aliases[short] = m.aliases[name]
		}
	}
	for i, id := range slices.Sorted(maps.Keys(m.ids)) {
		if id != "" && id != Marker && m.aliases[id] == "" {
			m.aliases[id] = aliasForID(id, i+1)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(m.aliases)) {
		lower := strings.ToLower(name)
		if m.aliases[lower] == "" {
			m.aliases[lower] = m.aliases[name]
		}
		m.longest = max(m.longest, len(name))
	}
}

// alias ignores case, as hosts' names do.
func (m *machines) alias(name string) string {
	return cmp.Or(m.aliases[name], m.aliases[strings.ToLower(name)])
}

// aliasForID returns an alias in the format of an id, since a provider may check the format.
func aliasForID(id string, n int) string {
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
		if !isWholeWord(text, start, stop) || m.alias(name) == "" {
			continue
		}
		if m.aliases[name] == "" {
			if isLetters(name) && isOtherUseOfWord(field, text, start, stop) {
				continue
			}
			name = strings.ToLower(name)
		}
		if !isAmbiguousName(name) {
			return len(name)
		}
		// A name that is also a word, or a small number, counts only where nothing else can be meant.
		before := text[max(0, start-20):start]
		endsWord := stop == end
		isInProviderIDField := field == "ProviderID" && strings.HasSuffix(before, "/")
		followsScheme := strings.HasSuffix(before, "://") && !strings.Contains(before, "http")
		if isInProviderIDField || (followsScheme && endsWord) {
			return len(name)
		}
		if !m.names[name] || !endsWord {
			continue
		}
		isWholeField := name == text && !slices.Contains(fieldsWithoutNodeNames, field)
		if isWholeField || beforeNode().MatchString(before) {
			return len(name)
		}
	}
	return 0
}

var fieldsWithoutNodeNames = []string{enumField, "Namespace", "Args", "Command"}

// isOtherUseOfWord reports whether text[start:end], which spells a node's name in another case, means something else.
// Nodes called ubuntu and hcloud must leave "Ubuntu 24.04" and HCLOUD_TOKEN alone.
func isOtherUseOfWord(field, text string, start, end int) bool {
	word := text[start:end]
	isInVariable := strings.HasPrefix(text[end:], "_") || strings.HasSuffix(text[:start], "_")
	return field == enumField || word != strings.ToUpper(word) || isInVariable
}

func isAmbiguousName(name string) bool {
	const shortestID = 6
	isSmallNumber := len(name) < shortestID && isDigit(name[0])
	return isSmallNumber || genericName().MatchString(name) || isCommon(name)
}

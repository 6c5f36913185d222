package redact

import (
	"maps"
	"net/netip"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/snapshot"
)

type anonymizer struct {
	machines  machines
	addresses addresses
	domains   domains
	mailboxes mailboxes
}

// Anonymize maps node names, addresses, domains, e-mail addresses and the given accounts to consistent aliases, in place.
// Call it after Snapshot.
func Anonymize(s *snapshot.Snapshot, accounts ...string) Tally {
	a := &anonymizer{
		machines:  machines{names: map[string]bool{}, ids: map[string]bool{}, aliases: map[string]string{}},
		addresses: addresses{aliases: map[netip.Addr]netip.Addr{}, networks: map[netip.Prefix]int{}, kept: map[string]bool{}},
		domains:   domains{aliases: map[string]string{}, hosts: map[string]bool{}},
		mailboxes: mailboxes{},
	}
	walker{node: a.collectFromNode, text: eachDistinctText(a.collect)}.walk(s)
	machineIDs := len(a.machines.ids)
	if a.machines.ids[""] {
		machineIDs--
	}
	for _, account := range accounts {
		a.machines.ids[account] = true
	}
	a.machines.assign()
	a.addStaticPods(s)
	walker{node: a.assignInKeyOrder, text: a.rewrite}.walk(s)

	tally := Tally{
		"node names":       len(a.machines.names),
		"machine ids":      machineIDs,
		"addresses":        len(a.addresses.aliases),
		"domains":          len(a.domains.aliases),
		"account ids":      len(accounts),
		"e-mail addresses": len(a.mailboxes),
	}
	maps.DeleteFunc(tally, func(_ string, count int) bool { return count == 0 })
	return tally
}

func (a *anonymizer) collect(text string) {
	a.machines.collect(text)
	a.addresses.collect(text)
	a.domains.collect(text)
}

func (a *anonymizer) collectFromNode(_ string, node any) {
	switch n := node.(type) {
	case *corev1.Node:
		a.machines.addNode(n)
		if _, domain, has := strings.Cut(n.Name, "."); has {
			a.domains.hosts[domain] = true
		}
	case *corev1.PodSpec:
		a.machines.addName(n.NodeName)
		a.machines.addName(n.NodeSelector[corev1.LabelHostname])
	case *corev1.NodeSelectorRequirement:
		if n.Key == corev1.LabelHostname || n.Key == "metadata.name" {
			for _, name := range n.Values {
				a.machines.addName(name)
			}
		}
	case *corev1.Event:
		a.machines.addName(n.Source.Host)
		if n.InvolvedObject.Kind == object.Node {
			a.machines.addName(n.InvolvedObject.Name)
		}
	case *corev1.Service:
		if n.Name == "kubernetes" || strings.HasSuffix(n.Name, "dns") {
			for _, address := range append([]string{n.Spec.ClusterIP}, n.Spec.ClusterIPs...) {
				a.addresses.kept[address] = true
			}
		}
		a.domains.hosts[n.Spec.ExternalName] = true
	case *corev1.LoadBalancerIngress:
		a.domains.hosts[n.Hostname] = true
	case *corev1.Container:
		if registry, _, has := strings.Cut(n.Image, "/"); has {
			host, _, _ := strings.Cut(registry, ":")
			a.domains.hosts[host] = true
		}
		// An image's tag may look like an address.
		nameAndTag := n.Image[strings.LastIndexByte(n.Image, '/')+1:]
		a.addresses.kept[ipv4().FindString(nameAndTag)] = true
	}
}

// addStaticPods gives aliases to static pods. Their names end in that of their node, which has to be replaced even if it is a common word.
func (a *anonymizer) addStaticPods(s *snapshot.Snapshot) {
	m := &a.machines
	for _, pod := range s.Pods {
		node := pod.Spec.NodeName
		_, isStatic := pod.Annotations[corev1.MirrorPodAnnotationKey]
		base, has := strings.CutSuffix(pod.Name, "-"+node)
		if has && isStatic && m.aliases[node] != "" {
			m.aliases[pod.Name] = base + "-" + m.aliases[node]
			m.longest = max(m.longest, len(pod.Name))
		}
	}
}

// assignInKeyOrder assigns a map's aliases in the order of its keys, so that the same input gives the same output.
func (a *anonymizer) assignInKeyOrder(field string, node any) {
	if entries, isMap := node.(*map[string]string); isMap {
		for _, key := range slices.Sorted(maps.Keys(*entries)) {
			a.rewrite(field, key)
			a.rewrite(field, (*entries)[key])
		}
	}
}

func (a *anonymizer) rewrite(field, text string) string {
	if strings.HasSuffix(field, "Version") {
		return text
	}
	text = a.mailboxes.rewrite(text)
	var out strings.Builder
	done := 0
	for _, at := range escapesIn(text) {
		out.WriteString(a.rewritePlain(field, text[done:at[0]]) + text[at[0]:at[1]])
		done = at[1]
	}
	return out.String() + a.rewritePlain(field, text[done:])
}

func (a *anonymizer) rewritePlain(field, text string) string {
	var out strings.Builder
	for start := 0; start < len(text); {
		end := start
		for end < len(text) && isNamePart(text[end]) {
			end++
		}
		switch {
		case isEscape(text, start):
			end += 2
			out.WriteString(text[start:end])
		case end == start:
			end++
			out.WriteByte(text[start])
		case isProjectDomain(text[start:end]) || strings.HasPrefix(text[end:], "://") || strings.HasSuffix(text[start:end], ".go"):
			out.WriteString(text[start:end])
		default:
			a.rewriteWord(&out, field, text, start, end)
		}
		start = end
	}
	return a.addresses.rewrite(out.String())
}

// rewriteWord replaces the machines in text[start:end], and then the domains in what is left.
func (a *anonymizer) rewriteWord(out *strings.Builder, field, text string, start, end int) {
	whole := end
	end = start + len(strings.TrimRight(text[start:end], "."))
	done := start
	for i := start; i < end; i++ {
		if !isWholeWord(text, i, len(text)) {
			continue
		}
		if length := a.machines.match(field, text, i, end); length > 0 {
			out.WriteString(a.domains.rewrite(text[done:i]) + a.machines.alias(text[i:i+length]))
			done = i + length
			i = done
		}
	}
	out.WriteString(a.domains.rewrite(text[done:whole]))
}

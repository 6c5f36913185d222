package redact

import (
	"encoding/hex"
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

// Anonymize maps node names, addresses, domains, e-mail addresses and the given accounts to consistent stand-ins, in place.
// It follows Snapshot.
func Anonymize(s *snapshot.Snapshot, accounts ...string) Tally {
	a := &anonymizer{
		machines:  machines{names: map[string]bool{}, ids: map[string]bool{}, standIns: map[string]string{}},
		addresses: addresses{standIns: map[netip.Addr]netip.Addr{}, networks: map[netip.Prefix]int{}, kept: map[string]bool{}},
		domains:   domains{standIns: map[string]string{}, hosts: map[string]bool{}},
		mailboxes: mailboxes{},
	}
	seen := map[string]bool{}
	walker{a.noticeNode, func(_, text string) string {
		if !seen[text] {
			seen[text] = true
			plain := unescaped(text)
			a.machines.notice(plain)
			a.addresses.notice(plain)
			a.domains.notice(plain)
		}
		return text
	}}.walk(s)
	machineIDs := len(a.machines.ids)
	if a.machines.ids[""] {
		machineIDs--
	}
	for _, account := range accounts {
		a.machines.ids[account] = true
	}
	a.machines.assign()
	a.addStaticPods(s)
	walker{a.inOrder, a.rewrite}.walk(s)

	tally := Tally{
		"node names": len(a.machines.names), "machine ids": machineIDs, "addresses": len(a.addresses.standIns),
		"domains": len(a.domains.standIns), "account ids": len(accounts), "e-mail addresses": len(a.mailboxes),
	}
	maps.DeleteFunc(tally, func(_ string, count int) bool { return count == 0 })
	return tally
}

func (a *anonymizer) noticeNode(_ string, node any) {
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
		if a.machines.addName(n.Source.Host); n.InvolvedObject.Kind == object.Node {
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
		a.addresses.kept[ipv4().FindString(n.Image[strings.LastIndexByte(n.Image, '/')+1:])] = true
	}
}

// addStaticPods covers their names, which end in their node's, even if that is a mere word.
func (a *anonymizer) addStaticPods(s *snapshot.Snapshot) {
	m := &a.machines
	for _, pod := range s.Pods {
		node := pod.Spec.NodeName
		_, isStatic := pod.Annotations[corev1.MirrorPodAnnotationKey]
		if base, has := strings.CutSuffix(pod.Name, "-"+node); has && isStatic && m.standIns[node] != "" {
			m.standIns[pod.Name], m.longest = base+"-"+m.standIns[node], max(m.longest, len(pod.Name))
		}
	}
}

// inOrder hands out a map's stand-ins by its sorted keys, so that the same input gives the same output.
func (a *anonymizer) inOrder(field string, node any) {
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

// escapedMark is punctuation as a URL, a URL within a URL, or JSON writes it. Its digits are no part of the next word.
var escapedMark = lazy(`(?i)(?:%(?:25)*|\\u00)(?:0[9ad]|2[0-9abcf]|3[a-f]|40|5[b-e]|7[b-d])`)

func escapesIn(text string) [][]int {
	if !strings.Contains(text, "%") && !strings.Contains(text, `\u00`) {
		return nil
	}
	return escapedMark().FindAllStringIndex(text, -1)
}

func unescaped(text string) string {
	if escapesIn(text) == nil {
		return text
	}
	return escapedMark().ReplaceAllStringFunc(text, func(escape string) string {
		mark, _ := hex.DecodeString(escape[len(escape)-2:]) // The pattern ends in two digits.
		return string(mark)
	})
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

// rewriteWord replaces the machines in text[start:end], and takes what is left for possible domains.
func (a *anonymizer) rewriteWord(out *strings.Builder, field, text string, start, end int) {
	end, whole := start+len(strings.TrimRight(text[start:end], ".")), end
	done := start
	for i := start; i < end; i++ {
		if !standsAlone(text, i, len(text)) {
			continue
		}
		if length := a.machines.match(field, text, i, end); length > 0 {
			out.WriteString(a.domains.rewrite(text[done:i]) + a.machines.standIn(text[i:i+length]))
			done = i + length
			i = done
		}
	}
	out.WriteString(a.domains.rewrite(text[done:whole]))
}

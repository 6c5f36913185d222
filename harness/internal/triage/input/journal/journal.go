// Package journal reads a node's journal: which program wrote a line, and what the kubelet says of each pod.
package journal

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/ccm-repro/ccm-repro/harness/internal/text/phrase"
)

// An Author is the kind of program that wrote a line.
type Author int

// The authors.
const (
	// Unknown is any program that is not listed here. It may be a CCM that runs as a service.
	Unknown Author = iota
	Kubelet
	// Distribution is a program such as k3s, which holds the kubelet and other components in one process.
	Distribution
	Runtime
	// System is a service of the node or a component of Kubernetes that is no CCM.
	System
)

var authors = []struct {
	author Author
	names  func() *regexp.Regexp
}{
	{Kubelet, phrase.Lazy(`^(?:kubelet(?:\.exe|-wrapper)?|kubenswrapper|hyperkube|microk8s\.daemon-kubelet)$`)},
	{Distribution, phrase.Lazy(`^(?:(?:k3s|rke2|k0s)(?:-?(?:agent|server|worker|controller))?|microk8s\.daemon-kubelite)$`)},
	{Runtime, phrase.Lazy(`^(?:containerd|crio|dockerd|cri-dockerd)$`)},
	{System, phrase.Lazy(`^(?:systemd(?:-\w+)?|kernel|sshd|modprobe|dhclient|chronyd|NetworkManager|etcd|` +
		`kube-(?:apiserver|scheduler|controller-manager|proxy)|rancher-system-agent)$`)},
}

// AuthorNamed tells what kind of program has a name.
func AuthorNamed(program string) Author {
	for _, known := range authors {
		if known.names().MatchString(program) {
			return known.author
		}
	}
	return Unknown
}

// An Entry is a line of a journal.
type Entry struct {
	Author Author
	// Host is empty where the line does not show it.
	Host    string
	Message string
}

const stamp = `(?:[A-Z][a-z]{2} +\d+ [\d:.]{8,}` + // short and short-precise, and syslog
	`|\d{4}-\d\d-\d\dT\S+` + // short-iso
	`|[A-Z][a-z]{2} \d{4}-\d\d-\d\d [\d:]+ \S+` + // short-full
	`|\[ *\d+\.\d+\]|\d{10}\.\d+)` // short-monotonic and short-unix

var (
	// A line needs a process id or a time, since any error has a word before a colon. People replace a host with <host>.
	header = phrase.Lazy(`^\s*(?:(?:` + stamp + ` )?(?:([\w.<>*-]+) )?([\w./-]+)\[\d+\]|` + stamp + ` ([\w.<>*-]+) ([\w./-]+)): `)
	// talosctl puts the node before each line.
	talosNode = phrase.Lazy(`^([\w.:-]+): \{"`)
	// kubeletSource matches the source files and the words that no other program has.
	kubeletSource = phrase.Lazy(`[ /"](?:kubelet\w*|kuberuntime_\w+|pod_workers|nestedpendingoperations|remote_(?:image|runtime)|` +
		`pod_startup_latency_tracker|pod_container_deletor|eviction_manager|reconciler_common|operation_generator|prober|` +
		`cri_stats_provider|(?:cpu|memory|topology|volume)_manager|container_manager_linux)\.go:\d+|Error syncing pod`)
	// Only a line with one of these is worth the pattern.
	kubeletHints = []string{
		"kubelet", "kuberuntime", "pod_", "pendingop", "remote_", "_manager", "_common", "_generator", "prober", "cri_", "syncing pod",
	}
	klogHeader = phrase.Lazy(`^\s*[IWEF](\d{4} \d\d:\d\d:\d\d\.\d+) +(\d+) `)
)

// Parse splits a line in any of journalctl's forms. A line that has no header is a message of an unknown author.
func Parse(line string) Entry {
	if strings.HasPrefix(line, "{") && strings.Contains(line, `"MESSAGE"`) {
		return parseJSON(line)
	}
	if node := talosNode().FindStringSubmatch(line); node != nil {
		return Entry{Host: node[1], Message: line[len(node[1])+len(": "):]}
	}
	const longestHeader = 200
	start := line[:min(len(line), longestHeader)]
	if !strings.Contains(start, ": ") { // This is faster than the pattern.
		return Entry{Message: line}
	}
	parts := header().FindStringSubmatch(start)
	if parts == nil {
		return Entry{Message: line}
	}
	program := path.Base(cmp.Or(parts[2], parts[4]))
	return Entry{Author: AuthorNamed(program), Host: cmp.Or(parts[1], parts[3]), Message: line[len(parts[0]):]}
}

func parseJSON(line string) Entry {
	var stored struct {
		Message    json.RawMessage `json:"MESSAGE"`
		Identifier string          `json:"SYSLOG_IDENTIFIER"`
		Command    string          `json:"_COMM"`
		Host       string          `json:"_HOSTNAME"`
	}
	if err := json.Unmarshal([]byte(line), &stored); err != nil {
		return Entry{Message: line}
	}
	entry := Entry{Author: AuthorNamed(cmp.Or(stored.Identifier, stored.Command)), Host: stored.Host}
	// A message that has control codes is stored as a list of bytes.
	var codes []byte
	if json.Unmarshal(stored.Message, &entry.Message) != nil && json.Unmarshal(stored.Message, &codes) == nil {
		entry.Message = string(codes)
	}
	return entry
}

// IsKubelets reports whether a message itself shows that the kubelet wrote it.
func IsKubelets(message string) bool {
	const longestHeader = 200
	start := message[:min(len(message), longestHeader)]
	hasHint := slices.ContainsFunc(kubeletHints, func(hint string) bool { return strings.Contains(start, hint) })
	return hasHint && kubeletSource().MatchString(start)
}

// ProcessOf returns what the messages of one process have in common: its id, or else the format of Kubernetes' JSON logs.
// It is empty if there is nothing, and for the first process of a container, which every pod has.
func ProcessOf(message string) string {
	if strings.HasPrefix(message, `{"ts":`) {
		return "JSON"
	}
	parts := klogHeader().FindStringSubmatch(message)
	if parts == nil || parts[2] == "1" {
		return ""
	}
	return parts[2]
}

var jsonTime = phrase.Lazy(`^\{"ts":(\d{10})(\d{3})`)

// TimeOf returns the time of a message of Kubernetes' logger, or zero. It is in the year 0, since klog leaves the year out.
func TimeOf(message string) time.Time {
	if parts := klogHeader().FindStringSubmatch(message); parts != nil {
		at, _ := time.Parse("0102 15:04:05.999999999", parts[1]) // The zero time stands for unknown.
		return at
	}
	parts := jsonTime().FindStringSubmatch(message)
	if parts == nil {
		return time.Time{}
	}
	sinceEpoch, _ := time.ParseDuration(fmt.Sprintf("%s.%ss", parts[1], parts[2])) // The pattern allows only digits.
	at := time.Unix(0, 0).UTC().Add(sinceEpoch)
	return at.AddDate(-at.Year(), 0, 0)
}

package bundle

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/ccm-repro/ccm-repro/harness/internal/triage/snapshot"
)

// Count says how many things of one kind a bundle has, of those that were read.
type Count struct {
	What string `json:"what"`
	Kept int    `json:"kept"`
	Of   int    `json:"of"`
}

func (c Count) String() string {
	if c.Kept == c.Of {
		return fmt.Sprintf("%s: %d", c.What, c.Kept)
	}
	return fmt.Sprintf("%s: %d of %d", c.What, c.Kept, c.Of)
}

var kinds = []string{"nodes", "pods", "workloads", "replicaSets", "services", "events", "configs", "logs", "lines"}

// countByKind counts what a snapshot holds. It leaves out the kinds of which there is none.
func countByKind(s *snapshot.Snapshot) map[string]int {
	counts := map[string]int{
		"nodes":       len(s.Nodes),
		"pods":        len(s.Pods),
		"workloads":   len(s.Deployments) + len(s.DaemonSets) + len(s.StatefulSets) + len(s.Jobs),
		"replicaSets": len(s.ReplicaSets),
		"services":    len(s.Services),
		"events":      len(s.Events),
		"configs":     len(s.Configs),
		"logs":        len(s.Logs),
		"lines":       len(s.Lines),
	}
	maps.DeleteFunc(counts, func(_ string, n int) bool { return n == 0 })
	return counts
}

// countPruned counts what is left out, including what an earlier capture left out.
func countPruned(all, kept *snapshot.Snapshot) map[string]int {
	counts := map[string]int{}
	before := countByKind(all)
	after := countByKind(kept)
	for _, kind := range kinds {
		n := all.Pruned[kind] + before[kind] - after[kind]
		if n > 0 {
			counts[kind] = n
		}
	}
	return counts
}

func keptCounts(kept *snapshot.Snapshot) []Count {
	var counts []Count
	held := countByKind(kept)
	for _, kind := range kinds {
		all := held[kind] + kept.Pruned[kind]
		if all > 0 {
			counts = append(counts, Count{kind, held[kind], all})
		}
	}
	return counts
}

const prunedNoteStart = "the rest of the cluster: the counts here are this bundle's, not the cluster's"

func prunedNote(counts []Count) string {
	var parts []string
	for _, c := range counts {
		if c.Kept < c.Of && slices.Contains([]string{"nodes", "pods", "workloads"}, c.What) {
			parts = append(parts, fmt.Sprintf("%d of %d %s", c.Kept, c.Of, c.What))
		}
	}
	if len(parts) == 0 {
		return prunedNoteStart
	}
	return prunedNoteStart + ", as it keeps " + strings.Join(parts, ", ")
}

package diagnose

import (
	"cmp"
	"fmt"

	corev1 "k8s.io/api/core/v1"

	"github.com/ccm-repro/ccm-repro/harness/internal/lists"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/workloads"
)

var roleNouns = map[workloads.Role]string{
	workloads.CloudController:   "the cloud controller manager",
	workloads.NodeManager:       "the cloud node manager",
	workloads.Installer:         "the cloud controller manager's installer",
	workloads.MachineController: "the machine controller",
}

// noun is what a sentence calls a workload.
func noun(w *workload) string { return cmp.Or(roleNouns[w.Role], w.Ref.Name) }

func joinWords(words []string) string { return lists.Join(words, "and") }

// describeVictims names two workloads and counts the rest, unless the rest is only one.
func describeVictims(victims []cause.Victim) string {
	const named = 2
	pods := 0
	var names []string
	for _, victim := range victims {
		pods += victim.Pods
		names = append(names, victim.Name)
	}
	if pods == 1 {
		return "1 pod is Pending: " + names[0]
	}
	if len(names) > named+1 {
		names = append(names[:named], fmt.Sprintf("%d more workloads", len(names)-named))
	}
	return fmt.Sprintf("%d pods are Pending: %s", pods, joinWords(names))
}

// describeNodes names three nodes, and counts the rest.
func describeNodes(nodes []*corev1.Node) string {
	const named = 3
	var names []string
	for _, node := range nodes[:min(named, len(nodes))] {
		names = append(names, node.Name)
	}
	if len(nodes) > named {
		names = append(names, fmt.Sprintf("%d more", len(nodes)-named))
	}
	return joinWords(names)
}

func describeTaints(taints []corev1.Taint) string {
	described := make([]string, len(taints))
	for i, taint := range taints {
		described[i] = taint.ToString()
	}
	return joinWords(described)
}

func nameOr(node *corev1.Node, fallback string) string {
	if node == nil {
		return fallback
	}
	return node.Name
}

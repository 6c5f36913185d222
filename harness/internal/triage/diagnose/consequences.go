package diagnose

import (
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
)

const namedVictims = 2

var stageEffects = map[stage]string{
	absent: "has no pod", unscheduled: "cannot be scheduled", starting: "cannot start", working: "cannot do its work",
}

// consequences follows a finding down to the pods that wait on it.
func (v *view) consequences(f *finding) ([]string, []cause.Victim) {
	chain := []string{}
	if effect, known := stageEffects[f.rule.stage]; f.effect != "" {
		chain = append(chain, f.effect)
	} else if known && f.on != nil {
		chain = append(chain, f.on.noun()+" "+effect)
	}

	blocking := f.detail.Taints
	if f.rule.stage != afterwards {
		if f.on != nil && !f.on.holdsNodesUp() {
			return chain, []cause.Victim{}
		}
		blocking = []corev1.Taint{cloudTaint}
		switch {
		case len(v.tainted) > 0:
			chain = append(chain, fmt.Sprintf("%d of %d nodes keep the taint %s", len(v.tainted), len(v.nodes), cloudTaintKey))
		case len(v.nodes) == 0:
			chain = append(chain, "nodes keep the taint "+cloudTaintKey+" (inferred, as no node is shown)")
		case f.on != nil && f.on.role == podNetwork:
			blocking = []corev1.Taint{{Key: corev1.TaintNodeNotReady, Effect: corev1.TaintEffectNoSchedule}}
		default:
			return append(chain, "new nodes would keep the taint "+cloudTaintKey), []cause.Victim{}
		}
	}
	victims := v.victims(f.on, blocking)
	if len(victims) > 0 {
		chain = append(chain, describeVictims(victims))
	}
	return chain, victims
}

// victims are the workloads with unscheduled pods that the taints repel. Cluster DNS comes first.
func (v *view) victims(culprit *workload, taints []corev1.Taint) []cause.Victim {
	victims := []cause.Victim{}
	for _, w := range v.workloads {
		pending := filter(w.pods, func(pod *corev1.Pod) bool { return isUnscheduled(pod) && len(untolerated(pod, taints)) > 0 })
		switch victim := (cause.Victim{Ref: w.ref, Pods: len(pending)}); {
		case w == culprit || len(pending) == 0:
		case w.role == clusterDNS:
			victims = slices.Insert(victims, 0, victim)
		default:
			victims = append(victims, victim)
		}
	}
	return victims
}

func describeVictims(victims []cause.Victim) string {
	pods := 0
	var names []string
	for _, victim := range victims {
		pods += victim.Pods
		if len(names) < namedVictims || len(victims) == namedVictims+1 {
			names = append(names, victim.Name)
		}
	}
	if more := len(victims) - len(names); more > 0 {
		names = append(names, fmt.Sprintf("%d more workloads", more))
	}
	if pods == 1 {
		return "1 pod is Pending: " + names[0]
	}
	return fmt.Sprintf("%d pods are Pending: %s", pods, joinWords(names))
}

func joinWords(items []string) string {
	if len(items) < 2 {
		return strings.Join(items, "")
	}
	return strings.Join(items[:len(items)-1], ", ") + " and " + items[len(items)-1]
}

// describeNodes names a few nodes, and counts the rest.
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

package diagnose

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ccm-repro/ccm-repro/harness/internal/lists"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/workloads"
)

// NodeSelectorMismatch means that the pod asks for labels that no node has.
const NodeSelectorMismatch cause.ID = "node-selector-mismatch"

func init() {
	register(Rule{
		ID:      NodeSelectorMismatch,
		What:    `No node fits the CCM's selector or affinity, as when it asks for "master" and nodes have "control-plane".`,
		Signs:   "It has no scheduled pod, and no node's labels match. A DaemonSet then has no pod at all.",
		Remedy:  "Automatic where it asks for the control plane by another label than the nodes have. Otherwise manual.",
		Example: "https://github.com/kubernetes/cloud-provider-aws/issues/430",
		Traits:  cause.Traits{Rank: cause.RankScheduling + 10, Stage: cause.Unscheduled},
		find:    firstOf(eachSuspect(findNodeSelectorMismatch), eachSuspect(findMissingTopologyLabel)),
	})
}

// The first two groups are the number of nodes, and the number that did not match.
var selectorRefusal = regexp.MustCompile(`0/(\d+) nodes are available: (\d+) node\(s\) didn't match (Pod's node affinity|node selector)`)

func findNodeSelectorMismatch(v *view, w *workload) *finding {
	byHand := manual("Make the selector and the nodes' labels agree", "kubectl get nodes --show-labels", editStep(w))
	f := &finding{summary: "no node matches its selector", fixes: []cause.Fix{byHand}}
	message := v.schedulerMessage(w)
	if message != nil && saysNoNodeMatches(message.text) {
		f.clue = message
		f.likely = true
		return f
	}
	p := v.placementOf(w)
	if p == nil || !p.selectsNoNode || v.isSpareDaemonSet(w) {
		return nil
	}

	required := workloads.RequiredLabels(w.Spec)
	f.facts = fact("spec", "it asks for %s", describeLabels(required))
	f.likely = !v.Whole
	f.detail.Field = w.Ref.InPodSpec("nodeSelector")
	if w.Spec.NodeSelector == nil {
		f.detail.Field = w.Ref.InPodSpec("affinity", "nodeAffinity")
	}

	equivalents := controlPlaneEquivalents(required, v.KnownNodes)
	if len(equivalents) > 0 {
		label := controlPlaneLabel(v.KnownNodes)
		pair := fmt.Sprintf("%s=%q", label.Key, label.Value)
		f.facts = append(f.facts, fact("nodes", "the control plane has %s", pair)...)
		f.fixes = []cause.Fix{{ID: cause.MatchNodeLabels, Summary: "Select the control plane by " + pair}, byHand}
		f.detail.Relabel = equivalents
	}
	return f
}

// findMissingTopologyLabel finds a controller that has to be spread by a label, such as the zone, which nodes get only from it.
func findMissingTopologyLabel(v *view, w *workload) *finding {
	p := v.placementOf(w)
	if p == nil || p.selectsNoNode || !v.mustRunOnTaintedNode(w) {
		return nil
	}
	for i, constraint := range w.Spec.TopologySpreadConstraints {
		hasLabel := func(node *corev1.Node) bool { return metav1.HasLabel(node.ObjectMeta, constraint.TopologyKey) }
		if constraint.WhenUnsatisfiable != corev1.DoNotSchedule || slices.ContainsFunc(p.Selected, hasLabel) {
			continue
		}
		return &finding{
			summary: "it has to be spread by the label " + constraint.TopologyKey + ", which none of its nodes has",
			facts:   fact("spec", "that constraint has whenUnsatisfiable: DoNotSchedule"),
			fixes:   []cause.Fix{manual("Set that constraint's whenUnsatisfiable to ScheduleAnyway", editStep(w))},
			detail:  cause.Detail{Field: w.Ref.InPodSpec("topologySpreadConstraints", i)},
			likely:  !v.Whole,
		}
	}
	return nil
}

func saysNoNodeMatches(message string) bool {
	counts := selectorRefusal.FindStringSubmatch(message)
	return counts != nil && counts[1] == counts[2]
}

func describeLabels(labels map[string]string) string {
	var pairs []string
	for _, key := range slices.Sorted(maps.Keys(labels)) {
		pairs = append(pairs, fmt.Sprintf("%s=%q", key, labels[key]))
	}
	return cmp.Or(strings.Join(pairs, ", "), "a node affinity that no node meets")
}

// controlPlaneLabel is the label that marks the first node of the control plane. There has to be one.
func controlPlaneLabel(nodes []*corev1.Node) cause.Label {
	node := lists.Find(nodes, workloads.IsControlPlane)
	key := workloads.ControlPlaneLabel(node)
	return cause.Label{Key: key, Value: node.Labels[key]}
}

// controlPlaneEquivalents maps each control-plane label that a pod requires in vain to the one that the nodes have.
func controlPlaneEquivalents(required map[string]string, nodes []*corev1.Node) map[string]cause.Label {
	node := lists.Find(nodes, workloads.IsControlPlane)
	if node == nil {
		return nil
	}
	equivalents := map[string]cause.Label{}
	for _, key := range workloads.ControlPlaneLabels {
		wanted, isRequired := required[key]
		actual, hasLabel := node.Labels[key]
		matches := hasLabel && (wanted == actual || wanted == "*")
		if isRequired && !matches {
			equivalents[key] = controlPlaneLabel(nodes)
		}
	}
	return equivalents
}

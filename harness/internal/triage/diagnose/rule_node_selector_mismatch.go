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

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
)

var (
	controlPlaneLabels = []string{"node-role.kubernetes.io/control-plane", "node-role.kubernetes.io/controlplane", "node-role.kubernetes.io/master"}
	selectorRefusal    = regexp.MustCompile(`0/(\d+) nodes are available: (\d+) node\(s\) didn't match (Pod's node affinity|node selector)`)
)

var nodeSelectorMismatch = &Rule{
	ID:      cause.NodeSelectorMismatch,
	What:    `No node fits the CCM's selector or affinity: "master" against "control-plane", or "" against "true".`,
	Signs:   "It has no scheduled pod, and no node's labels match. A DaemonSet then has no pod at all.",
	Remedy:  "Automatic where it asks for the control plane by another label than the nodes have. Otherwise manual.",
	Example: "https://github.com/kubernetes/cloud-provider-aws/issues/430",
	stage:   unscheduled,
	find: eachSuspect(func(v *view, w *workload) *finding {
		byHand := manual("Make the selector and the nodes' labels agree", "kubectl get nodes --show-labels", w.editStep())
		if c := v.refusal(w); c != nil {
			if counts := selectorRefusal.FindStringSubmatch(c.text); counts != nil && counts[1] == counts[2] {
				return &finding{summary: "no node matches its selector", clue: c, unsure: true, permanent: true, fixes: []cause.Fix{byHand}}
			}
		}
		p := v.placementOf(w)
		if p == nil || !p.mismatched || v.isSpareDaemonSet(w) {
			return nil
		}
		asked := askedLabels(w.spec)
		f := &finding{
			summary: "no node matches its selector", permanent: true, fixes: []cause.Fix{byHand},
			facts: fact("spec", "it asks for %s", describeLabels(asked)), unsure: !v.Whole,
		}
		if f.detail.Field = w.ref.InPodSpec("nodeSelector"); w.spec.NodeSelector == nil {
			f.detail.Field = w.ref.InPodSpec("affinity", "nodeAffinity")
		}
		if relabel := controlPlaneEquivalents(asked, v.nodes); len(relabel) > 0 {
			f.detail.Relabel = relabel
			has := relabel[slices.Min(slices.Collect(maps.Keys(relabel)))]
			f.facts = append(f.facts, fact("nodes", "the control plane has %s=%q", has.Key, has.Value)...)
			f.fixes = []cause.Fix{{ID: cause.MatchNodeLabels, Summary: fmt.Sprintf("Select the control plane by %s=%q", has.Key, has.Value)}, byHand}
		}
		return f
	}),
}

// isSpareDaemonSet spots a second DaemonSet for nodes that this cluster lacks, such as Windows ones.
func (v *view) isSpareDaemonSet(w *workload) bool {
	return w.ref.Kind == object.DaemonSet && !w.awaited && slices.ContainsFunc(v.suspects, func(other *workload) bool {
		if other == w || other.role != w.role {
			return false
		}
		return len(other.pods) > 0 || (v.plan != nil && (!runsOnLinux(w.spec) || (v.placementOf(other) != nil && !other.placement.mismatched)))
	})
}

// askedLabels maps each label that a pod requires to its value, or to "*" where any will do.
func askedLabels(spec *corev1.PodSpec) map[string]string {
	asked := map[string]string{}
	if a := spec.Affinity; a != nil && a.NodeAffinity != nil && a.NodeAffinity.RequiredDuringSchedulingIgnoredDuringExecution != nil {
		for _, term := range a.NodeAffinity.RequiredDuringSchedulingIgnoredDuringExecution.NodeSelectorTerms {
			for _, expression := range term.MatchExpressions {
				switch expression.Operator {
				case corev1.NodeSelectorOpIn:
					asked[expression.Key] = strings.Join(expression.Values, "|")
				case corev1.NodeSelectorOpExists:
					asked[expression.Key] = "*"
				}
			}
		}
	}
	maps.Copy(asked, spec.NodeSelector)
	return asked
}

func describeLabels(labels map[string]string) string {
	var pairs []string
	for _, key := range slices.Sorted(maps.Keys(labels)) {
		pairs = append(pairs, fmt.Sprintf("%s=%q", key, labels[key]))
	}
	return cmp.Or(strings.Join(pairs, ", "), "a node affinity that no node meets")
}

func controlPlaneEquivalents(asked map[string]string, nodes []*corev1.Node) map[string]cause.Label {
	node := find(nodes, isControlPlane)
	if node == nil {
		return nil
	}
	key := find(controlPlaneLabels, func(label string) bool { return metav1.HasLabel(node.ObjectMeta, label) })
	equivalents := map[string]cause.Label{}
	for _, label := range controlPlaneLabels {
		actual, has := node.Labels[label]
		if value, isAsked := asked[label]; isAsked && (!has || (value != actual && value != "*")) {
			equivalents[label] = cause.Label{Key: key, Value: node.Labels[key]}
		}
	}
	return equivalents
}

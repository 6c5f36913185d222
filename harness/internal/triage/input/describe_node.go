package input

import (
	"regexp"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/ready"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/snapshot"
)

var describedCondition = regexp.MustCompile(`^(\w+)\s+(True|False|Unknown)` + // Type and Status
	`\s+(\w{3}, .{20,26}?\d{4})\s+(\w{3}, .{20,26}?\d{4})` + // LastHeartbeatTime and LastTransitionTime
	`\s+(\S+)\s+(.*)`) // Reason and Message

func (d *document) describedNode(meta metav1.ObjectMeta, root *field) *corev1.Node {
	node := &corev1.Node{ObjectMeta: meta, Spec: corev1.NodeSpec{ProviderID: root.get("ProviderID").value}}
	for _, text := range root.get("Taints").list() {
		pair, effect, _ := strings.Cut(text, ":")
		key, value, _ := strings.Cut(pair, "=")
		node.Spec.Taints = append(node.Spec.Taints, corev1.Taint{Key: key, Value: value, Effect: corev1.TaintEffect(effect)})
	}
	for _, text := range root.get("Conditions").list() {
		if row := describedCondition.FindStringSubmatch(text); row != nil {
			node.Status.Conditions = append(node.Status.Conditions, corev1.NodeCondition{
				Type:               corev1.NodeConditionType(row[1]),
				Status:             corev1.ConditionStatus(row[2]),
				LastHeartbeatTime:  describedTime(row[3]),
				LastTransitionTime: describedTime(row[4]),
				Reason:             row[5],
				Message:            row[6],
			})
		}
	}
	node.Status.Allocatable = quantities(root.get("Allocatable"))
	node.Status.NodeInfo.Architecture = root.get("System Info").get("Architecture").value
	d.noteTime(root.get("Lease").get("RenewTime").time().Time)

	// In an excerpt, a line that is absent may only have been left out.
	reachesProviderID := root.has("ProviderID") || root.has("Non-terminated Pods") || root.has("Allocated resources")
	if !root.has("Taints") || (!reachesProviderID && !ready.IsTainted(node)) {
		node.Annotations[snapshot.Sketch] = snapshot.Named
		for _, taint := range root.get("Taints").list() {
			d.lines = append(d.lines, "Taints: "+taint)
		}
	}
	return node
}

func quantities(f *field) corev1.ResourceList {
	list := corev1.ResourceList{}
	for _, child := range f.children {
		if quantity, err := resource.ParseQuantity(child.value); err == nil {
			list[corev1.ResourceName(child.key)] = quantity
		}
	}
	return list
}

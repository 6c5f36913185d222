package workloads

import (
	"regexp"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	cloudproviderapi "k8s.io/cloud-provider/api"

	"github.com/ccm-repro/ccm-repro/harness/internal/lists"
)

// CloudTaintKey is the key of the taint that only a CCM removes.
const CloudTaintKey = cloudproviderapi.TaintExternalCloudProvider

// CloudTaint is that taint as the kubelet sets it.
var CloudTaint = corev1.Taint{Key: CloudTaintKey, Value: "true", Effect: corev1.TaintEffectNoSchedule}

// ControlPlaneLabels are the labels by which distributions mark their control plane.
var ControlPlaneLabels = []string{
	"node-role.kubernetes.io/control-plane",
	"node-role.kubernetes.io/controlplane",
	"node-role.kubernetes.io/master",
}

// ControlPlaneLabel returns the label that marks a node as part of the control plane, or "".
func ControlPlaneLabel(node *corev1.Node) string {
	return lists.Find(ControlPlaneLabels, func(label string) bool { return metav1.HasLabel(node.ObjectMeta, label) })
}

// IsControlPlane reports whether a node is part of the control plane.
func IsControlPlane(node *corev1.Node) bool { return ControlPlaneLabel(node) != "" }

// NodeCondition returns a node's condition of one type. It is empty if the node has none.
func NodeCondition(node *corev1.Node, kind corev1.NodeConditionType) corev1.NodeCondition {
	return lists.Find(node.Status.Conditions, func(condition corev1.NodeCondition) bool { return condition.Type == kind })
}

// LacksRoute reports whether a node waits for the CCM's route controller.
func LacksRoute(node *corev1.Node) bool {
	condition := NodeCondition(node, corev1.NodeNetworkUnavailable)
	return condition.Status == corev1.ConditionTrue && condition.Reason == "NoRouteCreated"
}

var startupTaintKey = regexp.MustCompile(`uninitiali[sz]ed|unregistered`)

// IsStartupTaint is true for the cloud's taint, and for those that other controllers remove once they know a new node.
func IsStartupTaint(taint corev1.Taint) bool { return startupTaintKey.MatchString(taint.Key) }

// IsNetworkTaint is true for a taint that a node keeps until its pod network is up.
func IsNetworkTaint(taint corev1.Taint) bool {
	return taint.Key == corev1.TaintNodeNotReady || strings.HasSuffix(taint.Key, "/agent-not-ready")
}

// IsConditionTaint is true for a taint that follows one of the node's conditions, and goes when the condition does.
func IsConditionTaint(taint corev1.Taint) bool {
	return strings.HasPrefix(taint.Key, "node.kubernetes.io/") || IsNetworkTaint(taint)
}

// IsPermanentTaint is true for a taint that stays when a node is initialised and sound.
func IsPermanentTaint(taint corev1.Taint) bool {
	return !IsConditionTaint(taint) && !IsStartupTaint(taint)
}

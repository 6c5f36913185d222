package workloads

import (
	"cmp"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"

	"github.com/ccm-repro/ccm-repro/harness/internal/lists"
)

// ConflictingPod returns a conflicting pod on the first of the nodes. It is nil unless each of the nodes has one.
func (c *Cluster) ConflictingPod(nodes []*corev1.Node, conflicts func(*corev1.Pod) bool) *corev1.Pod {
	var first *corev1.Pod
	podsByNode := c.PodsByNode()
	for _, node := range nodes {
		conflicting := lists.Filter(podsByNode[node.Name], conflicts)
		if len(conflicting) == 0 {
			return nil
		}
		if first == nil {
			first = slices.MinFunc(conflicting, func(a, b *corev1.Pod) int { return strings.Compare(a.Name, b.Name) })
		}
	}
	return first
}

// HostPorts lists the ports that a pod takes on its node.
func HostPorts(spec *corev1.PodSpec) []int32 {
	var ports []int32
	for _, container := range spec.Containers {
		for _, port := range container.Ports {
			if spec.HostNetwork {
				ports = append(ports, port.ContainerPort)
			} else if port.HostPort != 0 {
				ports = append(ports, port.HostPort)
			}
		}
	}
	return ports
}

// SharedHostPort returns a host port that both pods want, or 0.
func SharedHostPort(a, b *corev1.PodSpec) int32 {
	taken := HostPorts(b)
	return lists.Find(HostPorts(a), func(port int32) bool { return slices.Contains(taken, port) })
}

// HasAntiAffinity reports whether a pod's required anti-affinity keeps it away from pods with these labels.
func HasAntiAffinity(spec *corev1.PodSpec, podLabels map[string]string) bool {
	if spec.Affinity == nil || spec.Affinity.PodAntiAffinity == nil {
		return false
	}
	terms := spec.Affinity.PodAntiAffinity.RequiredDuringSchedulingIgnoredDuringExecution
	return slices.ContainsFunc(terms, func(term corev1.PodAffinityTerm) bool {
		selector, err := metav1.LabelSelectorAsSelector(term.LabelSelector)
		return err == nil && selector.Matches(labels.Set(podLabels))
	})
}

// NeedsSpareNode reports whether a Deployment can roll out only if there is a node without one of its pods.
func NeedsSpareNode(d *appsv1.Deployment) bool {
	template := &d.Spec.Template
	cannotShareNode := len(HostPorts(&template.Spec)) > 0 || HasAntiAffinity(&template.Spec, template.Labels)
	return cannotShareNode && KeepsOldPods(d)
}

// KeepsOldPods reports whether a rollout removes an old pod only after a new one is Ready.
func KeepsOldPods(d *appsv1.Deployment) bool {
	if d.Spec.Strategy.Type == appsv1.RecreateDeploymentStrategyType {
		return false
	}
	byDefault := intstr.FromString("25%")
	update := ptr.Deref(d.Spec.Strategy.RollingUpdate, appsv1.RollingUpdateDeployment{})
	replicas := int(ptr.Deref(d.Spec.Replicas, 1))
	// A value that does not parse counts as 0; the API server would not have stored it.
	unavailable, _ := intstr.GetScaledValueFromIntOrPercent(cmp.Or(update.MaxUnavailable, &byDefault), replicas, false)
	surge, _ := intstr.GetScaledValueFromIntOrPercent(cmp.Or(update.MaxSurge, &byDefault), replicas, true)
	return unavailable == 0 && surge > 0
}

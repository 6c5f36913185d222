package diagnose

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/component-helpers/resource"
	schedulinghelpers "k8s.io/component-helpers/scheduling/corev1"
	"k8s.io/component-helpers/scheduling/corev1/nodeaffinity"
	"k8s.io/klog/v2"
)

// A placement says what keeps a workload off each node. It is worked out from the objects, because
// the scheduler's message changes between releases and no longer names the taint.
type placement struct {
	pod *corev1.Pod
	// selected are the nodes that its selector and affinity allow, and tolerated those of them that
	// no lasting taint closes. roomy are those of them with enough resources.
	selected, tolerated, roomy []*corev1.Node
	// mismatched means that it selects no node. For manifests, selected then has those that it seems to mean,
	// so that one check shows what else is in its way.
	mismatched bool
}

// placementOf is nil unless w has no pod on a node, and that is w's own trouble to explain.
func (v *view) placementOf(w *workload) *placement {
	if w.placement != nil {
		return w.placement
	}
	nodes := v.nodesWanting(w)
	if w.spec == nil || w.finished || w.scaledOff || len(nodes) == 0 || (v.plan == nil && v.isVictim(w)) {
		return nil
	}
	p := &placement{pod: w.podToPlace()}
	if v.plan != nil && v.isVictim(w) { // It will get its turn once the nodes are initialised.
		p.pod = p.pod.DeepCopy()
		p.pod.Spec.Tolerations = append(p.pod.Spec.Tolerations, corev1.Toleration{Key: cloudTaintKey, Operator: corev1.TolerationOpExists})
	}
	affinity := nodeaffinity.GetRequiredNodeAffinity(p.pod)
	p.selected = filter(nodes, func(node *corev1.Node) bool {
		matches, _ := affinity.Match(node) // A term that does not parse matches no node.
		return matches
	})
	if p.mismatched = len(p.selected) == 0; p.mismatched && v.plan != nil && runsOnLinux(w.spec) {
		if p.selected = nodes; len(controlPlaneEquivalents(askedLabels(w.spec), nodes)) > 0 {
			p.selected = filter(nodes, isControlPlane)
		}
	}
	p.tolerated = filter(p.selected, func(node *corev1.Node) bool { return len(lastingTaints(p.pod, node)) == 0 })
	neighbours := v.podsByNode()
	p.roomy = filter(p.tolerated, func(node *corev1.Node) bool { return shortage(p.pod, node, neighbours[node.Name]) == "" })
	w.placement = p
	return p
}

// nodesWanting are the nodes on one of which w still has to land.
func (v *view) nodesWanting(w *workload) []*corev1.Node {
	if w.role == nodeManager {
		served := map[string]bool{}
		for _, manager := range v.withRole(nodeManager) {
			for _, pod := range manager.pods {
				served[pod.Spec.NodeName] = true
			}
		}
		return filter(v.tainted, func(node *corev1.Node) bool { return !served[node.Name] })
	}
	placed := slices.ContainsFunc(w.pods, func(pod *corev1.Pod) bool { return !isUnscheduled(pod) })
	if placed && (!w.awaited || !slices.ContainsFunc(w.pods, isUnscheduled)) {
		return nil
	}
	return v.nodes
}

// isVictim reports whether w merely waits for a node to be initialised, which may also bring labels that it selects.
func (v *view) isVictim(w *workload) bool {
	return (!w.bringsCCM() || v.isAuxiliary(w)) && slices.ContainsFunc(v.nodes, func(node *corev1.Node) bool {
		return slices.ContainsFunc(node.Spec.Taints, func(taint corev1.Taint) bool { return lookAlikeTaint.MatchString(taint.Key) })
	})
}

// podToPlace is the pod as the scheduler would see it, with the tolerations that Kubernetes adds.
func (w *workload) podToPlace() *corev1.Pod {
	if pod := find(w.pods, func(pod *corev1.Pod) bool { return isUnscheduled(pod) && hasSpec(pod) }); pod != nil {
		return pod
	}
	return &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: w.ref.Namespace, Labels: w.labels}, Spec: *w.spec}
}

func untolerated(pod *corev1.Pod, taints []corev1.Taint) []corev1.Taint {
	return filter(taints, func(taint corev1.Taint) bool {
		return taint.Effect != corev1.TaintEffectPreferNoSchedule &&
			!schedulinghelpers.TolerationsTolerateTaint(klog.Logger{}, pod.Spec.Tolerations, &taint, false)
	})
}

// lastingTaints leaves out those that follow a node's condition, and go when it does.
func lastingTaints(pod *corev1.Pod, node *corev1.Node) []corev1.Taint {
	return filter(untolerated(pod, node.Spec.Taints), func(taint corev1.Taint) bool { return !isPassing(taint.Key) })
}

func isPassing(taintKey string) bool {
	return strings.HasPrefix(taintKey, "node.kubernetes.io/") || isNetworkTaint(taintKey)
}

func isNetworkTaint(key string) bool {
	return key == corev1.TaintNodeNotReady || strings.HasSuffix(key, "/agent-not-ready")
}

func (v *view) podsByNode() map[string][]*corev1.Pod {
	byNode := map[string][]*corev1.Pod{}
	for _, pod := range v.Pods {
		if pod.DeletionTimestamp == nil && pod.Status.Phase != corev1.PodSucceeded && pod.Status.Phase != corev1.PodFailed {
			byNode[pod.Spec.NodeName] = append(byNode[pod.Spec.NodeName], pod)
		}
	}
	return byNode
}

// shortage says which resource the node lacks for the pod, or "". Pods that it would preempt do not count.
func shortage(pod *corev1.Pod, node *corev1.Node, neighbours []*corev1.Pod) string {
	wanted := resource.PodRequests(pod, resource.PodResourcesOptions{})
	if len(wanted) == 0 || len(node.Status.Allocatable) == 0 {
		return ""
	}
	free := node.Status.Allocatable.DeepCopy()
	for _, neighbour := range neighbours {
		if schedulinghelpers.PodPriority(neighbour) < schedulinghelpers.PodPriority(pod) {
			continue
		}
		for name, taken := range resource.PodRequests(neighbour, resource.PodResourcesOptions{}) {
			left := free[name]
			left.Sub(taken)
			free[name] = left
		}
	}
	for _, name := range slices.Sorted(maps.Keys(wanted)) {
		if want, left := wanted[name], free[name]; !want.IsZero() && want.Cmp(left) > 0 {
			return "it requests " + want.String() + " " + string(name) + ", and " + node.Name + " has " + left.String() + " left"
		}
	}
	return ""
}

// rival returns a pod that keeps the workload off a node, if each node with room has one that counts.
func (v *view) rival(p *placement, counts func(*corev1.Pod) bool) *corev1.Pod {
	var first *corev1.Pod
	neighbours := v.podsByNode()
	for _, node := range slices.Backward(p.roomy) {
		rivals := filter(neighbours[node.Name], counts)
		if len(rivals) == 0 {
			return nil
		}
		first = slices.MinFunc(rivals, func(a, b *corev1.Pod) int { return strings.Compare(a.Name, b.Name) })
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

// sharedPort is a host port that both pods want, or 0.
func sharedPort(a, b *corev1.Pod) int32 {
	taken := HostPorts(&b.Spec)
	return find(HostPorts(&a.Spec), func(port int32) bool { return slices.Contains(taken, port) })
}

// Repels reports whether a pod's required anti-affinity keeps it away from pods with these labels.
func Repels(spec *corev1.PodSpec, podLabels map[string]string) bool {
	if spec.Affinity == nil || spec.Affinity.PodAntiAffinity == nil {
		return false
	}
	return slices.ContainsFunc(spec.Affinity.PodAntiAffinity.RequiredDuringSchedulingIgnoredDuringExecution, func(term corev1.PodAffinityTerm) bool {
		selector, err := metav1.LabelSelectorAsSelector(term.LabelSelector)
		return err == nil && selector.Matches(labels.Set(podLabels))
	})
}

var refusedTaint = regexp.MustCompile(`taint \{([^:}]+): ?([^}]*)\}`)

// refusal is the scheduler's last word on w. It stands in for nodes only where none is shown.
// A pasted line is likelier to be about a victim, unless something ties it to w.
func (v *view) refusal(w *workload) *clue {
	if len(v.nodes) > 0 {
		return nil
	}
	onlyOneWaiting := slices.ContainsFunc(w.pods, isUnscheduled) &&
		!slices.ContainsFunc(v.workloads, func(other *workload) bool { return other != w && slices.ContainsFunc(other.pods, isUnscheduled) })
	for _, c := range slices.Backward(w.clues) {
		aboutIt := c.origin == fromKubernetes || onlyOneWaiting || (w.ref.Name != "" && strings.Contains(c.text, w.ref.Name))
		if aboutIt && strings.Contains(c.text, "nodes are available") {
			return c
		}
	}
	return nil
}

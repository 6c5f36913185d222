package workloads

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/component-helpers/resource"
	schedulinghelpers "k8s.io/component-helpers/scheduling/corev1"
	"k8s.io/component-helpers/scheduling/corev1/nodeaffinity"
	"k8s.io/klog/v2"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/ready"
	"github.com/ccm-repro/ccm-repro/harness/internal/lists"
)

// Placement says how far a pod gets on each node. It is worked out from the objects, because the scheduler's
// message changes between releases and no longer names the taint. Each list is a part of the one before it.
type Placement struct {
	Pod *corev1.Pod
	// Selected are the nodes that the pod asks for.
	Selected []*corev1.Node
	// Tolerated are those that have no blocking taint for it.
	Tolerated []*corev1.Node
	// WithRoom are those that have enough resources left for it.
	WithRoom []*corev1.Node
}

// Place works out which of the selected nodes would take a pod.
func (c *Cluster) Place(pod *corev1.Pod, selected []*corev1.Node) Placement {
	podsByNode := c.PodsByNode()
	isTolerated := func(node *corev1.Node) bool { return len(BlockingTaints(pod, node)) == 0 }
	hasRoom := func(node *corev1.Node) bool { return Shortage(pod, node, podsByNode[node.Name]) == "" }

	tolerated := lists.Filter(selected, isTolerated)
	return Placement{Pod: pod, Selected: selected, Tolerated: tolerated, WithRoom: lists.Filter(tolerated, hasRoom)}
}

// PodToSchedule returns a pod as the scheduler would see it. A real one is best, as it has the tolerations that Kubernetes adds.
// The workload's spec has to be known.
func (w *Workload) PodToSchedule() *corev1.Pod {
	pending := lists.Find(w.Pods, func(pod *corev1.Pod) bool { return IsUnscheduled(pod) && hasSpec(pod) })
	if pending != nil {
		return pending
	}
	return &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: w.Ref.Namespace, Labels: w.Labels}, Spec: *w.Spec}
}

// SelectedNodes returns the nodes that a pod's selector and affinity allow.
func SelectedNodes(pod *corev1.Pod, nodes []*corev1.Node) []*corev1.Node {
	affinity := nodeaffinity.GetRequiredNodeAffinity(pod)
	return lists.Filter(nodes, func(node *corev1.Node) bool {
		matches, _ := affinity.Match(node) // A term that does not parse matches no node.
		return matches
	})
}

// RequiredLabels maps each node label that a pod requires to its values, joined by "|", or to "*" where any will do.
func RequiredLabels(spec *corev1.PodSpec) map[string]string {
	required := map[string]string{}
	for _, term := range RequiredNodeTerms(spec) {
		for _, expression := range term.MatchExpressions {
			switch expression.Operator {
			case corev1.NodeSelectorOpIn:
				required[expression.Key] = strings.Join(expression.Values, "|")
			case corev1.NodeSelectorOpExists:
				required[expression.Key] = "*"
			}
		}
	}
	maps.Copy(required, spec.NodeSelector)
	return required
}

// RequiredNodeTerms returns the terms of a pod's required node affinity.
func RequiredNodeTerms(spec *corev1.PodSpec) []corev1.NodeSelectorTerm {
	if spec.Affinity == nil || spec.Affinity.NodeAffinity == nil {
		return nil
	}
	required := spec.Affinity.NodeAffinity.RequiredDuringSchedulingIgnoredDuringExecution
	if required == nil {
		return nil
	}
	return required.NodeSelectorTerms
}

// Untolerated returns the taints that keep a pod out.
func Untolerated(pod *corev1.Pod, taints ...corev1.Taint) []corev1.Taint {
	return lists.Filter(taints, func(taint corev1.Taint) bool {
		if taint.Effect == corev1.TaintEffectPreferNoSchedule {
			return false
		}
		return !schedulinghelpers.TolerationsTolerateTaint(klog.Logger{}, pod.Spec.Tolerations, &taint, false)
	})
}

// Tolerates reports whether none of the taints keeps a pod out.
func Tolerates(pod *corev1.Pod, taints ...corev1.Taint) bool {
	return len(Untolerated(pod, taints...)) == 0
}

// BlockingTaints returns a node's taints that keep a pod out, without those that go when one of its conditions does.
func BlockingTaints(pod *corev1.Pod, node *corev1.Node) []corev1.Taint {
	return slices.DeleteFunc(Untolerated(pod, node.Spec.Taints...), IsConditionTaint)
}

// LeastTainted returns the first node with the fewest blocking taints. There has to be a node.
func LeastTainted(pod *corev1.Pod, nodes []*corev1.Node) *corev1.Node {
	return slices.MinFunc(nodes, func(a, b *corev1.Node) int { return len(BlockingTaints(pod, a)) - len(BlockingTaints(pod, b)) })
}

// NearestNode returns the node that runs a workload, or else the one that comes nearest to taking it.
// It is nil if no node is known. The workload's spec has to be known.
func (c *Cluster) NearestNode(w *Workload) *corev1.Node {
	if len(c.KnownNodes) == 0 {
		return nil
	}
	for _, pod := range w.Pods {
		if node := c.Node(pod.Spec.NodeName); node != nil {
			return node
		}
	}
	pod := w.PodToSchedule()
	if selected := SelectedNodes(pod, c.KnownNodes); len(selected) > 0 {
		return LeastTainted(pod, selected)
	}
	if node := lists.Find(c.KnownNodes, IsControlPlane); node != nil {
		return node
	}
	return c.KnownNodes[0]
}

// PodsByNode returns the pods that take up room, by the name of their node.
func (c *Cluster) PodsByNode() map[string][]*corev1.Pod {
	byNode := map[string][]*corev1.Pod{}
	for _, pod := range c.Pods {
		if pod.DeletionTimestamp == nil && !ready.HasEnded(pod) {
			byNode[pod.Spec.NodeName] = append(byNode[pod.Spec.NodeName], pod)
		}
	}
	return byNode
}

// Shortage says which resource a node lacks for a pod, or returns "". Neighbours that the pod would preempt do not count.
func Shortage(pod *corev1.Pod, node *corev1.Node, neighbours []*corev1.Pod) string {
	lacking := Lacking(pod, node, neighbours)
	if len(lacking) == 0 {
		return ""
	}
	name := lacking[0]
	wanted := resource.PodRequests(pod, resource.PodResourcesOptions{})[name]
	left := Room(node, notPreemptedBy(pod, neighbours))[name]
	return fmt.Sprintf("it requests %s %s, and %s has %s left", wanted.String(), name, node.Name, left.String())
}

// Lacking lists the resources that a node lacks for a pod. Neighbours that the pod would preempt do not count.
func Lacking(pod *corev1.Pod, node *corev1.Node, neighbours []*corev1.Pod) []corev1.ResourceName {
	requests := resource.PodRequests(pod, resource.PodResourcesOptions{})
	if len(requests) == 0 || len(node.Status.Allocatable) == 0 {
		return nil
	}
	room := Room(node, notPreemptedBy(pod, neighbours))
	return lists.Filter(slices.Sorted(maps.Keys(requests)), func(name corev1.ResourceName) bool {
		wanted := requests[name]
		return !wanted.IsZero() && wanted.Cmp(room[name]) > 0
	})
}

func notPreemptedBy(pod *corev1.Pod, neighbours []*corev1.Pod) []*corev1.Pod {
	return lists.Filter(neighbours, func(neighbour *corev1.Pod) bool {
		return schedulinghelpers.PodPriority(neighbour) >= schedulinghelpers.PodPriority(pod)
	})
}

// Room returns what a node has left beside the requests of some pods.
func Room(node *corev1.Node, pods []*corev1.Pod) corev1.ResourceList {
	room := corev1.ResourceList{}
	maps.Copy(room, node.Status.Allocatable.DeepCopy())
	for _, pod := range pods {
		for name, taken := range resource.PodRequests(pod, resource.PodResourcesOptions{}) {
			left := room[name]
			left.Sub(taken)
			room[name] = left
		}
	}
	return room
}

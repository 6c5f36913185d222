package diagnose

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/component-helpers/scheduling/corev1/nodeaffinity"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/snapshot"
)

// Roles is who does what in a bootstrap, for those who stage one.
type Roles struct {
	Parts map[object.Ref]Part
	// Controller is the workload that initialises nodes, or that ought to. It may be empty.
	Controller object.Ref
}

// Part is what a workload does for a cluster's bootstrap.
type Part struct {
	// At most one of these is set.
	CloudController, NodeManager, MachineController, PodNetwork, Installer bool
	// Paired marks a CCM that leaves nodes to a node manager, and has to run all the same.
	Paired bool
	// Bystander marks a workload that has no part at all.
	Bystander bool

	// Spec and Labels are those of its pods, where the evidence shows them. Container is the one that does its job.
	Spec      *corev1.PodSpec
	Labels    map[string]string
	Container string
	// Node is where a suspect runs, or else the node that comes nearest to taking it. It may be nil.
	Node *corev1.Node
	// Scheduled means that one of its current pods has a node.
	Scheduled bool
}

// RolesIn says what the rules take each of a cluster's workloads for.
func RolesIn(s *snapshot.Snapshot) Roles { return newView(s, nil).roles() }

func (v *view) roles() Roles {
	roles := Roles{Parts: map[object.Ref]Part{}}
	if w := v.controller(); w != nil {
		roles.Controller = w.ref
	}
	for _, w := range v.workloads {
		part := Part{
			CloudController: w.role == cloudController && !loadBalancerOnlyWords.in(w.ref.Name), NodeManager: w.role == nodeManager,
			MachineController: w.role == machineController, PodNetwork: w.role == podNetwork && w.ref.Kind == object.DaemonSet,
			Installer: w.role == installer, Bystander: w.role == bystander,
			Paired: v.isAuxiliary(w) && !v.isBystanderToPlan(w) && !w.scaledOff && runsOnLinux(w.spec),
			Spec:   w.spec, Labels: w.labels, Container: w.container("").Name,
		}
		if w.spec != nil && slices.Contains(v.suspects, w) {
			part.Node = v.nearestNode(w)
			part.Scheduled = slices.ContainsFunc(w.pods, func(pod *corev1.Pod) bool { return !isUnscheduled(pod) })
		}
		roles.Parts[w.ref] = part
	}
	return roles
}

func (v *view) controller() *workload {
	candidates := slices.Concat(v.initialisers(), filter(v.withRole(cloudController), func(w *workload) bool { return !loadBalancerOnlyWords.in(w.ref.Name) }))
	if len(candidates) == 0 {
		return nil
	}
	return cmp.Or(find(candidates, func(w *workload) bool { return !w.scaledOff && runsOnLinux(w.spec) }), candidates[0])
}

func runsOnLinux(spec *corev1.PodSpec) bool {
	return spec == nil || askedLabels(spec)[corev1.LabelOSStable] != "windows"
}

func (v *view) nearestNode(w *workload) *corev1.Node {
	for _, pod := range w.pods {
		if node := v.node(pod.Spec.NodeName); node != nil {
			return node
		}
	}
	pod := w.podToPlace()
	affinity := nodeaffinity.GetRequiredNodeAffinity(pod)
	nodes := filter(v.nodes, func(node *corev1.Node) bool {
		matches, _ := affinity.Match(node) // A term that does not parse matches no node.
		return matches
	})
	if len(nodes) == 0 {
		return cmp.Or(find(v.nodes, isControlPlane), find(v.nodes, func(*corev1.Node) bool { return true }))
	}
	return slices.MinFunc(nodes, func(a, b *corev1.Node) int { return len(lastingTaints(pod, a)) - len(lastingTaints(pod, b)) })
}

// IsLasting reports whether a taint stays when a node is initialised and sound.
func IsLasting(taint corev1.Taint) bool {
	return !isPassing(taint.Key) && !lookAlikeTaint.MatchString(taint.Key)
}

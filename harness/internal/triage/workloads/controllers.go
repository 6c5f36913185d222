package workloads

import (
	"slices"
	"strings"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/ready"
	"github.com/ccm-repro/ccm-repro/harness/internal/lists"
)

// MainController returns the workload that initialises nodes, or else the CCM that ought to. It may be nil.
func (c *Cluster) MainController() *Workload {
	initialisers := lists.Filter(c.Workloads, (*Workload).InitialisesNodes)
	ccms := lists.Filter(c.Workloads, (*Workload).IsCCM)
	candidates := slices.Concat(initialisers, ccms)
	if len(candidates) == 0 {
		return nil
	}
	if w := lists.Find(candidates, (*Workload).WantsLinuxPods); w != nil {
		return w
	}
	return candidates[0]
}

// Controller is all the replicas of the cluster's CCM, or of its node manager.
type Controller struct {
	// Workloads has several entries where each replica is a static pod.
	Workloads []object.Ref
	// Working is the longest-running pod that is Ready and in no crash loop, or nil. One is enough: the others may be standbys.
	Working *corev1.Pod
}

// RequiredControllers returns those that the cluster's next node would depend on.
// It leaves out one whose pods the user may not list.
func (c *Cluster) RequiredControllers() []Controller {
	nodeManagers := lists.Filter(c.WithRole(NodeManager), c.isReliedOn)
	cloudControllers := lists.Filter(c.WithRole(CloudController), c.isReliedOn)
	if slices.ContainsFunc(cloudControllers, c.isPlainlyOwnCCM) {
		cloudControllers = lists.Filter(cloudControllers, (*Workload).IsPlacedAsCCM)
	}
	ccms := lists.Filter(cloudControllers, (*Workload).InitialisesNodes)
	if len(ccms) == 0 && len(nodeManagers) > 0 {
		// Beside a node manager, the CCM runs with its node controller off.
		ccms = lists.Filter(cloudControllers, (*Workload).IsCCM)
	}

	var controllers []Controller
	for _, replicas := range [][]*Workload{ccms, nodeManagers} {
		if len(replicas) > 0 && !slices.ContainsFunc(replicas, c.HidesPodsOf) {
			controllers = append(controllers, c.asController(replicas))
		}
	}
	return controllers
}

// isPlainlyOwnCCM reports whether a workload leaves no doubt that it is the cluster's CCM, whatever else has such a name.
func (c *Cluster) isPlainlyOwnCCM(w *Workload) bool {
	return w.IsPlacedAsCCM() && w.WantsLinuxPods() && (w.InitialisesNodes() || c.DelegatesToNodeManager(w))
}

// isReliedOn tells this cluster's own controller from a leftover, and from another cluster's.
func (c *Cluster) isReliedOn(w *Workload) bool {
	return !w.Finished && !w.isTenant && !c.HasBuiltInCCM() && !c.IsLeftover(w)
}

// IsLeftover reports whether a controller wants no pods, under a hosted control plane that may have taken its work over.
func (c *Cluster) IsLeftover(w *Workload) bool { return c.isHosted() && c.wantsNoPods(w) }

func (c *Cluster) isHosted() bool { return !slices.ContainsFunc(c.Nodes, IsControlPlane) }

// MayHaveHiddenCCM reports whether the cluster is of a kind whose CCM has no pod in it.
func (c *Cluster) MayHaveHiddenCCM() bool { return c.isHosted() || c.HasBuiltInCCM() }

// HasBuiltInCCM reports whether the nodes were initialised by the CCM inside the k3s server, which has no pod.
func (c *Cluster) HasBuiltInCCM() bool {
	initialised := lists.Filter(c.CloudNodes, IsInitialised)
	isFromAnother := func(node *corev1.Node) bool { return !strings.HasPrefix(node.Spec.ProviderID, "k3s://") }
	return len(initialised) > 0 && !slices.ContainsFunc(initialised, isFromAnother)
}

func (c *Cluster) wantsNoPods(w *Workload) bool {
	set, isDaemonSet := c.Find(w.Ref).(*appsv1.DaemonSet)
	if !isDaemonSet {
		return w.ScaledToZero
	}
	isObserved := set.Status.ObservedGeneration >= set.Generation
	return isObserved && set.Status.DesiredNumberScheduled == 0
}

// Replicas returns a workload's pods. For a static pod, they include its copies on the other nodes.
func (c *Cluster) Replicas(w *Workload) []*corev1.Pod {
	if w.Ref.Kind != object.Pod {
		return w.AllPods()
	}
	program := programNames(w.MainContainer())
	var pods []*corev1.Pod
	for _, other := range c.WithRole(w.Role) {
		isBeside := other.Ref.Kind == object.Pod && other.Ref.Namespace == w.Ref.Namespace
		if isBeside && slices.Equal(programNames(other.MainContainer()), program) {
			pods = append(pods, other.Pods...)
		}
	}
	return pods
}

func (c *Cluster) asController(replicas []*Workload) Controller {
	var controller Controller
	var working []*corev1.Pod
	for _, w := range replicas {
		controller.Workloads = append(controller.Workloads, w.Ref)
		working = append(working, lists.Filter(w.AllPods(), c.staysUp)...)
	}
	if len(working) > 0 {
		controller.Working = slices.MinFunc(working, func(a, b *corev1.Pod) int { return LastStart(a).Compare(LastStart(b)) })
	}
	return controller
}

// staysUp is like Works, but allows a single restart.
func (c *Cluster) staysUp(pod *corev1.Pod) bool { return ready.IsPodReady(pod) && !c.HasCrashLoop(pod) }

// LastStart is when the youngest of a pod's running containers started. It is zero if none runs.
func LastStart(pod *corev1.Pod) time.Time {
	var last time.Time
	for _, status := range pod.Status.ContainerStatuses {
		running := status.State.Running
		if running != nil && running.StartedAt.After(last) {
			last = running.StartedAt.Time
		}
	}
	return last
}

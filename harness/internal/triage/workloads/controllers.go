package workloads

import (
	"slices"
	"strings"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/podflags"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/podrefs"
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

// isReliedOn tells this cluster's own controller from a leftover, and from another cluster's.
func (c *Cluster) isReliedOn(w *Workload) bool {
	// A hosted control plane may bring a CCM that does not show here.
	isHosted := !slices.ContainsFunc(c.Nodes, IsControlPlane)
	isLeftover := c.hasBuiltInCCM() || (isHosted && c.wantsNoPods(w))
	return !w.Finished && !isLeftover && !w.servesAnotherCluster()
}

// hasBuiltInCCM reports whether every node was initialised by the CCM inside the k3s server, which has no pod.
func (c *Cluster) hasBuiltInCCM() bool {
	isFromAnother := func(node *corev1.Node) bool { return !strings.HasPrefix(node.Spec.ProviderID, "k3s://") }
	return len(c.Nodes) > 0 && !slices.ContainsFunc(c.Nodes, isFromAnother)
}

func (c *Cluster) wantsNoPods(w *Workload) bool {
	set, isDaemonSet := c.Find(w.Ref).(*appsv1.DaemonSet)
	if !isDaemonSet {
		return w.ScaledToZero
	}
	isObserved := set.Status.ObservedGeneration >= set.Generation
	return isObserved && set.Status.DesiredNumberScheduled == 0
}

// servesAnotherCluster spots a tenant's CCM, which runs outside kube-system and gets its kubeconfig from a Secret.
// A cluster's own signs in with its service account, or with a file on the node.
func (w *Workload) servesAnotherCluster() bool {
	if w.Spec == nil || w.Ref.Namespace == metav1.NamespaceSystem {
		return false
	}
	container := w.MainContainer()
	kubeconfig, _ := podflags.Value(container, "kubeconfig")
	if kubeconfig == "" {
		return false
	}
	name, _ := podrefs.MountOf(container, kubeconfig)
	volume := w.Volume(name)
	return volume != nil && (volume.Secret != nil || volume.Projected != nil)
}

func (c *Cluster) asController(replicas []*Workload) Controller {
	var controller Controller
	var working []*corev1.Pod
	for _, w := range replicas {
		controller.Workloads = append(controller.Workloads, w.Ref)
		working = append(working, lists.Filter(w.AllPods(), c.staysUp)...)
	}
	if len(working) > 0 {
		controller.Working = slices.MinFunc(working, func(a, b *corev1.Pod) int { return lastStart(a).Compare(lastStart(b)) })
	}
	return controller
}

// staysUp is like Works, but allows a single restart.
func (c *Cluster) staysUp(pod *corev1.Pod) bool { return IsReady(pod) && !c.HasCrashLoop(pod) }

// lastStart is when the youngest of a pod's running containers started.
func lastStart(pod *corev1.Pod) time.Time {
	var last time.Time
	for _, status := range pod.Status.ContainerStatuses {
		running := status.State.Running
		if running != nil && running.StartedAt.After(last) {
			last = running.StartedAt.Time
		}
	}
	return last
}

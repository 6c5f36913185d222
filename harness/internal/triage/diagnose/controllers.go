package diagnose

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
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/snapshot"
)

// Controller is the cluster's CCM, or its node manager.
type Controller struct {
	// Workloads has several entries where each replica is a static pod.
	Workloads []object.Ref
	// Working is the longest-running pod that is Ready and in no crash loop, or nil. One is enough: the others may be standbys.
	Working *corev1.Pod
}

// Controllers returns those that the cluster's next node would depend on. It leaves out one whose pods may not be listed.
func Controllers(s *snapshot.Snapshot) []Controller {
	v := &view{Snapshot: s}
	v.groupWorkloads()
	nodeManagers := filter(v.withRole(nodeManager), v.isReliedOn)
	cloudControllers := filter(v.withRole(cloudController), v.isReliedOn)
	ccms := filter(cloudControllers, (*workload).initialises)
	if len(ccms) == 0 && len(nodeManagers) > 0 {
		// Beside a node manager, the CCM runs with its node controller off.
		ccms = filter(cloudControllers, func(w *workload) bool { return !loadBalancerOnlyWords.in(w.ref.Name) })
	}

	var controllers []Controller
	for _, workloads := range [][]*workload{ccms, nodeManagers} {
		if len(workloads) > 0 && !slices.ContainsFunc(workloads, v.hidesPodsOf) {
			controllers = append(controllers, v.controllerOf(workloads))
		}
	}
	return controllers
}

// isReliedOn tells this cluster's own controller from a leftover, and from another cluster's.
func (v *view) isReliedOn(w *workload) bool {
	// A hosted control plane may bring a CCM that does not show here.
	isHosted := !slices.ContainsFunc(v.Nodes, isControlPlane)
	isLeftover := v.hasBuiltInCCM() || (isHosted && v.wantsNoPods(w))
	return !w.finished && !isLeftover && !w.servesAnotherCluster()
}

// hasBuiltInCCM reports whether every node was initialised by the CCM inside the k3s server, which has no pod.
func (v *view) hasBuiltInCCM() bool {
	isFromAnother := func(node *corev1.Node) bool { return !strings.HasPrefix(node.Spec.ProviderID, "k3s://") }
	return len(v.Nodes) > 0 && !slices.ContainsFunc(v.Nodes, isFromAnother)
}

func (v *view) wantsNoPods(w *workload) bool {
	set, isDaemonSet := v.Find(w.ref).(*appsv1.DaemonSet)
	if !isDaemonSet {
		return w.scaledOff
	}
	isObserved := set.Status.ObservedGeneration >= set.Generation
	return isObserved && set.Status.DesiredNumberScheduled == 0
}

// servesAnotherCluster spots a tenant's CCM, which runs outside kube-system and gets its kubeconfig from a Secret.
// A cluster's own signs in with its service account, or with a file on the node.
func (w *workload) servesAnotherCluster() bool {
	if w.spec == nil || w.ref.Namespace == metav1.NamespaceSystem {
		return false
	}
	container := w.container("")
	kubeconfig, _ := podflags.Value(container, "kubeconfig")
	if kubeconfig == "" {
		return false
	}
	name, _ := podrefs.MountOf(container, kubeconfig)
	volume := find(w.spec.Volumes, func(volume corev1.Volume) bool { return volume.Name == name })
	return volume.Secret != nil || volume.Projected != nil
}

func (v *view) controllerOf(workloads []*workload) Controller {
	var controller Controller
	var working []*corev1.Pod
	for _, w := range workloads {
		controller.Workloads = append(controller.Workloads, w.ref)
		working = append(working, filter(slices.Concat(w.pods, w.oldPods), v.staysUp)...)
	}
	if len(working) > 0 {
		controller.Working = slices.MinFunc(working, func(a, b *corev1.Pod) int { return lastStart(a).Compare(lastStart(b)) })
	}
	return controller
}

// staysUp is like works, but forgives a single restart.
func (v *view) staysUp(pod *corev1.Pod) bool {
	inCrashLoop := func(status corev1.ContainerStatus) bool {
		return v.isCrashing(status) && failedRuns(status) >= repeatedFailures
	}
	return isReady(pod) && !slices.ContainsFunc(snapshot.ContainerStatuses(pod), inCrashLoop)
}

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

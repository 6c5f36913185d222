package diagnose

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/ccm-repro/ccm-repro/harness/internal/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/snapshot"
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
	nodeManagers := v.withRole(nodeManager)
	ccms := filter(v.withRole(cloudController), (*workload).initialises)
	if len(ccms) == 0 && len(nodeManagers) > 0 {
		// Beside a node manager, the CCM runs with its node controller off.
		ccms = filter(v.withRole(cloudController), func(w *workload) bool { return !loadBalancerOnlyWords.in(w.ref.Name) })
	}

	var controllers []Controller
	for _, workloads := range [][]*workload{ccms, nodeManagers} {
		workloads = filter(workloads, func(w *workload) bool { return !w.finished })
		if len(workloads) > 0 && !slices.ContainsFunc(workloads, v.hidesPodsOf) {
			controllers = append(controllers, v.controllerOf(workloads))
		}
	}
	return controllers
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

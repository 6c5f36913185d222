package diagnose

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/ccm-repro/ccm-repro/harness/internal/triage/snapshot"
)

const (
	// A container has got over a crash once it has run this much longer than it did then.
	recoveryMargin = 10 * time.Second
	// A run this long was not a failure to start, so the next need not outlast it.
	longRun = 2 * time.Minute
)

func isReady(pod *corev1.Pod) bool {
	return slices.ContainsFunc(pod.Status.Conditions, func(condition corev1.PodCondition) bool {
		return condition.Type == corev1.PodReady && condition.Status == corev1.ConditionTrue
	})
}

func hasRestarted(status corev1.ContainerStatus) bool { return status.RestartCount > 0 }

// works reports whether a pod is Ready, and not just between two crashes.
func (v *view) works(pod *corev1.Pod) bool { return isReady(pod) && !v.podFails(pod) }

func (v *view) podFails(pod *corev1.Pod) bool {
	return slices.ContainsFunc(snapshot.ContainerStatuses(pod), v.isCrashing)
}

func (v *view) isCrashing(status corev1.ContainerStatus) bool { return IsCrashing(status, v.Taken) }

// IsCrashing reports whether a container's last run failed and no later one has proved itself yet.
// Without a probe, a container is Ready for a moment in each round of a crash loop.
func IsCrashing(status corev1.ContainerStatus, now time.Time) bool {
	last := status.LastTerminationState.Terminated
	switch state := status.State; {
	case state.Terminated != nil:
		return state.Terminated.ExitCode != 0
	case state.Waiting != nil:
		return state.Waiting.Reason == "CrashLoopBackOff" || state.Waiting.Reason == "RunContainerError"
	case state.Running == nil || last == nil || now.IsZero():
		return false
	}
	lasted := last.FinishedAt.Sub(last.StartedAt.Time)
	return lasted < longRun && now.Sub(status.State.Running.StartedAt.Time) < lasted+recoveryMargin
}

// failedRuns counts the runs of a crashing container that have ended.
func failedRuns(status corev1.ContainerStatus) int {
	if status.State.Running != nil {
		return int(status.RestartCount)
	}
	return int(status.RestartCount) + 1
}

// lastEnd is how the container last ended, if it has.
func lastEnd(status corev1.ContainerStatus) *corev1.ContainerStateTerminated {
	if status.State.Terminated != nil {
		return status.State.Terminated
	}
	return status.LastTerminationState.Terminated
}

// notStarted reports whether the kubelet has yet to run any of a pod's containers.
func notStarted(pod *corev1.Pod) bool {
	return pod.Status.Phase != corev1.PodRunning && !slices.ContainsFunc(snapshot.ContainerStatuses(pod), func(status corev1.ContainerStatus) bool {
		return status.State.Waiting == nil || !slices.Contains([]string{"ContainerCreating", "PodInitializing"}, status.State.Waiting.Reason)
	})
}

func waitsFor(pod *corev1.Pod, reasons ...string) bool {
	return slices.ContainsFunc(snapshot.ContainerStatuses(pod), func(status corev1.ContainerStatus) bool {
		return status.State.Waiting != nil && slices.Contains(reasons, status.State.Waiting.Reason)
	})
}

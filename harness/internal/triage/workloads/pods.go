package workloads

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/ready"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/snapshot"
)

const (
	// A container has got over a crash once it has run this much longer than it did then.
	recoveryMargin = 10 * time.Second
	// A run this long was not a failure to start, so the next need not outlast it.
	longRun = 2 * time.Minute
	// A sound CCM that starts before kube-proxy's rules exist exits once, so a crash loop takes two failures.
	crashLoopFailures = 2
)

func hasSpec(pod *corev1.Pod) bool { return len(pod.Spec.Containers) > 0 }

// IsUnscheduled reports whether a pod waits for a node.
func IsUnscheduled(pod *corev1.Pod) bool {
	// A table without -o wide shows no node, but a container's state shows that a kubelet has the pod.
	if pod.Annotations[snapshot.Sketch] == snapshot.Named && len(pod.Status.ContainerStatuses) > 0 {
		return false
	}
	isPending := pod.Status.Phase == corev1.PodPending || pod.Status.Phase == ""
	return isPending && pod.Spec.NodeName == ""
}

// IsScheduled is the opposite of IsUnscheduled.
func IsScheduled(pod *corev1.Pod) bool { return !IsUnscheduled(pod) }

// IsNotStarted reports whether the kubelet has yet to run any of a pod's containers.
func IsNotStarted(pod *corev1.Pod) bool {
	if pod.Status.Phase == corev1.PodRunning {
		return false
	}
	for _, status := range snapshot.ContainerStatuses(pod) {
		if !isWaitingFor(status, "ContainerCreating", "PodInitializing") {
			return false
		}
	}
	return true
}

// WaitsFor reports whether one of a pod's containers waits for one of the reasons.
func WaitsFor(pod *corev1.Pod, reasons ...string) bool {
	return slices.ContainsFunc(snapshot.ContainerStatuses(pod), func(status corev1.ContainerStatus) bool {
		return isWaitingFor(status, reasons...)
	})
}

func isWaitingFor(status corev1.ContainerStatus, reasons ...string) bool {
	return status.State.Waiting != nil && slices.Contains(reasons, status.State.Waiting.Reason)
}

func hasRestarted(pod *corev1.Pod) bool {
	return slices.ContainsFunc(snapshot.ContainerStatuses(pod), func(status corev1.ContainerStatus) bool { return status.RestartCount > 0 })
}

// Works reports whether a pod is Ready, and not just between two crashes.
func (c *Cluster) Works(pod *corev1.Pod) bool {
	isCrashing := func(status corev1.ContainerStatus) bool { return IsCrashing(status, c.Taken) }
	return ready.IsPodReady(pod) && !slices.ContainsFunc(snapshot.ContainerStatuses(pod), isCrashing)
}

// Fails is the opposite of Works.
func (c *Cluster) Fails(pod *corev1.Pod) bool { return !c.Works(pod) }

// HasCrashLoop reports whether one of a pod's containers is in a crash loop.
func (c *Cluster) HasCrashLoop(pod *corev1.Pod) bool {
	return slices.ContainsFunc(snapshot.ContainerStatuses(pod), func(status corev1.ContainerStatus) bool {
		return IsInCrashLoop(status, c.Taken)
	})
}

// IsCrashing reports whether a container's last run failed, and no later one has lasted clearly longer yet.
// Without a probe, a container is Ready for a moment in each round of a crash loop.
func IsCrashing(status corev1.ContainerStatus, now time.Time) bool {
	state := status.State
	previous := status.LastTerminationState.Terminated
	switch {
	case state.Terminated != nil:
		return state.Terminated.ExitCode != 0
	case state.Waiting != nil:
		return isWaitingFor(status, "CrashLoopBackOff", "RunContainerError")
	case state.Running == nil || previous == nil || now.IsZero():
		return false
	}
	previousRun := previous.FinishedAt.Sub(previous.StartedAt.Time)
	currentRun := now.Sub(state.Running.StartedAt.Time)
	return previousRun < longRun && currentRun < previousRun+recoveryMargin
}

// IsInCrashLoop reports whether a container is crashing, and has failed more than once.
func IsInCrashLoop(status corev1.ContainerStatus, now time.Time) bool {
	failures := status.RestartCount
	if status.State.Running == nil {
		failures++
	}
	return failures >= crashLoopFailures && IsCrashing(status, now)
}

// LastTermination returns how a container last ended, or nil if it never has.
func LastTermination(status corev1.ContainerStatus) *corev1.ContainerStateTerminated {
	if status.State.Terminated != nil {
		return status.State.Terminated
	}
	return status.LastTerminationState.Terminated
}

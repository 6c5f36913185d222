package snapshot

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

// DropUnusedFields drops the bulk of an object that no rule reads, so that a large cluster fits in memory.
func DropUnusedFields(object runtime.Object) {
	if meta, hasMeta := object.(metav1.Object); hasMeta {
		meta.SetManagedFields(nil)
		delete(meta.GetAnnotations(), corev1.LastAppliedConfigAnnotation)
	}
	switch o := object.(type) {
	case *corev1.Node:
		o.Status.Images = nil
		o.Status.RuntimeHandlers = nil
	case *corev1.Pod:
		slimPod(o)
	}
}

func slimPod(pod *corev1.Pod) {
	pod.Spec.Volumes = slices.DeleteFunc(pod.Spec.Volumes, func(volume corev1.Volume) bool {
		return volume.Projected != nil && slices.ContainsFunc(volume.Projected.Sources, isTokenProjection)
	})
	conditions := slices.DeleteFunc(pod.Status.Conditions, func(condition corev1.PodCondition) bool {
		return condition.Type != corev1.PodReady && condition.Status == corev1.ConditionTrue
	})
	pod.Status.Conditions = slices.Clone(conditions) // The copy frees the room of those that were deleted.
	for _, statuses := range [][]corev1.ContainerStatus{pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses} {
		for i := range statuses {
			status := &statuses[i]
			status.ContainerID = ""
			status.ImageID = ""
			status.VolumeMounts = nil
			status.User = nil
			status.Resources = nil
			status.AllocatedResources = nil
		}
	}
}

// KeepSchedulingFields reduces a running pod that is no suspect to what affects the scheduling of others: its requests and host ports.
func KeepSchedulingFields(pod *corev1.Pod) {
	if pod.Status.Phase != corev1.PodRunning || pod.Spec.HostNetwork {
		return
	}
	pod.Spec.Volumes = nil
	pod.Spec.Tolerations = nil
	pod.Spec.Affinity = nil
	pod.Spec.SecurityContext = nil
	for _, containers := range [][]corev1.Container{pod.Spec.InitContainers, pod.Spec.Containers} {
		for i, c := range containers {
			containers[i] = corev1.Container{
				Name:          c.Name,
				Image:         c.Image,
				RestartPolicy: c.RestartPolicy,
				Resources:     corev1.ResourceRequirements{Requests: c.Resources.Requests},
			}
			if slices.ContainsFunc(c.Ports, isHostPort) {
				containers[i].Ports = c.Ports
			}
		}
	}
}

func isHostPort(port corev1.ContainerPort) bool { return port.HostPort != 0 }

func isTokenProjection(source corev1.VolumeProjection) bool { return source.ServiceAccountToken != nil }

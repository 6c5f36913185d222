package snapshot

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

// Slim drops the bulk of an object that no rule reads, so that a large cluster fits in memory.
func Slim(object runtime.Object) {
	if meta, hasMeta := object.(metav1.Object); hasMeta {
		meta.SetManagedFields(nil)
		delete(meta.GetAnnotations(), corev1.LastAppliedConfigAnnotation)
	}
	switch o := object.(type) {
	case *corev1.Node:
		o.Status.Images, o.Status.RuntimeHandlers = nil, nil
	case *corev1.Pod:
		o.Spec.Volumes = slices.DeleteFunc(o.Spec.Volumes, func(volume corev1.Volume) bool {
			return volume.Projected != nil && slices.ContainsFunc(volume.Projected.Sources, isTokenProjection)
		})
		o.Status.Conditions = slices.Clone(slices.DeleteFunc(o.Status.Conditions, func(condition corev1.PodCondition) bool {
			return condition.Type != corev1.PodReady && condition.Status == corev1.ConditionTrue
		}))
		for _, statuses := range [][]corev1.ContainerStatus{o.Status.InitContainerStatuses, o.Status.ContainerStatuses} {
			for i := range statuses {
				status := &statuses[i]
				status.ContainerID, status.ImageID = "", ""
				status.VolumeMounts, status.User, status.Resources, status.AllocatedResources = nil, nil, nil, nil
			}
		}
	}
}

// Outline keeps of a bystander that runs only what its neighbours depend on: its requests and ports.
func Outline(pod *corev1.Pod) {
	if pod.Status.Phase != corev1.PodRunning || pod.Spec.HostNetwork {
		return
	}
	pod.Spec.Volumes, pod.Spec.Tolerations, pod.Spec.Affinity, pod.Spec.SecurityContext = nil, nil, nil, nil
	for _, containers := range [][]corev1.Container{pod.Spec.InitContainers, pod.Spec.Containers} {
		for i, c := range containers {
			containers[i] = corev1.Container{Name: c.Name, Image: c.Image, RestartPolicy: c.RestartPolicy, Resources: corev1.ResourceRequirements{Requests: c.Resources.Requests}}
			if slices.ContainsFunc(c.Ports, func(port corev1.ContainerPort) bool { return port.HostPort != 0 }) {
				containers[i].Ports = c.Ports
			}
		}
	}
}

func isTokenProjection(source corev1.VolumeProjection) bool { return source.ServiceAccountToken != nil }

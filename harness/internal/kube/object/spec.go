package object

import (
	"encoding/json"
	"maps"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

// PodSpec returns that of a pod or of a workload's template, and nil for any other object.
func PodSpec(o runtime.Object) *corev1.PodSpec {
	switch o := o.(type) {
	case *corev1.Pod:
		return &o.Spec
	case *appsv1.Deployment:
		return &o.Spec.Template.Spec
	case *appsv1.DaemonSet:
		return &o.Spec.Template.Spec
	case *appsv1.StatefulSet:
		return &o.Spec.Template.Spec
	case *appsv1.ReplicaSet:
		return &o.Spec.Template.Spec
	case *batchv1.Job:
		return &o.Spec.Template.Spec
	}
	return nil
}

// Containers lists a pod's init containers and then the others, for editing in place.
func Containers(spec *corev1.PodSpec) []*corev1.Container {
	var all []*corev1.Container
	for _, containers := range [][]corev1.Container{spec.InitContainers, spec.Containers} {
		for i := range containers {
			all = append(all, &containers[i])
		}
	}
	return all
}

// Field leads to a part of an object, through keys and list indexes.
type Field []any

// ContainerField leads from a pod's spec to a part of one of its containers.
func ContainerField(spec *corev1.PodSpec, container string, part ...any) Field {
	for list, containers := range map[string][]corev1.Container{"containers": spec.Containers, "initContainers": spec.InitContainers} {
		for i := range containers {
			if containers[i].Name == container {
				return append(Field{list, i}, part...)
			}
		}
	}
	return nil
}

// InPodSpec leads from the object to a part of its pod's spec.
func (r Ref) InPodSpec(part ...any) Field {
	if r.Kind == Pod {
		return append(Field{"spec"}, part...)
	}
	return append(Field{"spec", "template", "spec"}, part...)
}

// Patch names the object in some fields of it, as kustomize wants of a patch and kubectl allows.
func (r Ref) Patch(apiVersion string, fields map[string]any) json.RawMessage {
	metadata := map[string]any{"name": r.Name}
	if r.Namespace != "" {
		metadata["namespace"] = r.Namespace
	}
	own, _ := fields["metadata"].(map[string]any)
	maps.Copy(metadata, own)
	patch := maps.Clone(fields)
	patch["apiVersion"], patch["kind"], patch["metadata"] = apiVersion, r.Kind, metadata
	encoded, _ := json.Marshal(patch) // Its values are those of JSON.
	return encoded
}

package object

import (
	"encoding/json"
	"maps"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

// PodSpec returns the spec of a pod or of a workload's template, and nil for any other object.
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

// Field is a path into an object, made of keys and list indexes.
type Field []any

// ContainerField is the path from a pod's spec to a part of one of its containers.
func ContainerField(spec *corev1.PodSpec, container string, part ...any) Field {
	lists := map[string][]corev1.Container{"containers": spec.Containers, "initContainers": spec.InitContainers}
	for list, containers := range lists {
		for i := range containers {
			if containers[i].Name == container {
				return append(Field{list, i}, part...)
			}
		}
	}
	return nil
}

// InPodSpec is the path from the object to a part of its pod's spec.
func (r Ref) InPodSpec(part ...any) Field {
	if r.Kind == Pod {
		return append(Field{"spec"}, part...)
	}
	return append(Field{"spec", "template", "spec"}, part...)
}

// Patch encodes fields as a patch, with the object's apiVersion, kind and name. kustomize requires those, and kubectl allows them.
func (r Ref) Patch(apiVersion string, fields map[string]any) json.RawMessage {
	metadata := map[string]any{"name": r.Name}
	if r.Namespace != "" {
		metadata["namespace"] = r.Namespace
	}
	patched, _ := fields["metadata"].(map[string]any)
	maps.Copy(metadata, patched)
	patch := maps.Clone(fields)
	patch["apiVersion"] = apiVersion
	patch["kind"] = r.Kind
	patch["metadata"] = metadata
	encoded, _ := json.Marshal(patch) // The fields hold only JSON values.
	return encoded
}

package podrefs

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
)

// FileSource is a Secret or a ConfigMap whose keys become files of a volume. Without Items, all its keys do.
type FileSource struct {
	Object object.Ref
	Items  []corev1.KeyToPath
}

// FileSources lists the Secrets and ConfigMaps of a volume. Of two that have the same file, the later wins.
func FileSources(namespace string, volume *corev1.Volume) []FileSource {
	var sources []FileSource
	add := func(kind, name string, items []corev1.KeyToPath) {
		sources = append(sources, FileSource{object.Ref{Kind: kind, Namespace: namespace, Name: name}, items})
	}
	for _, source := range Projection(volume).Sources {
		if source.Secret != nil {
			add(object.Secret, source.Secret.Name, source.Secret.Items)
		}
		if source.ConfigMap != nil {
			add(object.ConfigMap, source.ConfigMap.Name, source.ConfigMap.Items)
		}
	}
	return sources
}

// Projection returns a projected volume that has the same files as a Secret's, a ConfigMap's or a projected one.
// For any other volume it has no sources.
func Projection(volume *corev1.Volume) *corev1.ProjectedVolumeSource {
	volume = volume.DeepCopy()
	switch {
	case volume.Projected != nil:
		return volume.Projected
	case volume.Secret != nil:
		from := volume.Secret
		secret := &corev1.SecretProjection{Items: from.Items, Optional: from.Optional}
		secret.Name = from.SecretName
		return &corev1.ProjectedVolumeSource{DefaultMode: from.DefaultMode, Sources: []corev1.VolumeProjection{{Secret: secret}}}
	case volume.ConfigMap != nil:
		from := volume.ConfigMap
		config := &corev1.ConfigMapProjection{LocalObjectReference: from.LocalObjectReference, Items: from.Items, Optional: from.Optional}
		return &corev1.ProjectedVolumeSource{DefaultMode: from.DefaultMode, Sources: []corev1.VolumeProjection{{ConfigMap: config}}}
	}
	return &corev1.ProjectedVolumeSource{}
}

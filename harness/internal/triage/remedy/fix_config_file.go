package remedy

import (
	"context"
	"fmt"
	"path"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/podrefs"
)

// takeFileFromSecret replaces one file of the container, and leaves those beside it where they are.
func (e *edit) takeFileFromSecret(file, secret string) {
	name, inVolume := podrefs.MountOf(e.container(), file)
	volume := e.volumeNamed(name)
	if volume == nil || volume.HostPath != nil {
		e.mountOver(file, secret)
		return
	}
	// The kubelet fills these volumes with links, over which nothing can be mounted for good. So the file becomes one more source.
	projection := podrefs.Projection(volume)
	item := corev1.KeyToPath{Key: correctedKey, Path: inVolume}
	var sources []corev1.VolumeProjection
	for _, source := range projection.Sources {
		items := itemsOf(source)
		i := slices.IndexFunc(*items, func(old corev1.KeyToPath) bool { return path.Clean(old.Path) == inVolume })
		if i >= 0 {
			item.Mode = (*items)[i].Mode
			*items = slices.Delete(*items, i, i+1)
		}
		lostOnlyItem := i >= 0 && len(*items) == 0 // Without items, it would bring in all its keys.
		if !lostOnlyItem {
			sources = append(sources, source)
		}
	}
	corrected := &corev1.SecretProjection{Items: []corev1.KeyToPath{item}}
	corrected.Name = secret
	projection.Sources = slices.Concat(sources, []corev1.VolumeProjection{{Secret: corrected}})
	volume.VolumeSource = corev1.VolumeSource{Projected: projection}
}

func itemsOf(source corev1.VolumeProjection) *[]corev1.KeyToPath {
	switch {
	case source.Secret != nil:
		return &source.Secret.Items
	case source.ConfigMap != nil:
		return &source.ConfigMap.Items
	}
	return &[]corev1.KeyToPath{}
}

// mountOver hides a file of the node or of the image behind the Secret's.
func (e *edit) mountOver(file, secret string) {
	name := "corrected"
	for number := 2; e.volumeNamed(name) != nil; number++ {
		name = fmt.Sprintf("corrected-%d", number)
	}
	source := &corev1.SecretVolumeSource{SecretName: secret, Items: []corev1.KeyToPath{{Key: correctedKey, Path: correctedKey}}}
	e.spec.Volumes = append(e.spec.Volumes, corev1.Volume{Name: name, VolumeSource: corev1.VolumeSource{Secret: source}})

	container := e.container()
	mount := corev1.VolumeMount{Name: name, MountPath: file, SubPath: correctedKey, ReadOnly: true}
	i := slices.IndexFunc(container.VolumeMounts, func(old corev1.VolumeMount) bool { return path.Clean(old.MountPath) == file })
	if i < 0 {
		container.VolumeMounts = append(container.VolumeMounts, mount)
		return
	}
	replaced := container.VolumeMounts[i].Name
	container.VolumeMounts[i] = mount
	isReplaced := func(m corev1.VolumeMount) bool { return m.Name == replaced }
	stillMountsIt := func(c *corev1.Container) bool { return slices.ContainsFunc(c.VolumeMounts, isReplaced) }
	if !slices.ContainsFunc(object.Containers(e.spec), stillMountsIt) {
		e.spec.Volumes = slices.DeleteFunc(e.spec.Volumes, func(volume corev1.Volume) bool { return volume.Name == replaced })
	}
}

func (e *edit) volumeNamed(name string) *corev1.Volume {
	i := slices.IndexFunc(e.spec.Volumes, func(volume corev1.Volume) bool { return volume.Name == name })
	if i < 0 {
		return nil
	}
	return &e.spec.Volumes[i]
}

// contentOfFile returns nil unless the file comes from a Secret or a ConfigMap that can be read.
func (e *edit) contentOfFile(ctx context.Context, file string) []byte {
	name, inVolume := podrefs.MountOf(e.container(), file)
	volume := e.volumeNamed(name)
	if volume == nil {
		return nil
	}
	for _, source := range slices.Backward(podrefs.FileSources(e.workload.GetNamespace(), volume)) {
		key := inVolume
		if len(source.Items) > 0 {
			i := slices.IndexFunc(source.Items, func(item corev1.KeyToPath) bool { return path.Clean(item.Path) == inVolume })
			if i < 0 {
				continue
			}
			key = source.Items[i].Key
		}
		if content, has := e.dataOf(ctx, source.Object)[key]; has {
			return content
		}
	}
	return nil
}

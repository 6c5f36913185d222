package podrefs

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/podflags"
)

// ConfigRefs lists the Secrets and ConfigMaps that a pod refers to, optional ones too.
func ConfigRefs(namespace string, spec *corev1.PodSpec) []object.Ref {
	var refs []object.Ref
	for _, secret := range spec.ImagePullSecrets {
		refs = append(refs, object.Ref{Kind: object.Secret, Namespace: namespace, Name: secret.Name})
	}
	for _, use := range configUses(namespace, spec) {
		refs = append(refs, use.Object)
	}
	return slices.DeleteFunc(refs, func(ref object.Ref) bool { return ref.Name == "" })
}

// A configUse is one place where a variable or a volume names a Secret or a ConfigMap.
type configUse struct {
	// Gap is what the pod would lack without that object.
	Gap
	isOptional bool
}

func configUses(namespace string, spec *corev1.PodSpec) []configUse {
	var uses []configUse
	add := func(kind, name string, optional *bool, field object.Field, keys ...string) {
		ref := object.Ref{Kind: kind, Namespace: namespace, Name: name}
		uses = append(uses, configUse{Gap{Object: ref, Keys: keys, Field: field}, ptr.Deref(optional, false)})
	}
	for _, c := range object.Containers(spec) {
		for i, variable := range c.Env {
			from := ptr.Deref(variable.ValueFrom, corev1.EnvVarSource{})
			field := object.ContainerField(spec, c.Name, "env", i)
			if ref := from.SecretKeyRef; ref != nil {
				add(object.Secret, ref.Name, ref.Optional, field, ref.Key)
			} else if ref := from.ConfigMapKeyRef; ref != nil {
				add(object.ConfigMap, ref.Name, ref.Optional, field, ref.Key)
			}
		}
		for i, from := range c.EnvFrom {
			field := object.ContainerField(spec, c.Name, "envFrom", i)
			if from.SecretRef != nil {
				add(object.Secret, from.SecretRef.Name, from.SecretRef.Optional, field)
			} else if from.ConfigMapRef != nil {
				add(object.ConfigMap, from.ConfigMapRef.Name, from.ConfigMapRef.Optional, field)
			}
		}
	}
	for i, volume := range spec.Volumes {
		field := object.Field{"volumes", i}
		switch {
		case volume.Secret != nil:
			keys := volumeKeys(spec, volume.Name, volume.Secret.Items)
			add(object.Secret, volume.Secret.SecretName, volume.Secret.Optional, field, keys...)
		case volume.ConfigMap != nil:
			keys := volumeKeys(spec, volume.Name, volume.ConfigMap.Items)
			add(object.ConfigMap, volume.ConfigMap.Name, volume.ConfigMap.Optional, field, keys...)
		case volume.Projected != nil:
			for _, source := range volume.Projected.Sources {
				if source.Secret != nil {
					add(object.Secret, source.Secret.Name, source.Secret.Optional, field, itemKeys(source.Secret.Items)...)
				} else if source.ConfigMap != nil {
					add(object.ConfigMap, source.ConfigMap.Name, source.ConfigMap.Optional, field, itemKeys(source.ConfigMap.Items)...)
				}
			}
		}
	}
	return uses
}

func itemKeys(items []corev1.KeyToPath) []string {
	keys := make([]string, len(items))
	for i, item := range items {
		keys[i] = item.Key
	}
	return keys
}

// volumeKeys lists the keys that a pod needs of a volume. Without items, they are the subPaths and the file that --cloud-config names.
func volumeKeys(spec *corev1.PodSpec, volume string, items []corev1.KeyToPath) []string {
	if len(items) > 0 {
		return itemKeys(items)
	}
	var keys []string
	for _, c := range object.Containers(spec) {
		for _, mount := range c.VolumeMounts {
			if mount.Name == volume && mount.SubPath != "" {
				keys = append(keys, mount.SubPath)
			}
		}
		file, _ := podflags.Value(c, "cloud-config")
		name, inside := MountOf(c, file)
		isKey := inside != "" && !strings.ContainsAny(inside, "/$")
		if name == volume && isKey {
			keys = append(keys, inside)
		}
	}
	return keys
}

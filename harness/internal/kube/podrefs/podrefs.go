// Package podrefs finds what a pod relies on and a set of manifests does not hold.
package podrefs

import (
	"cmp"
	"maps"
	"path"
	"reflect"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/utils/ptr"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/podflags"
)

// Set holds the objects of some manifests.
type Set map[object.Ref]runtime.Object

// NewSet indexes typed objects.
func NewSet(objects []runtime.Object) Set {
	set := Set{}
	for _, o := range objects {
		if meta, named := o.(metav1.Object); named {
			kind := reflect.TypeOf(o).Elem().Name()
			set[object.Ref{Kind: kind, Namespace: meta.GetNamespace(), Name: meta.GetName()}] = o
		}
	}
	return set
}

// Gap is an object, or some of its keys, that a pod cannot start without.
type Gap struct {
	Object object.Ref
	// Keys are those that the pod is seen to want, and that are absent.
	Keys []string
	// ObjectExists means that the manifests do hold the object, with other keys.
	ObjectExists bool
	// Field is where in the pod's spec it is first asked for.
	Field object.Field
}

// MissingConfig lists the Secrets and ConfigMaps that a pod needs and the set lacks.
func (s Set) MissingConfig(namespace string, spec *corev1.PodSpec) []Gap {
	var gaps []Gap
	for _, use := range configUses(spec) {
		use.Object.Namespace = namespace
		held, exists := s.keys(use.Object)
		use.Keys = slices.DeleteFunc(use.Keys, func(key string) bool { return slices.Contains(held, key) })
		isSatisfied := exists && len(use.Keys) == 0
		isBuiltIn := use.Object.Name == "kube-root-ca.crt"
		if isSatisfied || isBuiltIn {
			continue
		}
		use.ObjectExists = len(held) > 0
		i := slices.IndexFunc(gaps, func(gap Gap) bool { return gap.Object == use.Object })
		if i < 0 {
			i = len(gaps)
			gaps = append(gaps, use)
		}
		keys := slices.Concat(gaps[i].Keys, use.Keys)
		slices.Sort(keys)
		gaps[i].Keys = slices.Compact(keys)
	}
	return gaps
}

func (s Set) keys(ref object.Ref) ([]string, bool) {
	switch o := s[ref].(type) {
	case *corev1.Secret:
		return slices.AppendSeq(slices.Collect(maps.Keys(o.Data)), maps.Keys(o.StringData)), true
	case *corev1.ConfigMap:
		return slices.AppendSeq(slices.Collect(maps.Keys(o.Data)), maps.Keys(o.BinaryData)), true
	}
	return nil, false
}

func configUses(spec *corev1.PodSpec) []Gap {
	var uses []Gap
	add := func(kind, name string, optional *bool, field object.Field, keys ...string) {
		if !ptr.Deref(optional, false) {
			uses = append(uses, Gap{Object: object.Ref{Kind: kind, Name: name}, Keys: keys, Field: field})
		}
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

// MountOf names the volume that holds a container's file, and the file's path within that volume.
func MountOf(c *corev1.Container, file string) (volume, inside string) {
	longest := 0
	for _, mount := range c.VolumeMounts {
		at := path.Clean(mount.MountPath)
		rest, within := strings.CutPrefix(path.Clean(file)+"/", at+"/")
		if within && len(at) > longest {
			longest = len(at)
			volume = mount.Name
			inside = path.Join(mount.SubPath, rest)
		}
	}
	return volume, inside
}

// Account names the ServiceAccount that a pod runs as.
func Account(namespace string, spec *corev1.PodSpec) object.Ref {
	name := cmp.Or(spec.ServiceAccountName, spec.DeprecatedServiceAccount, "default")
	return object.Ref{Kind: object.ServiceAccount, Namespace: namespace, Name: name}
}

// MissingForAdmission lists what the API server wants to exist before it takes a pod, and the set lacks.
func (s Set) MissingForAdmission(namespace string, spec *corev1.PodSpec) []Gap {
	var gaps []Gap
	add := func(ref object.Ref, builtIn bool, field ...any) {
		if !builtIn && s[ref] == nil {
			gaps = append(gaps, Gap{Object: ref, Field: field})
		}
	}
	add(object.Ref{Kind: object.Namespace, Name: namespace}, IsBuiltInNamespace(namespace))
	account := Account(namespace, spec)
	add(account, account.Name == "default", "serviceAccountName")
	class := spec.PriorityClassName
	isBuiltInClass := class == "" || class == "system-node-critical" || class == "system-cluster-critical"
	add(object.Ref{Kind: object.PriorityClass, Name: class}, isBuiltInClass, "priorityClassName")
	return gaps
}

// IsBuiltInNamespace reports whether every cluster has a namespace.
func IsBuiltInNamespace(name string) bool {
	builtIn := []string{metav1.NamespaceDefault, metav1.NamespaceSystem, metav1.NamespacePublic, corev1.NamespaceNodeLease}
	return slices.Contains(builtIn, name)
}

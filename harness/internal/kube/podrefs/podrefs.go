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

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
)

// Set holds the objects of some manifests.
type Set map[object.Ref]runtime.Object

// NewSet indexes typed objects.
func NewSet(objects []runtime.Object) Set {
	set := Set{}
	for _, o := range objects {
		if meta, named := o.(metav1.Object); named {
			kind := reflect.TypeOf(o).Elem().Name()
			set[object.RefOf(kind, meta)] = o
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
	for _, use := range configUses(namespace, spec) {
		held, exists := s.keys(use.Object)
		use.Keys = slices.DeleteFunc(use.Keys, func(key string) bool { return slices.Contains(held, key) })
		isSatisfied := exists && len(use.Keys) == 0
		isBuiltIn := use.Object.Name == "kube-root-ca.crt"
		if use.isOptional || isSatisfied || isBuiltIn {
			continue
		}
		use.ObjectExists = len(held) > 0
		i := slices.IndexFunc(gaps, func(gap Gap) bool { return gap.Object == use.Object })
		if i < 0 {
			i = len(gaps)
			gaps = append(gaps, use.Gap)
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

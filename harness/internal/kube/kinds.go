package kube

import (
	"context"
	"fmt"
	"maps"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
)

// Empty returns an object of a kind that the harness has a type for, or that Normalize has named in full. For any other it returns nil.
func Empty(kind string) client.Object {
	if name, versionAndGroup, isInFull := strings.Cut(kind, "."); isInFull {
		return emptyUnstructured(name, versionAndGroup)
	}
	return map[string]client.Object{
		object.Deployment:  &appsv1.Deployment{},
		object.DaemonSet:   &appsv1.DaemonSet{},
		object.StatefulSet: &appsv1.StatefulSet{},
		object.ReplicaSet:  &appsv1.ReplicaSet{},
		object.Job:         &batchv1.Job{},
		object.Pod:         &corev1.Pod{},
		object.Node:        &corev1.Node{},
		object.Service:     &corev1.Service{},
		object.Secret:      &corev1.Secret{},
		object.ConfigMap:   &corev1.ConfigMap{},

		object.Namespace:          &corev1.Namespace{},
		object.ServiceAccount:     &corev1.ServiceAccount{},
		object.Role:               &rbacv1.Role{},
		object.RoleBinding:        &rbacv1.RoleBinding{},
		object.ClusterRole:        &rbacv1.ClusterRole{},
		object.ClusterRoleBinding: &rbacv1.ClusterRoleBinding{},
	}[kind]
}

// Get reads an object of a kind that Empty knows.
func (c *Client) Get(ctx context.Context, ref object.Ref) (client.Object, error) {
	found := Empty(ref.Kind)
	if found == nil {
		return nil, fmt.Errorf("repro does not know the kind of %s", ref)
	}
	return found, c.Objects.Get(ctx, client.ObjectKey{Namespace: ref.Namespace, Name: ref.Name}, found)
}

// Owns returns a function that reports whether a pod belongs to a workload. A pod owns itself.
func Owns(workload metav1.Object) func(*corev1.Pod) bool {
	var selector *metav1.LabelSelector
	switch w := workload.(type) {
	case *corev1.Pod:
		return func(pod *corev1.Pod) bool { return pod.Namespace == w.Namespace && pod.Name == w.Name }
	case *appsv1.Deployment:
		selector = w.Spec.Selector
	case *appsv1.DaemonSet:
		selector = w.Spec.Selector
	case *appsv1.StatefulSet:
		selector = w.Spec.Selector
	case *appsv1.ReplicaSet:
		selector = w.Spec.Selector
	case *batchv1.Job:
		selector = w.Spec.Selector
	}
	matcher, err := metav1.LabelSelectorAsSelector(selector)
	if err != nil {
		matcher = labels.Nothing()
	}
	// Selectors may overlap, so the name counts too. A pod's name keeps at least the first 40 characters of its owner's.
	const keptCharacters = 40
	name := workload.GetName()
	prefix := name[:min(keptCharacters, len(name))]
	return func(pod *corev1.Pod) bool {
		return pod.Namespace == workload.GetNamespace() && matcher.Matches(labels.Set(pod.Labels)) && strings.HasPrefix(pod.Name, prefix)
	}
}

// PodsOf lists a workload's pods, without those that are being deleted.
func (c *Client) PodsOf(ctx context.Context, workload metav1.Object) ([]*corev1.Pod, error) {
	var list corev1.PodList
	if err := c.Objects.List(ctx, &list, client.InNamespace(workload.GetNamespace())); err != nil {
		return nil, err
	}
	var pods []*corev1.Pod
	owns := Owns(workload)
	for i := range list.Items {
		pod := &list.Items[i]
		if owns(pod) && pod.DeletionTimestamp == nil {
			pods = append(pods, pod)
		}
	}
	return pods, nil
}

// Data returns the keys and values of a Secret or a ConfigMap, and nil for any other object.
func Data(o client.Object) map[string][]byte {
	data := map[string][]byte{}
	switch o := o.(type) {
	case *corev1.Secret:
		maps.Copy(data, o.Data)
	case *corev1.ConfigMap:
		maps.Copy(data, o.BinaryData)
		for key, value := range o.Data {
			data[key] = []byte(value)
		}
	default:
		return nil
	}
	return data
}

package kube

import (
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/kubernetes/scheme"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/apiutil"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
)

// Normalize names an object, and returns a copy in the form in which Get reads it. A kind that the harness has no type
// for is named in full, as kubectl takes it: "PodDisruptionBudget.v1.policy".
func Normalize(o client.Object) (object.Ref, client.Object, error) {
	gvk, err := apiutil.GVKForObject(o, scheme.Scheme)
	if err != nil {
		return object.Ref{}, nil, err
	}
	ref := object.RefOf(gvk.Kind, o)
	fields, err := runtime.DefaultUnstructuredConverter.ToUnstructured(o.DeepCopyObject())
	if err != nil {
		return ref, nil, fmt.Errorf("%s: %w", ref, err)
	}
	if !hasType(gvk) {
		ref.Kind = strings.TrimSuffix(gvk.Kind+"."+gvk.Version+"."+gvk.Group, ".")
		untyped := &unstructured.Unstructured{Object: fields}
		untyped.SetGroupVersionKind(gvk)
		return ref, untyped, nil
	}
	typed := Empty(gvk.Kind)
	if err := runtime.DefaultUnstructuredConverter.FromUnstructured(fields, typed); err != nil {
		return ref, nil, fmt.Errorf("%s: %w", ref, err)
	}
	return ref, typed, nil
}

func hasType(gvk schema.GroupVersionKind) bool {
	typed := Empty(gvk.Kind)
	if typed == nil {
		return false
	}
	known, err := apiutil.GVKForObject(typed, scheme.Scheme)
	return err == nil && known == gvk
}

func emptyUnstructured(kind, versionAndGroup string) client.Object {
	version, group, _ := strings.Cut(versionAndGroup, ".")
	o := &unstructured.Unstructured{}
	o.SetGroupVersionKind(schema.GroupVersionKind{Group: group, Version: version, Kind: kind})
	return o
}

// Package manifest reads Kubernetes objects from files, kustomizations and Helm charts, and
// remembers where each of their fields was written.
package manifest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
)

// Source says what to read, and how to render it.
type Source struct {
	// Paths are files, folders, "-", kustomizations, and charts as folders or archives.
	Paths []string
	Stdin io.Reader
	// Values and Set are helm's --values and --set, for every chart among the paths.
	Values, Set []string
	// Namespace is for objects that name none, and for helm. Empty means kube-system.
	Namespace string
	// KubeVersion is helm's --kube-version, if not empty.
	KubeVersion string
}

// Object is one object of a manifest.
type Object struct {
	// Ref has the generateName as its name where the object has no other.
	Ref object.Ref
	// Raw is as written, but that a built-in kind has the namespace of Ref.
	Raw *unstructured.Unstructured
	// Typed is nil for a kind that client-go does not know.
	Typed runtime.Object

	node   *yaml.Node
	origin origin
}

// An origin says where a path within an object was written.
type origin func(object *yaml.Node, path []any) cause.Position

// Locate takes map keys (string) and list indexes (int) from the object's root. It gives the line
// of the deepest part of that path that exists, or else the object's first line.
func (o Object) Locate(path ...any) cause.Position {
	if o.origin == nil {
		return cause.Position{}
	}
	return o.origin(o.node, path)
}

// NamesNamespace reports whether the object was written with its namespace.
func (o Object) NamesNamespace() bool { return textAt(o.node, "metadata", "namespace") != "" }

// Read returns the objects of every path, in order. Of two with one name, the later wins.
func Read(ctx context.Context, source Source) ([]Object, error) {
	if len(source.Paths) == 0 {
		return nil, errors.New("no manifest was given: name a file, a folder, a kustomization or a chart, or - for standard input")
	}
	source.Namespace = cmp.Or(source.Namespace, metav1.NamespaceSystem)
	inputs, err := findInputs(ctx, source.Paths)
	if err != nil {
		return nil, err
	}
	if len(source.Values)+len(source.Set) > 0 && !slices.ContainsFunc(inputs, func(in input) bool { return in.form == chart }) {
		return nil, errors.New("--values and --set are for Helm charts, and no input is one: name the chart's folder, or leave them out")
	}
	var all []Object
	rendered := overlays{}
	for _, in := range inputs {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		objects, err := in.read(ctx, source)
		if err != nil {
			return nil, err
		}
		if err := rendered.add(in, objects); err != nil {
			return nil, err
		}
		all = append(all, objects...)
	}
	names := slices.Clone(source.Paths)
	if i := slices.Index(names, "-"); i >= 0 {
		names[i] = stdinName
	}
	return distinct(strings.Join(names, ", "), all)
}

// Parse is Read for the content of one file.
func Parse(file string, content []byte, namespace string) ([]Object, error) {
	objects, err := decoder{namespace: cmp.Or(namespace, metav1.NamespaceSystem)}.file(file, content)
	if err != nil {
		return nil, err
	}
	return distinct(file, objects)
}

// identity tells objects apart as the API server does: two groups may each have a kind of one name.
type identity struct {
	group string
	ref   object.Ref
}

func (o Object) identity() identity { return identity{o.Raw.GroupVersionKind().Group, o.Ref} }

// distinct puts a repeated object in the place of the first, so that what needs it still follows it.
func distinct(from string, all []Object) ([]Object, error) {
	if len(all) == 0 {
		return nil, fmt.Errorf("%s: there is no Kubernetes object here: give manifests (.yaml, .yml or .json), a kustomization, or a chart with values that turn it on", from)
	}
	var objects []Object
	places := map[identity]int{}
	for _, o := range all {
		if i, seen := places[o.identity()]; seen && o.Raw.GetName() != "" {
			objects[i] = o
			continue
		}
		places[o.identity()] = len(objects)
		objects = append(objects, o)
	}
	return objects, nil
}

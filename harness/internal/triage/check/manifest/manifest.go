// Package manifest reads Kubernetes objects from files, kustomizations and Helm charts, and
// remembers where each of their fields was written.
package manifest

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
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
	// Unsaved takes the place of what plain files and the files of kustomizations hold on disk.
	Unsaved Unsaved
	// RefusesCharts is for objects that will be installed, which Helm would not know as a release.
	RefusesCharts bool
}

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
	hasChart := slices.ContainsFunc(inputs, func(in input) bool { return in.form == chart })
	if hasChart && source.RefusesCharts {
		return nil, errors.New("this is a Helm chart, and Helm could not upgrade what repro installs: use 'repro check' and 'helm install'")
	}
	if len(source.Values)+len(source.Set) > 0 && !hasChart {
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
	return deduplicate(strings.Join(names, ", "), all)
}

// Parse is Read for the content of one file.
func Parse(file string, content []byte, namespace string) ([]Object, error) {
	text, err := readText(file, bytes.NewReader(content))
	if err != nil {
		return nil, err
	}
	d := decoder{namespace: cmp.Or(namespace, metav1.NamespaceSystem)}
	objects, err := d.file(file, text)
	if err != nil {
		return nil, err
	}
	return deduplicate(file, objects)
}

// deduplicate keeps the last of the objects with one name. It takes the place of the first, so that what needs it still follows it.
func deduplicate(from string, all []Object) ([]Object, error) {
	if len(all) == 0 {
		return nil, fmt.Errorf("%s: there is no Kubernetes object here: "+
			"give manifests (.yaml, .yml or .json), a kustomization, or a chart with values that turn it on", from)
	}
	var objects []Object
	places := map[identity]int{}
	for _, o := range all {
		if i, seen := places[o.identity()]; seen && o.hasName {
			objects[i] = o
			continue
		}
		places[o.identity()] = len(objects)
		objects = append(objects, o)
	}
	return objects, nil
}

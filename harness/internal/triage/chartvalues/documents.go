package chartvalues

import (
	"errors"
	"fmt"
	"regexp"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/yaml"
	"k8s.io/client-go/kubernetes/scheme"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
)

var (
	separator      = regexp.MustCompile(`(?m)^---\s*$`)
	sourceComment  = regexp.MustCompile(`(?m)^# Source: (.*)$`)
	subchartSource = regexp.MustCompile(`^# Source: [^/]+/charts/([^/]+)/`)

	// A parser's own error may quote values.
	errNotYAML = errors.New("what helm has rendered is not valid YAML")
)

// A document is one rendered object.
type document struct {
	// id says which of a template's objects it is. Unlike a name, it is never random.
	id      string
	ref     object.Ref
	content Values
	// subchart is empty for an object of the chart's own templates.
	subchart string
}

func (d document) apiVersion() string { return asText(d.content["apiVersion"]) }

// hooks lists the events at which Helm creates a hook. It is empty for an ordinary object.
func (d document) hooks() string {
	return asText(valueAt(d.content, key{"metadata", "annotations", "helm.sh/hook"}))
}

func parseDocuments(manifest string) ([]document, error) {
	var documents []document
	counts := map[string]int{}
	for _, text := range separator.Split(manifest, -1) {
		var parsed unstructured.Unstructured
		if yaml.Unmarshal([]byte(text), &parsed.Object) != nil {
			return nil, errNotYAML
		}
		if len(parsed.Object) == 0 {
			continue
		}
		origin := sourceComment.FindString(text) + " " + parsed.GetKind()
		counts[origin]++
		documents = append(documents, document{
			id:       fmt.Sprint(origin, " ", counts[origin]),
			ref:      object.Ref{Kind: parsed.GetKind(), Namespace: parsed.GetNamespace(), Name: parsed.GetName()},
			content:  parsed.Object,
			subchart: subchartOf(origin),
		})
	}
	return documents, nil
}

func subchartOf(origin string) string {
	if match := subchartSource.FindStringSubmatch(origin); match != nil {
		return match[1]
	}
	return ""
}

// findDocument allows for an object that leaves its namespace to Helm, or names one that it does not need.
func findDocument(documents []document, ref object.Ref) (document, bool) {
	if i := slices.IndexFunc(documents, func(d document) bool { return d.ref == ref }); i >= 0 {
		return documents[i], true
	}
	i := slices.IndexFunc(documents, func(d document) bool {
		inNamespace := d.ref.Namespace == ref.Namespace || d.ref.Namespace == "" || ref.Namespace == ""
		return d.ref.Kind == ref.Kind && d.ref.Name == ref.Name && inNamespace
	})
	if i < 0 {
		return document{}, false
	}
	return documents[i], true
}

// normalized spells the object as the API server would, so that "0.1" CPUs equal "100m". What the API server would refuse
// or drop shows as one more field.
func (d document) normalized() Values {
	kind := (&unstructured.Unstructured{Object: d.content}).GroupVersionKind()
	typed, err := scheme.Scheme.New(kind)
	if err != nil {
		return d.content
	}
	const reportUnknownFields = true
	invalid := runtime.DefaultUnstructuredConverter.FromUnstructuredWithValidation(d.content, typed, reportUnknownFields)
	content, err := runtime.DefaultUnstructuredConverter.ToUnstructured(typed)
	isUnusable := err != nil || (invalid != nil && !runtime.IsStrictDecodingError(invalid))
	switch {
	case isUnusable:
		return with(d.content, key{"validity"}, "invalid")
	case invalid != nil:
		return with(content, key{"validity"}, invalid.Error())
	}
	return content
}

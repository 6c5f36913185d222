package check

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/check/manifest"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
)

// IgnoreAnnotation lists, on a workload or its pod template, the ids of causes to ignore for it.
const IgnoreAnnotation = "ccm-repro/ignore"

var ignoreAnnotationPaths = [][]string{
	{"metadata", "annotations", IgnoreAnnotation},
	{"spec", "template", "metadata", "annotations", IgnoreAnnotation},
}

// ignoreList has the causes to ignore for each object.
type ignoreList map[object.Ref][]cause.ID

func (l ignoreList) has(c cause.Cause) bool { return slices.Contains(l[c.Object], c.ID) }

// ignoredIDs joins the values of --ignore with each object's annotations.
func ignoredIDs(objects []manifest.Object, flagValues []string) (ignoreList, error) {
	everywhere, err := parseIDs(strings.Join(flagValues, ","))
	if err != nil {
		return nil, fmt.Errorf("--ignore: %w", err)
	}
	ignored := ignoreList{}
	for _, o := range objects {
		annotated, err := annotatedIDs(o)
		if err != nil {
			return nil, err
		}
		ignored[o.Ref] = slices.Concat(everywhere, annotated)
	}
	return ignored, nil
}

func annotatedIDs(o manifest.Object) ([]cause.ID, error) {
	if !o.Mentions(IgnoreAnnotation) {
		return nil, nil
	}
	raw := o.Raw()
	var all []cause.ID
	for _, path := range ignoreAnnotationPaths {
		value, _, _ := unstructured.NestedString(raw.Object, path...)
		ids, err := parseIDs(value)
		if err != nil {
			return nil, fmt.Errorf("%s: %s: %w", o.Locate(asField(path)...), IgnoreAnnotation, err)
		}
		all = append(all, ids...)
	}
	return all, nil
}

func asField(path []string) object.Field {
	field := make(object.Field, len(path))
	for i, key := range path {
		field[i] = key
	}
	return field
}

// parseIDs takes ids that are separated by commas or spaces.
func parseIDs(list string) ([]cause.ID, error) {
	var ids []cause.ID
	for word := range strings.FieldsSeq(strings.ReplaceAll(list, ",", " ")) {
		id, err := diagnose.ParseID(word)
		if err != nil {
			return nil, err
		}
		ids = append(ids, id)
	}
	return ids, nil
}

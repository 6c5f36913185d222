package chartvalues

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/lists"
)

// compareWithInstalled returns what the chart renders otherwise than Helm did for the release. A template may ask the cluster,
// which a render here cannot do. It fails if that is so in a field of the fix, where a render then proves nothing.
func (s *search) compareWithInstalled(installed []document) ([]string, error) {
	var differences []field
	for _, was := range installed {
		now, isRendered := findDocument(s.documents, was.ref)
		if isRendered && was.ref.Kind != object.Secret { // A chart often looks up the Secret that it has made before.
			was.id = now.id
			differences = append(differences, differing(factsOf(was), factsOf(now))...)
		}
	}
	differences = lists.Filter(differences, func(f field) bool { return !isBookkeeping(f) && !s.isVolatile(f) && !isChecksum(f) })
	ofFix := lists.Filter(differences, func(f field) bool { return slices.Contains(s.fix, f) })
	if len(ofFix) > 0 {
		return nil, fmt.Errorf("%w %s as the release has it", ErrNotRendered, Summarize(s.describe(ofFix)))
	}
	return s.describe(differences), nil
}

// apiVersionsIn lists the APIs that a manifest uses. The cluster has those, and a template may ask for them.
func apiVersionsIn(manifest string) ([]string, error) {
	documents, err := parseDocuments(manifest)
	var versions []string
	for _, d := range documents {
		version := asText(d.content["apiVersion"])
		versions = append(versions, version, version+"/"+d.ref.Kind)
	}
	slices.Sort(versions)
	return slices.Compact(versions), err
}

// isBookkeeping is true of what the API server and the tools that install a chart write themselves.
func isBookkeeping(f field) bool {
	top, _, _ := strings.Cut(f.path, ".")
	return slices.Contains([]string{"apiVersion", "kind", "metadata", "status", "validity"}, top)
}

// Drift returns the fields that a manifest sets otherwise than the object in the cluster has them.
func Drift(manifest string, ref object.Ref, live runtime.Object) ([]string, error) {
	documents, err := parseDocuments(manifest)
	if err != nil {
		return nil, err
	}
	return drift(documents, ref, live)
}

// Drift returns the fields that the chart sets otherwise than the object in the cluster has them.
func (c Chart) Drift(ctx context.Context, ref object.Ref, live runtime.Object) ([]string, error) {
	documents, err := c.template(ctx, coalesce(c.Defaults, c.Values))
	if err != nil {
		return nil, err
	}
	return drift(documents, ref, live)
}

func drift(documents []document, ref object.Ref, live runtime.Object) ([]string, error) {
	rendered, isRendered := findDocument(documents, ref)
	if !isRendered {
		return nil, fmt.Errorf("%w %s", ErrNotRendered, ref)
	}
	content, err := runtime.DefaultUnstructuredConverter.ToUnstructured(live)
	if err != nil {
		return nil, err
	}
	written := factsOf(rendered)
	actual := facts{}
	actual.add(field{document: rendered.id}, content)
	drifted := lists.Filter(differing(written, actual), func(f field) bool {
		// The API server fills in absent fields, and the items of most lists.
		getsNoDefaults := f.name() == "args" || f.name() == "tolerations"
		isSet := written[f] != "" && f.item == ""
		return (isSet || getsNoDefaults) && !isBookkeeping(f) && !isChecksum(f)
	})
	return describeFields(drifted, func(field) string { return "" }), nil
}

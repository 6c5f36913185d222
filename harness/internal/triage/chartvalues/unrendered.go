package chartvalues

import (
	"slices"
	"strings"

	"github.com/ccm-repro/ccm-repro/harness/internal/lists"
)

// Unrendered is what Chart.Installed has and the chart does not render with its present values, such as a post-renderer's work.
type Unrendered struct {
	Objects, Fields []string
}

// String names every object and the first few fields. It is empty if there are none.
func (u Unrendered) String() string {
	if len(u.Fields) == 0 {
		return lists.Join(u.Objects, "and")
	}
	return strings.Join(append(slices.Clone(u.Objects), Summarize(u.Fields)), ", ")
}

func (s *search) unrendered(installed []document) Unrendered {
	var objects []string
	var fields []field
	for _, was := range installed {
		now, isRendered := s.findRendered(was)
		isOfMissingSubchart := was.subchart != "" && slices.Contains(s.chart.MissingSubcharts, was.subchart)
		switch {
		case isRendered:
			was.id = now.id
			fields = append(fields, lists.Filter(differing(factsOf(was), factsOf(now)), s.isUnrendered)...)
		case !isOfMissingSubchart:
			objects = append(objects, was.ref.String())
		}
	}
	return Unrendered{Objects: objects, Fields: s.describe(fields)}
}

// findRendered knows an object with a random name by its place in its template.
func (s *search) findRendered(was document) (document, bool) {
	if now, isRendered := findDocument(s.documents, was.ref); isRendered {
		return now, true
	}
	now := lists.Find(s.documents, func(d document) bool { return d.id == was.id })
	return now, s.hasRandomName(now)
}

func (s *search) hasRandomName(d document) bool {
	return s.volatile[field{document: d.id, path: "metadata.name"}]
}

func (s *search) isUnrendered(f field) bool {
	isLabelOrAnnotation := strings.HasPrefix(f.path, "metadata.labels.") || strings.HasPrefix(f.path, "metadata.annotations.")
	return s.base[f] == "" && !s.isVolatile(f) && (isLabelOrAnnotation || !isBookkeeping(f))
}

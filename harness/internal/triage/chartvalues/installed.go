package chartvalues

import (
	"fmt"
	"slices"

	"github.com/ccm-repro/ccm-repro/harness/internal/lists"
)

// Differences are what sets the chart, with its present values, apart from Chart.Installed. A post-renderer leaves such differences,
// and so does a template that asks the cluster, which a render here cannot do. They name objects and fields, and never their content.
type Differences struct {
	// DeletedObjects and DeletedFields are only in the release, and CreatedObjects only in the render.
	DeletedObjects, DeletedFields, CreatedObjects []string
	ChangedFields                                 []string
	// Uncompared are the objects of Chart.MissingSubcharts.
	Uncompared []string
}

// Effects has a phrase, such as "delete Secret a", for each thing that an upgrade would do about the differences.
func (d Differences) Effects() []string {
	var phrases []string
	add := func(verb string, names ...string) {
		names = lists.Filter(names, func(name string) bool { return name != "" })
		if len(names) > 0 {
			phrases = append(phrases, verb+" "+lists.Join(names, "and"))
		}
	}
	add("delete", append(slices.Clone(d.DeletedObjects), Summarize(d.DeletedFields))...)
	add("create", d.CreatedObjects...)
	add("change", Summarize(d.ChangedFields))
	return phrases
}

// compareWithInstalled fails if a field or a list of the fix differs, because a render then proves nothing.
func (s *search) compareWithInstalled(installed []document) (Differences, error) {
	var differences Differences
	var fields []field
	isInstalled := map[string]bool{}
	for _, was := range installed {
		now, isRendered := s.findRendered(was)
		switch {
		case isRendered:
			isInstalled[now.id] = true
			fields = append(fields, s.differingFields(was, now)...)
		case was.subchart != "" && slices.Contains(s.chart.MissingSubcharts, was.subchart):
			differences.Uncompared = append(differences.Uncompared, was.ref.String())
		default:
			differences.DeletedObjects = append(differences.DeletedObjects, was.ref.String())
		}
	}
	for _, now := range s.documents {
		if len(installed) > 0 && !isInstalled[now.id] && now.hooks() == "" {
			differences.CreatedObjects = append(differences.CreatedObjects, now.ref.String())
		}
	}
	if ofFix := lists.Filter(fields, s.isInListOfFix); len(ofFix) > 0 {
		return Differences{}, fmt.Errorf("%w %s as the release has it", ErrNotRendered, Summarize(s.describe(ofFix)))
	}
	differences.DeletedFields = s.describe(lists.Filter(fields, func(f field) bool { return s.base[f] == "" }))
	differences.ChangedFields = s.describe(lists.Filter(fields, func(f field) bool { return s.base[f] != "" }))
	return differences, nil
}

// isInListOfFix also takes in the fix's neighbours, because a post-renderer that replaces a list would undo the values.
func (s *search) isInListOfFix(f field) bool {
	return slices.ContainsFunc(s.fix, func(ofFix field) bool { return ofFix.list() == f.list() })
}

func (s *search) differingFields(was, now document) []field {
	was.id = now.id
	old := factsOf(was)
	return lists.Filter(differing(old, factsOf(now)), func(f field) bool { return !s.isVolatile(f) && !isStamp(f, old[f], s.base[f]) })
}

// findRendered knows an object with a random name by its place in its template.
func (s *search) findRendered(was document) (document, bool) {
	if now, isRendered := findDocument(s.documents, was.ref); isRendered {
		return now, true
	}
	now := lists.Find(s.documents, func(d document) bool { return d.id == was.id })
	return now, s.hasRandomName(now)
}

// apiVersionsIn lists the APIs that a manifest uses. The cluster has those, and a template may ask for them.
func apiVersionsIn(documents []document) []string {
	var versions []string
	for _, d := range documents {
		versions = append(versions, d.apiVersion(), d.apiVersion()+"/"+d.ref.Kind)
	}
	slices.Sort(versions)
	return slices.Compact(versions)
}

// HasValuesOf reports whether the defaults hold all that an earlier revision saw, as they do after an upgrade with --reuse-values.
func (c Chart) HasValuesOf(earlier Chart) bool {
	seen := coalesce(earlier.Defaults, earlier.Values)
	return !slices.ContainsFunc(changesBetween(seen, c.Defaults, nil), func(a assignment) bool { return valueAt(seen, a.key) != nil })
}

package chartvalues

import "strings"

// volatileObjects names the objects that have something random, or the time, and that an upgrade writes.
func (s *search) volatileObjects() []string {
	isVolatile := map[string]bool{}
	for f := range s.volatile {
		isVolatile[f.document] = true
	}
	var names []string
	for _, d := range s.documents {
		hooks := asText(valueAt(d.content, key{"metadata", "annotations", "helm.sh/hook"}))
		isUpgraded := hooks == "" || strings.Contains(hooks, "upgrade")
		switch {
		case !isVolatile[d.id] || !isUpgraded:
		case s.hasRandomName(d):
			names = append(names, "the "+d.ref.Kind+" with a random name")
		default:
			names = append(names, d.ref.String())
		}
	}
	return names
}

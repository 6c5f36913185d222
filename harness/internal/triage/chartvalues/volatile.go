package chartvalues

import (
	"regexp"
	"strings"
)

var (
	checksumPath = regexp.MustCompile(`(?i)metadata\.(annotations|labels)\..*(checksum|hash\b|digest|sha256)`)
	// stampText is a digest, a date, or a time in digits alone.
	stampText = regexp.MustCompile(`^` + present + `([0-9a-f]{32,}|\d{4}-\d\d-\d\d.*|\d{10}|\d{14})$`)
)

// isStamp is true of a field that only makes pods restart, with a checksum or the time in each of its two texts.
// If what it sums up is rendered, that is compared itself.
func isStamp(f field, a, b string) bool {
	isChecksum := checksumPath.MatchString(f.path) && a != "" && b != ""
	isAnnotation := strings.Contains(f.path, "metadata.annotations.")
	return isChecksum || (isAnnotation && stampText.MatchString(a) && stampText.MatchString(b))
}

func (s *search) isVolatile(f field) bool { return s.volatile[f] || s.volatile[f.list()] }

func (s *search) hasRandomName(d document) bool {
	return s.volatile[field{document: d.id, path: "metadata.name"}]
}

// volatileObjects names the objects that have something random, or the time, and that an upgrade writes.
func (s *search) volatileObjects() []string {
	isVolatile := map[string]bool{}
	for f := range s.volatile {
		isVolatile[f.document] = true
	}
	var names []string
	for _, d := range s.documents {
		isUpgraded := d.hooks() == "" || strings.Contains(d.hooks(), "upgrade")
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

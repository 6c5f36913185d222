package cause

import (
	"strings"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/lists"
)

// Setting is a place from which a controller takes a credential or its configuration.
type Setting struct {
	// Name is a variable, or the absolute path of a file in the container.
	Name string
	// KeysOf is set where each key of a Secret or ConfigMap becomes a variable or a file. Name is then what comes before the key.
	KeysOf object.Ref
}

// IsFile tells files from variables.
func (s Setting) IsFile() bool { return strings.HasPrefix(s.Name, "/") }

func (s Setting) String() string {
	switch {
	case s.KeysOf.Name == "":
		return s.Name
	case s.IsFile():
		return "a file in " + s.Name
	}
	return "a variable from " + s.KeysOf.String()
}

// ListSettings names settings as alternatives.
func ListSettings(settings []Setting) string {
	var names []string
	for _, setting := range settings {
		names = append(names, setting.String())
	}
	return lists.Join(names, "or")
}

package wait

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/text/suggest"
)

var targetKinds = []string{"deployment", "daemonset", "statefulset", "job", "pod", "service"}

// ParseTarget reads KIND/NAME, with the kind spelt in any way that kubectl takes.
func ParseTarget(text string) (object.Ref, error) {
	word, name, _ := strings.Cut(text, "/")
	if name == "" || strings.Contains(name, "/") {
		const advice = "write KIND/NAME, as in deployment/coredns, and give the namespace with -n"
		return object.Ref{}, fmt.Errorf("cannot wait for %q: %s", text, advice)
	}
	word, _, _ = strings.Cut(strings.ToLower(word), ".")
	kind := object.KindNamed(word)
	if !slices.Contains(targetKinds, strings.ToLower(kind)) {
		return object.Ref{}, fmt.Errorf("cannot wait for a %q; %s", word, suggest.Hint(word, targetKinds))
	}
	return object.Ref{Kind: kind, Name: name}, nil
}

package wait

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/text/suggest"
)

var targetKinds = map[string]string{
	"deployment":  object.Deployment,
	"deploy":      object.Deployment,
	"daemonset":   object.DaemonSet,
	"ds":          object.DaemonSet,
	"statefulset": object.StatefulSet,
	"sts":         object.StatefulSet,
	"job":         object.Job,
	"pod":         object.Pod,
	"po":          object.Pod,
	"service":     object.Service,
	"svc":         object.Service,
}

// ParseTarget reads KIND/NAME, with the kind spelt in any way that kubectl takes.
func ParseTarget(text string) (object.Ref, error) {
	word, name, _ := strings.Cut(text, "/")
	if name == "" || strings.Contains(name, "/") {
		const advice = "write KIND/NAME, as in deployment/coredns, and give the namespace with -n"
		return object.Ref{}, fmt.Errorf("cannot wait for %q: %s", text, advice)
	}
	word, _, _ = strings.Cut(strings.ToLower(word), ".")
	kind := cmp.Or(targetKinds[word], targetKinds[strings.TrimSuffix(word, "s")])
	if kind == "" {
		hint := suggest.Hint(word, []string{"deployment", "daemonset", "statefulset", "job", "pod", "service"})
		return object.Ref{}, fmt.Errorf("cannot wait for a %q; %s", word, hint)
	}
	return object.Ref{Kind: kind, Name: name}, nil
}

package redact

import (
	"maps"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/ccm-repro/ccm-repro/harness/internal/triage/snapshot"
)

// Snapshot redacts s in place, and clears its Values. A second call finds nothing.
func Snapshot(s *snapshot.Snapshot) Tally {
	r := learn(s, s.Values)
	tally := Tally{}
	s.Values = nil
	r.redact(s, tally)
	return tally
}

// Copy returns s redacted, and leaves s as it is.
func (r *Redactor) Copy(s *snapshot.Snapshot) *snapshot.Snapshot {
	copied := &snapshot.Snapshot{
		Taken:        s.Taken,
		Whole:        s.Whole,
		Partial:      s.Partial,
		Filtered:     s.Filtered,
		SecretUnread: s.SecretUnread,
		Pruned:       maps.Clone(s.Pruned),
		Logs:         slices.Clone(s.Logs),
		Lines:        slices.Clone(s.Lines),
		Unseen:       slices.Clone(s.Unseen),
	}
	for _, refusal := range s.Refusals {
		refusal.Allowed = slices.Clone(refusal.Allowed)
		copied.Refusals = append(copied.Refusals, refusal)
	}
	for _, config := range s.Configs {
		config.Keys = slices.Clone(config.Keys)
		copied.Configs = append(copied.Configs, config)
	}
	for o := range s.Objects() {
		copied.Add(o.DeepCopyObject())
	}
	r.redact(copied, nil)
	copied.Histories = s.Histories // No text of theirs is ever shown or saved.
	return copied
}

// Object redacts a workload in place, as Snapshot would.
func (r *Redactor) Object(o runtime.Object) { r.redact(o, nil) }

// keptAnnotations are those that the rules read, and those that name the tool which manages an object.
var keptAnnotations = []string{
	snapshot.Sketch,
	"ccm-repro/ignore",
	"deployment.kubernetes.io/revision",
	appsv1.DeprecatedTemplateGeneration,
	corev1.MirrorPodAnnotationKey,
	"talos.dev/owned-labels",
	"meta.helm.sh/release-name",
	"helm.toolkit.fluxcd.io/name",
	"kustomize.toolkit.fluxcd.io/name",
	"argocd.argoproj.io/tracking-id",
	"argocd.argoproj.io/instance",
	"helmcharts.helm.cattle.io/chart",
	"objectset.rio.cattle.io/owner-name",
	"app.kubernetes.io/managed-by",
}

var keptHeaders = []string{"accept", "content-type", "host", "user-agent"}

func (r *Redactor) redact(root any, tally Tally) {
	isClean := map[string]bool{}
	redactText := func(_, text string) string {
		if isClean[text] {
			return text
		}
		redacted := r.quote(text, tally)
		isClean[text] = redacted == text
		return redacted
	}
	redactNode := func(field string, node any) { r.redactNode(field, node, tally) }
	walker{node: redactNode, text: redactText}.walk(root)
}

// redactNode removes what has to be judged by its place in an object, and not by its text alone.
func (r *Redactor) redactNode(field string, node any, tally Tally) {
	switch n := node.(type) {
	case *metav1.ObjectMeta:
		n.ManagedFields = nil
		for key := range n.Annotations {
			if !slices.Contains(keptAnnotations, key) {
				delete(n.Annotations, key)
				tally.add(annotations)
			}
		}
	case *corev1.Container:
		redactContainer(n, tally)
	case *corev1.EphemeralContainerCommon:
		redactContainer((*corev1.Container)(n), tally)
	case *corev1.ExecAction:
		redactWords(n.Command, tally)
	case *corev1.HTTPHeader:
		isKept := slices.Contains(keptHeaders, strings.ToLower(n.Name))
		if n.Value != "" && n.Value != Marker && !isKept {
			n.Value = Marker
			tally.add(headers)
		}
	case *map[string]string:
		for key, value := range *n {
			if isOptions(field) && isCredential(key, value) {
				(*n)[key] = Marker
				tally.add(namedValues)
			}
		}
	case *[]string:
		if field == "Lines" { // A private key or a YAML block spans several lines.
			whole := strings.Join(*n, "\n")
			redacted := r.quote(whole, tally)
			if redacted != whole {
				*n = strings.Split(redacted, "\n")
			}
		}
	}
}

package redact

import (
	"encoding/json"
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
	r, tally := learn(s, s.Values), Tally{}
	s.Values = nil
	r.redact(s, tally)
	return tally
}

// Copy returns s redacted, and leaves s as it is.
func (r *Redactor) Copy(s *snapshot.Snapshot) *snapshot.Snapshot {
	copied := &snapshot.Snapshot{
		Taken: s.Taken, Whole: s.Whole, Partial: s.Partial, Filtered: s.Filtered, Pruned: maps.Clone(s.Pruned),
		Logs: slices.Clone(s.Logs), Lines: slices.Clone(s.Lines), Unseen: slices.Clone(s.Unseen),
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
	return copied
}

// Object redacts a workload in place, as Snapshot would.
func (r *Redactor) Object(o runtime.Object) { r.redact(o, nil) }

// keptAnnotations are those that the rules read, and those that name the tool which manages an object.
var keptAnnotations = []string{
	snapshot.Sketch, "ccm-repro/ignore", "deployment.kubernetes.io/revision", appsv1.DeprecatedTemplateGeneration, corev1.MirrorPodAnnotationKey,
	"meta.helm.sh/release-name", "helm.toolkit.fluxcd.io/name", "kustomize.toolkit.fluxcd.io/name", "argocd.argoproj.io/tracking-id",
	"argocd.argoproj.io/instance", "helmcharts.helm.cattle.io/chart", "objectset.rio.cattle.io/owner-name", "app.kubernetes.io/managed-by",
}

var keptHeaders = []string{"accept", "content-type", "host", "user-agent"}

func (r *Redactor) redact(root any, tally Tally) {
	node := func(field string, node any) {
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
			if n.Value != "" && n.Value != Marker && !slices.Contains(keptHeaders, strings.ToLower(n.Name)) {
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
			if field == "Lines" { // A key or a YAML block runs over several.
				whole := strings.Join(*n, "\n")
				if redacted := r.quote(whole, tally); redacted != whole {
					*n = strings.Split(redacted, "\n")
				}
			}
		}
	}
	clean := map[string]bool{}
	walker{node, func(_, text string) string {
		if clean[text] {
			return text
		}
		redacted := r.quote(text, tally)
		clean[text] = redacted == text
		return redacted
	}}.walk(root)
}

// PatchWarning goes beside a patch that Patch has changed.
const PatchWarning = "the patch has " + Marker + " in place of a credential: put the real value back before you apply it"

// Patch returns a JSON patch without its credentials, and whether it had any.
func (r *Redactor) Patch(patch json.RawMessage) (json.RawMessage, bool) {
	var fields any
	if json.Unmarshal(patch, &fields) != nil {
		return patch, false
	}
	tally := Tally{}
	if fields = r.decoded(fields, tally); len(tally) == 0 {
		return patch, false
	}
	redacted, _ := json.Marshal(fields) // It came from JSON.
	return redacted, true
}

func (r *Redactor) decoded(value any, tally Tally) any {
	switch v := value.(type) {
	case string:
		return r.quote(v, tally)
	case map[string]any:
		name, _ := v["name"].(string)
		if text, _ := v["value"].(string); isCredential(name, text) {
			v["value"] = Marker
			tally.add(namedValues)
		}
		for key, item := range v {
			v[key] = r.decoded(item, tally)
		}
	case []any:
		words := make([]string, len(v))
		for i, item := range v {
			words[i], _ = item.(string)
		}
		redactWords(words, tally)
		for i, item := range v {
			if words[i] != "" {
				item = words[i]
			}
			v[i] = r.decoded(item, tally)
		}
	}
	return value
}

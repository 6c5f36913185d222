package report

import (
	"encoding/json"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/text/plain"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
)

// CauseText describes a cause in full, for a reader who sees nothing else of the verdict.
func CauseText(c cause.Cause) string {
	lines := []string{withObject(c.Object, c.Summary)}
	for _, link := range c.Chain {
		lines = append(lines, "→ "+link)
	}
	for _, e := range c.Evidence {
		lines = append(lines, "Evidence: "+e.Source+": "+e.Text)
	}
	for i, fix := range c.Fixes {
		lines = append(lines, withRisk(fixLabel(i)+": "+fix.Summary, fix)...)
		for _, step := range fix.Steps {
			lines = append(lines, "  "+step)
		}
	}
	if len(c.Patch) > 0 {
		lines = append(lines, "Patch:", asYAML(c.Patch))
	}
	return plain.Text(strings.Join(lines, "\n"))
}

// noVerdictText says why a verdict is neither healthy nor broken, and how to get one that is.
func noVerdictText(v cause.Verdict) string {
	lines := []string{v.Summary}
	for _, quote := range quoteAll(v.Errors) {
		lines = append(lines, "Error: "+quote)
	}
	if len(v.Candidates) > 0 {
		lines = append(lines, "Could be: "+JoinIDs(v.Candidates))
	}
	for _, unseen := range v.Unseen {
		lines = append(lines, "Not seen: "+unseen)
	}
	for _, next := range v.Next {
		lines = append(lines, "Next: "+next)
	}
	return plain.Text(strings.Join(lines, "\n"))
}

// failsWithoutError reports whether a verdict fails with no error to show for it, as it does on warnings under --strict.
func failsWithoutError(v cause.Verdict) bool {
	_, explained := v.FirstError()
	return v.Status != cause.Healthy && !explained
}

func withObject(ref object.Ref, summary string) string {
	if ref.String() == "" {
		return summary
	}
	return ref.String() + ": " + summary
}

func fixLabel(index int) string {
	if index == 0 {
		return "Fix"
	}
	return "Or"
}

func asYAML(patch json.RawMessage) string {
	text, err := yaml.JSONToYAML(patch)
	if err != nil {
		return string(patch)
	}
	return strings.TrimSuffix(string(text), "\n")
}

// JoinIDs lists ids with commas between them.
func JoinIDs(ids []cause.ID) string {
	names := make([]string, len(ids))
	for i, id := range ids {
		names[i] = string(id)
	}
	return strings.Join(names, ", ")
}

package report

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/lab/run"
	"github.com/ccm-repro/ccm-repro/harness/internal/text/plain"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
)

// stdinFile is the file of a position in standard input.
const stdinFile = "<stdin>"

// causeText says all about a cause, for a reader who sees nothing else of the verdict.
func causeText(c cause.Cause) string {
	lines := []string{about(c.Object, c.Summary)}
	for _, link := range c.Chain {
		lines = append(lines, "→ "+link)
	}
	for _, e := range c.Evidence {
		lines = append(lines, "Evidence: "+e.Source+": "+e.Text)
	}
	for i, fix := range c.Fixes {
		lines = append(lines, fixLabel(i)+": "+fix.Summary)
		for _, step := range fix.Steps {
			lines = append(lines, "  "+step)
		}
	}
	if len(c.Patch) > 0 {
		lines = append(lines, "Patch:", asYAML(c.Patch))
	}
	return plain.Text(strings.Join(lines, "\n"))
}

// undecidedText says why a verdict is neither healthy nor broken, and how to get one that is.
func undecidedText(v cause.Verdict) string {
	lines := []string{v.Summary}
	if len(v.Candidates) > 0 {
		lines = append(lines, "Could be: "+joinIDs(v.Candidates))
	}
	for _, unseen := range v.Unseen {
		lines = append(lines, "Not seen: "+unseen)
	}
	for _, next := range v.Next {
		lines = append(lines, "Next: "+next)
	}
	return plain.Text(strings.Join(lines, "\n"))
}

// unexplained reports whether a verdict fails with no error to show for it, as it does on warnings under --strict.
func unexplained(v cause.Verdict) bool {
	_, explained := v.FirstError()
	return v.Status != cause.Healthy && !explained
}

func about(ref object.Ref, summary string) string {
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

func joinIDs(ids []cause.ID) string {
	names := make([]string, len(ids))
	for i, id := range ids {
		names[i] = string(id)
	}
	return strings.Join(names, ", ")
}

func secondsOf(r run.Result) (seconds float64) {
	for _, phase := range r.Phases {
		seconds += phase.Seconds
	}
	return seconds
}

func phasesOf(r run.Result) []string {
	phases := make([]string, len(r.Phases))
	for i, phase := range r.Phases {
		phases[i] = fmt.Sprintf("%s %.1fs", phase.Name, phase.Seconds)
	}
	return phases
}

func outcomeOf(r run.Result) string {
	switch {
	case r.Trouble:
		return "could not be run"
	case r.Passed:
		return "passed"
	}
	return "failed"
}

// within returns a file's path from a folder, with forward slashes, or its absolute path if it lies outside.
func within(folder, file string) (path string, inside bool) {
	folder, _ = filepath.Abs(folder) // It fails only with no working folder, and then nothing is inside.
	absolute, err := filepath.Abs(file)
	if err != nil {
		return filepath.ToSlash(file), filepath.IsLocal(file)
	}
	// Either may have been named through a link.
	for _, pair := range [][2]string{{folder, absolute}, {withoutLinks(folder), withoutLinks(absolute)}} {
		if relative, err := filepath.Rel(pair[0], pair[1]); err == nil && filepath.IsLocal(relative) {
			return filepath.ToSlash(relative), true
		}
	}
	return filepath.ToSlash(absolute), false
}

func withoutLinks(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return path
}

package report

import (
	"fmt"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
)

// Check prints every finding in manifests, each behind its file and line as a compiler would.
func (p *Printer) Check(v cause.Verdict) {
	for _, c := range v.Causes {
		severity := p.red("%s")
		if c.Severity == cause.Warning {
			severity = p.yellow("%s")
		}
		p.Line("%s: "+severity+" "+p.Bold("%s")+"   %s", c.Position, c.Severity, c.ID, c.Object)
		p.Line("  %s", verbatim(c.Summary))
		p.evidence(c)
		p.SuggestedPatch(c)
		p.Line("")
	}
	for _, note := range v.Notes {
		p.Line("%s: note: %s", note.Position, verbatim(note.Summary))
	}
	for _, c := range v.Ignored {
		p.Line("%s: ignored %s: %s", c.Position, c.ID, c.Summary)
	}
	if len(v.Notes)+len(v.Ignored) > 0 {
		p.Line("")
	}
	p.Line(p.statusMark(v.Status)+" "+p.Bold("%s")+"   %s%s", v.Status, v.Summary, countCauses(v.Causes))
}

// SuggestedPatch prints the best fix for a cause in a manifest, with its patch or else its steps.
func (p *Printer) SuggestedPatch(c cause.Cause) {
	if len(c.Fixes) == 0 {
		return
	}
	fix := c.Fixes[0]
	byHand := slices.IndexFunc(c.Fixes, func(fix cause.Fix) bool { return fix.ID == cause.Manual })
	if fix.Risk != "" && len(c.Patch) == 0 && byHand >= 0 {
		fix = c.Fixes[byHand]
	}
	patch, err := yaml.JSONToYAML(c.Patch)
	if len(c.Patch) == 0 || err != nil {
		p.Labelled("Fix", append(withRisk(fix.Summary, fix), fix.Steps...)...)
		return
	}
	p.Labelled("Fix", withRisk(fix.Summary, fix)...)
	p.Labelled("Patch", strings.Split(strings.TrimSpace(string(patch)), "\n")...)
}

func countCauses(causes []cause.Cause) string {
	var counts []string
	for _, severity := range []cause.Severity{cause.Error, cause.Warning} {
		n := 0
		for _, c := range causes {
			if c.Severity == severity {
				n++
			}
		}
		if n == 1 {
			counts = append(counts, fmt.Sprintf("1 %s", severity))
		} else if n > 1 {
			counts = append(counts, fmt.Sprintf("%d %ss", n, severity))
		}
	}
	if len(counts) == 0 {
		return ""
	}
	return " (" + strings.Join(counts, ", ") + ")"
}

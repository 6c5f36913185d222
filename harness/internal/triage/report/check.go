package report

import (
	"fmt"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
)

// Check prints every finding in manifests, each behind its file and line as a compiler would.
func (p *Printer) Check(v cause.Verdict) {
	for _, c := range v.Causes {
		severity := p.bad("%s")
		if c.Severity == cause.Warning {
			severity = p.unsure("%s")
		}
		p.Line("%s: "+severity+" "+p.bold("%s")+"   %s", c.Position, c.Severity, c.ID, c.Object)
		p.Line("  %s", verbatim(c.Summary))
		p.evidence(c)
		p.draft(c)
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
	p.Line(p.statusMark(v.Status)+" "+p.bold("%s")+"   %s%s", v.Status, v.Summary, countCauses(v.Causes))
}

func (p *Printer) draft(c cause.Cause) {
	if len(c.Fixes) == 0 {
		return
	}
	patch, err := yaml.JSONToYAML(c.Patch)
	if len(c.Patch) == 0 || err != nil {
		p.labelled("Fix", append([]string{c.Fixes[0].Summary}, c.Fixes[0].Steps...)...)
		return
	}
	p.labelled("Fix", c.Fixes[0].Summary)
	p.labelled("Patch", strings.Split(strings.TrimSpace(string(patch)), "\n")...)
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

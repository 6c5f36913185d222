package report

import (
	"slices"

	"sigs.k8s.io/yaml"

	"github.com/ccm-repro/ccm-repro/harness/internal/triage/check"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/redact"
)

// Fixed prints what 'repro check --fix' has written, and why it has left the other patches.
func (p *Printer) Fixed(result check.Fixed) {
	for _, file := range result.Files {
		p.Line(p.Bold("%s"), file.File)
		p.diff(file.Diff)
		p.Line("")
	}
	for _, repair := range result.Repairs {
		p.Line(p.Mark(true)+" fixed "+p.Bold("%s")+"   %s: %s", repair.ID, repair.Object, verbatim(repair.Summary))
	}
	for _, chart := range result.Charts {
		p.chartFix(chart)
	}
	for _, left := range result.Unfixed {
		p.unfixed(left, result.Repairs)
	}
	if len(result.Files) == 0 {
		p.Line("No file was changed.")
	}
	p.Line("")
}

// unfixed says which finding was left, so that it is not taken for one with the same id that was fixed.
func (p *Printer) unfixed(left check.Unfixed, repairs []check.Repair) {
	verb := " left "
	if slices.ContainsFunc(repairs, func(r check.Repair) bool { return r.ID == left.ID && r.Object == left.Object }) {
		verb = " left another "
	}
	p.Line(p.yellow("!")+verb+p.Bold("%s")+"   %s: %s", left.ID, left.Object, verbatim(left.Summary))
	p.Labelled("Why", left.Reason)
}

func (p *Printer) chartFix(fix check.ChartFix) {
	p.Line(p.Bold("%s")+" is a chart, so nothing in it is changed. Rendering it has shown that other values fix:", fix.Chart)
	for _, repair := range fix.Repairs {
		p.Line("  "+p.Bold("%s")+"   %s: %s", repair.ID, repair.Object, verbatim(repair.Summary))
	}
	if len(fix.Edits) > 0 {
		p.Line("In the values that you gave:")
	}
	for _, edit := range fix.Edits {
		p.Line("    %s", edit)
	}
	if len(fix.Values) > 0 {
		values, _ := yaml.Marshal(fix.Values) // They came from JSON.
		if hasNull(fix.Values) {
			p.Line("Put these in a last file for --values. Or put them in its values.yaml, but there delete each key that is null here:")
		} else {
			p.Line("Put these in its values.yaml, or in a last file for --values:")
		}
		p.Block("    ", string(values))
	}
	if fix.Redacted {
		p.Line(p.yellow("!")+" These values have %s in place of a credential: put the real one back before you use them.", redact.Marker)
	}
	p.Line("")
}

// hasNull reports whether values take out one of a chart's defaults.
func hasNull(values map[string]any) bool {
	for _, value := range values {
		inner, _ := value.(map[string]any)
		if value == nil || hasNull(inner) {
			return true
		}
	}
	return false
}

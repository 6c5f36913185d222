package report

import (
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/check"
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
	for _, left := range result.Unfixed {
		p.Line(p.yellow("!")+" left "+p.Bold("%s")+"   %s: %s", left.ID, left.Object, verbatim(left.Reason))
	}
	if len(result.Files) == 0 {
		p.Line("No file was changed.")
	}
	p.Line("")
}

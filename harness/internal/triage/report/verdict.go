package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
)

const shownUnseen = 4

// whereToFix goes before the fixes for saved evidence, since their commands act on whichever cluster is current.
func whereToFix(v cause.Verdict, c cause.Cause) string {
	if !v.Saved || len(c.Fixes) == 0 {
		return ""
	}
	return "Run this against the cluster that the input came from, which may not be your current one."
}

// Verdict prints the cause to fix first in full, and the others in a line each.
func (p *Printer) Verdict(v cause.Verdict) {
	others := v.Causes
	if first, broken := v.FirstError(); broken {
		p.cause(first)
		fixes := describeFixes(first.Fixes)
		if where := whereToFix(v, first); where != "" {
			fixes = slices.Insert(fixes, 0, where)
		}
		p.labelled("Fix", fixes...)
		others = others[1:]
	} else {
		p.Line(p.statusMark(v.Status)+" "+p.bold("%s")+"   %s", v.Status, verbatim(v.Summary))
		if len(others)+len(v.Candidates)+len(v.Next)+len(v.Unseen) > 0 {
			p.Line("")
		}
	}

	var later, warnings, candidates []string
	for _, c := range others {
		line := fmt.Sprintf("%s, %s: %s", c.ID, describeObject(c.Object), c.Summary)
		if c.Severity == cause.Error {
			later = append(later, line)
		} else {
			warnings = append(warnings, line)
		}
	}
	for _, id := range v.Candidates {
		candidates = append(candidates, string(id))
	}
	p.labelled("Then", later...)
	p.labelled("Warning", warnings...)
	if len(candidates) > 0 {
		p.labelled("Could be", strings.Join(candidates, ", "))
	}
	unseen := v.Unseen
	if len(unseen) > shownUnseen {
		unseen = append(slices.Clone(unseen[:shownUnseen-1]), fmt.Sprintf("%d more, which -o json lists", len(unseen)-shownUnseen+1))
	}
	p.labelled("Not seen", unseen...)
	p.labelled("Next", v.Next...)
}

func (p *Printer) cause(c cause.Cause) {
	heading := describeObject(c.Object)
	if c.Confidence == cause.Likely {
		heading += "   (likely)"
	}
	p.Line(p.mark(false)+" "+p.bold("%s")+"   %s", c.ID, verbatim(heading))
	p.Line("")
	p.Line("  %s", verbatim(c.Summary))
	for depth, link := range c.Chain {
		p.Line("  %s└─ %s", strings.Repeat("   ", depth), verbatim(link))
	}
	p.Line("")
	p.evidence(c)
	if c.File != "" {
		p.labelled("Where", fmt.Sprint(c.Position))
	}
}

func (p *Printer) statusMark(status cause.Status) string {
	if status == cause.Healthy || status == cause.Broken {
		return p.mark(status == cause.Healthy)
	}
	return p.unsure("?")
}

func (p *Printer) evidence(c cause.Cause) {
	evidence := make([]string, len(c.Evidence))
	for i, e := range c.Evidence {
		evidence[i] = e.Source + ": " + e.Text
	}
	p.labelled("Evidence", evidence...)
}

func describeObject(ref object.Ref) string {
	return cmp.Or(ref.String(), "the evidence names no object")
}

func describeFixes(fixes []cause.Fix) []string {
	var lines []string
	for i, fix := range fixes {
		summary := fix.Summary
		if i > 0 {
			summary = "or: " + summary
		}
		if fix.ID != cause.Manual {
			lines = append(lines, summary, "  "+fixCommand(fix, i == 0))
			continue
		}
		lines = append(lines, summary+" (manual)")
		for _, step := range fix.Steps {
			lines = append(lines, "  "+step)
		}
	}
	return lines
}

func fixCommand(fix cause.Fix, isDefault bool) string {
	words := []string{"repro fix --apply"}
	if fix.Needs != "" {
		words = append(words, fix.Needs)
	} else if !isDefault {
		words = append(words, "--fix", string(fix.ID))
	}
	return strings.Join(append(words, fix.ConnectionFlags...), " ")
}

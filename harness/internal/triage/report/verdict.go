package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
)

const maxShownItems = 4

// whereToFix returns the warning that precedes the fixes for a saved input. Their commands act on whichever cluster is current.
func whereToFix(v cause.Verdict, c cause.Cause) string {
	if !v.Saved || len(c.Fixes) == 0 {
		return ""
	}
	return "Run this against the cluster that the input came from, which may not be your current one."
}

// isFixedByCommand reports whether 'repro fix' would act on a verdict's cause unasked. It takes the first error, and only of a cluster.
func isFixedByCommand(v cause.Verdict, index int) bool {
	isAboutManifests := v.Profile != ""
	return index == 0 && v.Causes[0].Severity == cause.Error && !isAboutManifests
}

// Verdict prints the cause to fix first in full, and the others in a line each.
func (p *Printer) Verdict(v cause.Verdict) {
	others := v.Causes
	if first, broken := v.FirstError(); broken {
		p.Cause(first)
		fixes := DescribeFixes(first.Fixes)
		if where := whereToFix(v, first); where != "" {
			fixes = slices.Insert(fixes, 0, where)
		}
		p.Labelled("Fix", fixes...)
		others = others[1:]
	} else {
		p.Line(p.statusMark(v.Status)+" "+p.Bold("%s")+"   %s", v.Status, verbatim(v.Summary))
		if len(others)+len(v.Errors)+len(v.Candidates)+len(v.Next)+len(v.Unseen) > 0 {
			p.Line("")
		}
	}

	var later, warnings []string
	for _, c := range others {
		line := fmt.Sprintf("%s, %s: %s", c.ID, describeObject(c.Object), c.Summary)
		if c.Severity == cause.Error {
			later = append(later, line)
		} else {
			warnings = append(warnings, line)
		}
	}
	p.Labelled("Then", later...)
	p.Labelled("Warning", warnings...)
	p.Labelled("Errors", shortenList(quoteAll(v.Errors))...)
	if len(v.Candidates) > 0 {
		p.Labelled("Could be", JoinIDs(v.Candidates))
	}
	p.Labelled("Not seen", shortenList(v.Unseen)...)
	p.Labelled("Next", v.Next...)
}

func shortenList(items []string) []string {
	if len(items) <= maxShownItems {
		return items
	}
	shown := slices.Clone(items[:maxShownItems-1])
	return append(shown, fmt.Sprintf("%d more, which -o json lists", len(items)-len(shown)))
}

func quoteAll(evidence []cause.Evidence) []string {
	quotes := make([]string, len(evidence))
	for i, e := range evidence {
		quotes[i] = e.Source + ": " + e.Text
	}
	return quotes
}

// Cause prints a cause with its chain and its evidence, and without its fixes.
func (p *Printer) Cause(c cause.Cause) {
	heading := describeObject(c.Object)
	if c.Confidence == cause.Likely {
		heading += "   (likely)"
	}
	mark := p.Mark(false)
	if c.Severity == cause.Warning {
		mark = p.yellow("!")
		heading += "   (warning)"
	}
	p.Line(mark+" "+p.Bold("%s")+"   %s", c.ID, verbatim(heading))
	p.Line("")
	p.Line("  %s", verbatim(c.Summary))
	for depth, link := range c.Chain {
		p.Line("  %s└─ %s", strings.Repeat("   ", depth), verbatim(link))
	}
	p.Line("")
	p.evidence(c)
	if c.File != "" {
		p.Labelled("Where", fmt.Sprint(c.Position))
	}
}

func (p *Printer) statusMark(status cause.Status) string {
	if status == cause.Healthy || status == cause.Broken {
		return p.Mark(status == cause.Healthy)
	}
	return p.yellow("?")
}

func (p *Printer) evidence(c cause.Cause) { p.Labelled("Evidence", quoteAll(c.Evidence)...) }

func describeObject(ref object.Ref) string {
	return cmp.Or(ref.String(), "the evidence names no object")
}

// DescribeFixes returns the lines that say what each fix does, and how to apply it.
func DescribeFixes(fixes []cause.Fix) []string {
	var lines []string
	for i, fix := range fixes {
		summary := fix.Summary
		if i > 0 {
			summary = "or: " + summary
		}
		if fix.ID != cause.Manual {
			lines = append(lines, withRisk(summary, fix)...)
			lines = append(lines, "  "+fixCommand(fix, i == 0))
			continue
		}
		lines = append(lines, summary+" (manual)")
		for _, step := range fix.Steps {
			lines = append(lines, "  "+step)
		}
	}
	return lines
}

// withRisk returns a fix's summary, with a line for its risk if it has one.
func withRisk(summary string, fix cause.Fix) []string {
	if fix.Risk == "" {
		return []string{summary}
	}
	return []string{summary, "  " + describeRisk(fix)}
}

func describeRisk(fix cause.Fix) string { return "It " + fix.Risk + "." }

func fixCommand(fix cause.Fix, isDefault bool) string {
	words := []string{"repro fix --apply"}
	if fix.PlanFirst {
		words = []string{"repro fix"}
	}
	isChosenWithoutID := fix.Risk == "" && (isDefault || fix.Needs != "")
	if !isChosenWithoutID {
		words = append(words, "--fix", string(fix.ID))
	}
	if fix.Needs != "" {
		words = append(words, fix.Needs)
	}
	return strings.Join(append(words, fix.RepeatedFlags...), " ")
}

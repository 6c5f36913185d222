package report

import (
	"fmt"
	"strings"

	"github.com/ccm-repro/ccm-repro/harness/internal/lab/run"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
	triage "github.com/ccm-repro/ccm-repro/harness/internal/triage/report"
)

// Result prints each cause that a run found, what was done about it, and how the run ended.
func Result(p *triage.Printer, r run.Result) {
	p.Line("")
	for i, round := range r.Rounds {
		p.Cause(round.Cause)
		if i == 0 && r.Installer != nil {
			printInstaller(p, *r.Installer)
		}
		if r.Manifests != nil {
			p.SuggestedPatch(round.Cause)
		} else {
			printFixes(p, round)
		}
		p.Line("")
	}
	p.Line(p.Mark(r.Passed)+" "+p.Bold("%s")+"%s %s", r.Name, hypothesisTag(r.Hypothesis), describeEnding(r))
	p.Block("  ", describeErrors(r))
	p.Block("  ", r.Error)
	p.Labelled("Real", describeRealImages(r)...)
	p.Block("  ", describeSetting(r))
	printList(p, unknownCallsHeading+":", r.UnknownCalls)
	if r.Manifests != nil {
		printList(p, "Placeholders for what the manifests leave to the installer:", r.Manifests.Placeholders)
		printList(p, "Changed to run on kind:", r.Manifests.Adjusted)
	}
	if r.Replay != nil {
		Replay(p, *r.Replay)
	}
	if r.Hypothesis {
		p.Line("  " + hypothesisNote)
	}
	if r.Artifacts != "" {
		p.Labelled("Saved", r.Artifacts)
	}
	if r.Kept != nil {
		p.Labelled("Reach it", r.Kept.Kubectl)
		p.Labelled("Delete it", r.Kept.Clean)
	}
}

// Replay prints how close a replay comes to its cluster.
func Replay(p *triage.Printer, r run.Replay) {
	printList(p, "As in the cluster:", r.Faithful)
	printList(p, "Simulated:", r.Simulated)
}

func printList(p *triage.Printer, heading string, items []string) {
	if len(items) > 0 {
		p.Line("  %s", heading)
	}
	for _, item := range items {
		p.Line("    %s", item)
	}
}

func printInstaller(p *triage.Printer, installer run.Installer) {
	ending := "fails: "
	if installer.Succeeded {
		ending = "succeeds: "
	}
	lastLine := installer.Said[strings.LastIndex(installer.Said, "\n")+1:]
	p.Labelled("Installer", ending+redactor.Text(lastLine))
	p.Labelled("Gate", installer.WaitCommand, "  "+describeWait(installer))
}

func printFixes(p *triage.Printer, round run.Round) {
	if round.Applied == nil {
		p.Labelled("Fix", triage.DescribeFixes(round.Cause.Fixes)...)
		return
	}
	kind := nameFix(*round.Applied)
	if round.Applied.ID == cause.Manual {
		kind = "manual, acted out by the scenario"
	}
	p.Labelled("Fix", fmt.Sprintf("%s (%s)", round.Applied.Summary, kind))
	for _, option := range round.Offered {
		if option.ID != round.Applied.ID && len(option.Changes) > 0 {
			p.Labelled("Or", fmt.Sprintf("%s (%s)", option.Summary, nameFix(option.Fix)))
		}
	}
}

// nameFix shows that a fix with a risk has to be asked for.
func nameFix(fix cause.Fix) string {
	if fix.Risk == "" {
		return string(fix.ID)
	}
	return fmt.Sprintf("only with --fix %s: it %s", fix.ID, fix.Risk)
}

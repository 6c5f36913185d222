package report

import (
	"cmp"
	"fmt"
	"io"
	"strings"
	"sync"
	"time"

	"github.com/ccm-repro/ccm-repro/harness/internal/lab/run"
	"github.com/ccm-repro/ccm-repro/harness/internal/lab/scenario"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
)

const noteLength = 200

// Progress prints each phase of a run as it starts and ends.
type Progress struct {
	mu      sync.Mutex
	printer *Printer
	name    string
}

// NewProgress announces a scenario.
func NewProgress(out io.Writer, s *scenario.Scenario) *Progress {
	p := New(out)
	p.Line(p.bold("%s")+"%s: %s", s.Name, hypothesisTag(s.Hypothesis), s.Summary)
	return &Progress{printer: p}
}

// Beside makes each line name its scenario, for a run that shares the screen with others.
func (p *Progress) Beside(s *scenario.Scenario) { p.name = s.Name }

// Start implements run.Progress.
func (p *Progress) Start(phase, doing string) { p.line("  → %-10s %s", phase, doing) }

// Note implements run.Progress.
func (p *Progress) Note(text string) {
	text = patterns.Text(text) // Half a credential would not be recognised.
	if runes := []rune(text); len(runes) > noteLength {
		text = string(runes[:noteLength/2]) + " … " + string(runes[len(runes)-noteLength/2:])
	}
	p.line("    %-10s %s", "", text)
}

// End implements run.Progress.
func (p *Progress) End(phase string, took time.Duration, err error) {
	p.line("  "+p.printer.mark(err == nil)+" %-10s %.1fs", phase, took.Seconds())
}

func (p *Progress) line(format string, args ...any) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.printer.Line("%s"+format, append([]any{p.name}, args...)...)
}

func hypothesisTag(hypothesis bool) string {
	if hypothesis {
		return " (hypothesis)"
	}
	return ""
}

// Result prints each cause that a run found, what was done about it, and how the run ended.
func (p *Printer) Result(r run.Result) {
	p.Line("")
	for i, round := range r.Rounds {
		p.cause(round.Cause)
		if i == 0 && r.Installer != nil {
			p.installer(*r.Installer)
		}
		if r.Manifests != nil {
			p.draft(round.Cause)
		} else {
			p.fixes(round)
		}
		p.Line("")
	}
	p.Line(p.mark(r.Passed)+" "+p.bold("%s")+"%s %s", r.Name, hypothesisTag(r.Hypothesis), endingOf(r))
	p.Block("  ", r.Error)
	if len(r.RealImages) > 0 {
		p.labelled("Real", r.RealImages...)
	} else if r.Passed && r.Replay == nil {
		p.Line("  Kubernetes was real. The controller was a stand-in, over a simulated cloud.")
	}
	if r.Manifests != nil {
		p.list("Placeholders for what the manifests leave to the installer:", r.Manifests.Placeholders)
		p.list("Changed for the stand-ins:", r.Manifests.Adjusted)
	}
	if r.Replay != nil {
		p.Replay(*r.Replay)
	}
	if r.Hypothesis {
		p.Line("  The report never found its cause: this is one way to its symptom.")
	}
	if r.Artifacts != "" {
		p.labelled("Saved", r.Artifacts)
	}
	if r.Kept != nil {
		p.labelled("Reach it", r.Kept.Kubectl)
		p.labelled("Delete it", r.Kept.Clean)
	}
}

func endingOf(r run.Result) string {
	outcome := "passed in %.0fs: reproduced, diagnosed and repaired"
	switch {
	case !r.Passed:
		outcome = "failed after %.0fs"
	case r.Manifests != nil:
		outcome = "passed in %.0fs: the cluster bootstraps"
	case len(r.Rounds) == 0:
		outcome = "passed in %.0fs: no cause was found"
	case r.Kept != nil:
		outcome = "reproduced in %.0fs, and left broken"
	}
	return fmt.Sprintf(outcome, secondsOf(r))
}

// Replay prints how close a replay comes to its cluster.
func (p *Printer) Replay(r run.Replay) {
	p.list("As in the cluster:", r.Faithful)
	p.list("Simulated:", r.Simulated)
}

func (p *Printer) list(heading string, items []string) {
	if len(items) > 0 {
		p.Line("  %s", heading)
	}
	for _, item := range items {
		p.Line("    %s", item)
	}
}

func (p *Printer) installer(i run.Installer) {
	said := i.Said[strings.LastIndex(i.Said, "\n")+1:]
	p.labelled("Installer", map[bool]string{true: "succeeds: ", false: "fails: "}[i.Succeeded]+patterns.Text(said))
	p.labelled("Gate", i.WaitCommand, "  "+gateEnding(i))
}

func gateEnding(i run.Installer) string {
	first, _ := i.Wait.FirstError()
	when := fmt.Sprintf("after %.0fs", i.Wait.Seconds)
	if i.Wait.TimedOut {
		when = "at its time-out"
	}
	return fmt.Sprintf("ends %s, %s: %s", when, i.Wait.Status, cmp.Or(string(first.ID), i.Wait.Summary))
}

func (p *Printer) fixes(round run.Round) {
	if round.Applied == nil {
		p.labelled("Fix", describeFixes(round.Cause.Fixes)...)
		return
	}
	kind := string(round.Applied.ID)
	if round.Applied.ID == cause.Manual {
		kind = "manual, acted out by the scenario"
	}
	p.labelled("Fix", fmt.Sprintf("%s (%s)", round.Applied.Summary, kind))
	for _, option := range round.Offered {
		if option.ID != round.Applied.ID && len(option.Changes) > 0 {
			p.labelled("Or", fmt.Sprintf("%s (%s)", option.Summary, option.ID))
		}
	}
}

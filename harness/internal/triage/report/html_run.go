package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/ccm-repro/ccm-repro/harness/internal/lab/run"
)

type runView struct {
	run.Result
	Heading  heading
	Badge    badge
	Ending   string
	Seconds  float64
	Findings []causeView
	Timeline []bar
	// Gate is what 'repro wait' said, where an installer was run beside it.
	Gate string
}

// A bar is a phase on the timeline. Start and Width are percentages of the whole run.
type bar struct {
	run.Phase
	Start, Width float64
	Failed       bool
}

func viewRun(r run.Result, level int) runView {
	view := runView{Result: r, Heading: heading{level, r.Name}, Ending: endingOf(r), Seconds: secondsOf(r), Timeline: timeline(r)}
	switch view.Badge = (badge{bad, "✗", outcomeOf(r)}); {
	case r.Trouble:
		view.Badge.Tone, view.Badge.Mark = unsure, "?"
	case r.Passed:
		view.Badge.Tone, view.Badge.Mark = good, "✓"
	}
	for i, round := range r.Rounds {
		label := "found"
		if len(r.Rounds) > 1 {
			label = fmt.Sprintf("round %d of %d", i+1, len(r.Rounds))
		}
		finding := viewCause(round.Cause, level+1, label)
		finding.Fixes = roundFixes(round)
		view.Findings = append(view.Findings, finding)
	}
	if r.Installer != nil {
		view.Gate = gateEnding(*r.Installer)
	}
	return view
}

func roundFixes(round run.Round) []fixView {
	if round.Applied == nil {
		return proposedFixes(round.Cause, false)
	}
	views := []fixView{{Fix: *round.Applied, Label: "Applied"}}
	for _, option := range round.Offered {
		if option.ID == round.Applied.ID {
			views[0].Afterwards = option.Afterwards
			for _, change := range option.Changes {
				views[0].Diffs = append(views[0].Diffs, viewDiff(string(change.Action)+" "+change.Object.String(), change.Diff))
			}
		} else if len(option.Changes) > 0 {
			views = append(views, fixView{Fix: option.Fix, Label: "Or"})
		}
	}
	return views
}

func timeline(r run.Result) []bar {
	bars := make([]bar, len(r.Phases))
	start, whole := 0.0, cmp.Or(secondsOf(r), 1)
	for i, phase := range r.Phases {
		bars[i] = bar{Phase: phase, Start: start, Width: 100 * phase.Seconds / whole}
		start += bars[i].Width
	}
	// An error starts with its phase, whose name may have come up in earlier rounds too.
	for i, phase := range slices.Backward(r.Phases) {
		if strings.HasPrefix(r.Error, phase.Name+": ") {
			bars[i].Failed = true
			break
		}
	}
	return bars
}

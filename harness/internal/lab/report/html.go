package report

import (
	"cmp"
	"embed"
	"fmt"
	"html/template"
	"io"
	"slices"
	"strings"
	"sync"

	"github.com/ccm-repro/ccm-repro/harness/internal/lab/run"
	triage "github.com/ccm-repro/ccm-repro/harness/internal/triage/report"
)

//go:embed page/*.html
var templateFiles embed.FS

var templates = sync.OnceValue(func() *template.Template {
	return template.Must(triage.NewTemplates().ParseFS(templateFiles, "page/*.html"))
})

type resultsPage struct {
	Title string
	Badge triage.Badge
	Runs  []runView
}

// ResultsHTML writes results as a page that needs no other file. Several get a table, and those that did not pass come first.
func ResultsHTML(out io.Writer, results []run.Result) error {
	results, passed := failuresFirst(results)
	page := resultsPage{Title: fmt.Sprintf("%d of %d passed", passed, len(results)), Badge: triage.GoodBadge("passed")}
	if passed < len(results) {
		page.Badge = triage.BadBadge("failed")
	}
	level := 2
	if len(results) == 1 {
		level = 1
		page.Title = results[0].Name + " " + headline(results[0])
	}
	for _, r := range results {
		page.Runs = append(page.Runs, newRunView(r, level))
	}
	return templates().ExecuteTemplate(out, "results", page)
}

type runView struct {
	run.Result
	Heading triage.Heading
	Badge   triage.Badge
	Ending  string
	// BothErrors is for a replay that reproduced only the cause.
	BothErrors string
	Seconds    float64
	Findings   []triage.CauseView
	Timeline   []bar
	// WaitResult is what 'repro wait' said, where an installer was run beside it.
	WaitResult string
	// Real describes each real image, and Setting says how much a pass proves.
	Real    []string
	Setting string
	Caveats []caveat
}

// A bar is a phase on the timeline. Start and Width are percentages of the whole run.
type bar struct {
	run.Phase
	Start, Width float64
	Failed       bool
}

func outcomeBadge(r run.Result) triage.Badge {
	switch {
	case r.Aborted:
		return triage.UnsureBadge(outcome(r))
	case r.Passed && r.OnlyCause() != nil:
		return triage.UnsureBadge("only the cause")
	case r.Passed:
		return triage.GoodBadge(outcome(r))
	}
	return triage.BadBadge(outcome(r))
}

func newRunView(r run.Result, level int) runView {
	view := runView{
		Result:     r,
		Heading:    triage.Heading{Level: level, Text: r.Name},
		Badge:      outcomeBadge(r),
		Ending:     describeEnding(r),
		BothErrors: describeErrors(r),
		Seconds:    totalSeconds(r),
		Timeline:   timeline(r),
		Real:       describeRealImages(r),
		Setting:    describeSetting(r),
		Caveats:    listCaveats(r),
	}
	for i, round := range r.Rounds {
		label := "found"
		if len(r.Rounds) > 1 {
			label = fmt.Sprintf("round %d of %d", i+1, len(r.Rounds))
		}
		finding := triage.NewCauseView(round.Cause, level+1, label)
		finding.Fixes = roundFixes(round)
		view.Findings = append(view.Findings, finding)
	}
	if r.Installer != nil {
		view.WaitResult = describeWait(*r.Installer)
	}
	return view
}

func roundFixes(round run.Round) []triage.FixView {
	if round.Applied == nil {
		return triage.ProposedFixes(round.Cause, false)
	}
	views := []triage.FixView{{Fix: *round.Applied, Label: "Applied"}}
	for _, option := range round.Offered {
		if option.ID == round.Applied.ID {
			views[0].Afterwards = option.Afterwards
			for _, change := range option.Changes {
				caption := string(change.Action) + " " + change.Object.String()
				views[0].Diffs = append(views[0].Diffs, triage.NewDiffView(caption, change.Diff))
			}
		} else if len(option.Changes) > 0 {
			views = append(views, triage.FixView{Fix: option.Fix, Label: "Or"})
		}
	}
	return views
}

func timeline(r run.Result) []bar {
	bars := make([]bar, len(r.Phases))
	whole := cmp.Or(totalSeconds(r), 1)
	var start float64
	for i, phase := range r.Phases {
		bars[i] = bar{Phase: phase, Start: start, Width: 100 * phase.Seconds / whole}
		start += bars[i].Width
	}
	// An error starts with the name of its phase. Each round repeats the names, so the last such phase is the one that failed.
	for i, phase := range slices.Backward(r.Phases) {
		if strings.HasPrefix(r.Error, phase.Name+": ") {
			bars[i].Failed = true
			break
		}
	}
	return bars
}

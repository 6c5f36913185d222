package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/ccm-repro/ccm-repro/harness/internal/lab/run"
)

// ResultsMarkdown writes a table of results and then each in full, with those that did not pass first.
func ResultsMarkdown(out io.Writer, results []run.Result) error {
	results, passed := failuresFirst(results)
	var page markdown
	page.paragraph(fmt.Sprintf("## %s %d of %d passed", markOf(passed == len(results)), passed, len(results)))
	table := []string{row("Scenario", "Result", "Causes", "Time"), row("---", "---", "---", "---:")}
	for i, r := range results {
		table = append(table, row(code(r.Name)+hypothesisTag(r.Hypothesis), markOf(i >= len(results)-passed)+" "+outcomeOf(r),
			cmp.Or(codeIDs(r.Causes), "none"), fmt.Sprintf("%.0fs", secondsOf(r))))
	}
	page.paragraph(strings.Join(table, "\n"))
	for _, r := range results {
		page.result(r)
	}
	_, err := io.WriteString(out, page.String())
	return err
}

func failuresFirst(results []run.Result) (ordered []run.Result, passes int) {
	var passed, others []run.Result
	for _, r := range results {
		if r.Passed && !r.Trouble {
			passed = append(passed, r)
		} else {
			others = append(others, r)
		}
	}
	return slices.Concat(others, passed), len(passed)
}

func markOf(ok bool) string {
	if ok {
		return "✓"
	}
	return "✗"
}

func (m *markdown) result(r run.Result) {
	m.paragraph("### " + code(r.Name) + hypothesisTag(r.Hypothesis) + " " + outcomeOf(r))
	for _, round := range r.Rounds {
		m.round(round)
	}
	if r.Error != "" {
		m.paragraph("**Error**")
		m.fenced("text", r.Error)
	}
	m.list("Real images", inProse(r.RealImages))
	if r.Replay != nil {
		m.list("As in the cluster", inProse(r.Replay.Faithful))
		m.list("Simulated", inProse(r.Replay.Simulated))
	}
	if r.Manifests != nil {
		m.list("Placeholders", inProse(r.Manifests.Placeholders))
		m.list("Changed for the stand-ins", inProse(r.Manifests.Adjusted))
	}
	if r.Hypothesis {
		m.paragraph("The report never found its cause: this is one way to its symptom.")
	}
	if len(r.Phases) > 0 {
		m.paragraph("**Phases:** " + code(strings.Join(phasesOf(r), ", ")))
	}
	if r.Artifacts != "" {
		m.paragraph("**Saved:** " + code(r.Artifacts))
	}
}

func (m *markdown) round(round run.Round) {
	m.cause("#### ", round.Cause)
	if round.Applied == nil {
		m.fixes(round.Cause, false)
		return
	}
	m.fix("Applied", *round.Applied)
	for _, option := range round.Offered {
		if option.ID == round.Applied.ID {
			for _, change := range option.Changes {
				m.paragraph(prose(string(change.Action)) + " " + code(change.Object.String()))
				m.fenced("diff", change.Diff)
			}
			m.paragraph(prose(option.Afterwards))
		}
	}
	for _, option := range round.Offered {
		if option.ID != round.Applied.ID && len(option.Changes) > 0 {
			m.fix("Or", option.Fix)
		}
	}
}

func inProse(texts []string) []string {
	items := make([]string, len(texts))
	for i, text := range texts {
		items[i] = prose(patterns.Text(text))
	}
	return items
}

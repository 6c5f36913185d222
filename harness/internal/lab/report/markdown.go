package report

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/ccm-repro/ccm-repro/harness/internal/lab/run"
	triage "github.com/ccm-repro/ccm-repro/harness/internal/triage/report"
)

// ResultsMarkdown writes a table of results and then each in full, with those that did not pass first.
func ResultsMarkdown(out io.Writer, results []run.Result) error {
	results, passed := failuresFirst(results)
	var page triage.Markdown
	title := fmt.Sprintf("## %s %d of %d passed", checkMark(passed == len(results)), passed, len(results))
	if len(results) == 1 && results[0].OnlyCause() != nil {
		title += ": " + onlyCauseNote
	}
	page.Paragraph(title)
	table := []string{
		triage.TableRow("Scenario", "Result", "Causes", "Time"),
		triage.TableRow("---", "---", "---", "---:"),
	}
	for _, r := range results {
		table = append(table, triage.TableRow(
			triage.Code(r.Name)+hypothesisTag(r.Hypothesis),
			checkMark(succeeded(r))+" "+headline(r),
			cmp.Or(triage.CodeIDs(r.Causes), "none"),
			fmt.Sprintf("%.0fs", totalSeconds(r)),
		))
	}
	page.Paragraph(strings.Join(table, "\n"))
	for _, r := range results {
		addResult(&page, r)
	}
	_, err := io.WriteString(out, page.String())
	return err
}

func checkMark(ok bool) string {
	if ok {
		return "✓"
	}
	return "✗"
}

func addResult(m *triage.Markdown, r run.Result) {
	m.Paragraph("### " + triage.Code(r.Name) + hypothesisTag(r.Hypothesis) + " " + headline(r))
	m.Fenced("text", describeErrors(r))
	for _, round := range r.Rounds {
		addRound(m, round)
	}
	if r.Error != "" {
		m.Paragraph("**Error**")
		m.Fenced("text", r.Error)
	}
	m.List("Real images", redactedProse(describeRealImages(r)))
	m.Paragraph(describeSetting(r))
	for _, c := range listCaveats(r) {
		m.List(c.Heading, redactedProse(c.Items))
	}
	if r.Hypothesis {
		m.Paragraph(hypothesisNote)
	}
	if len(r.Phases) > 0 {
		m.Paragraph("**Phases:** " + triage.Code(strings.Join(describePhases(r), ", ")))
	}
	if r.Artifacts != "" {
		m.Paragraph("**Saved:** " + triage.Code(r.Artifacts))
	}
}

func addRound(m *triage.Markdown, round run.Round) {
	m.Cause("#### ", round.Cause)
	if round.Applied == nil {
		m.Fixes(round.Cause, false)
		return
	}
	m.Fix("Applied", *round.Applied)
	for _, option := range round.Offered {
		if option.ID == round.Applied.ID {
			for _, change := range option.Changes {
				m.Paragraph(triage.Prose(string(change.Action)) + " " + triage.Code(change.Object.String()))
				m.Fenced("diff", change.Diff)
			}
			m.Paragraph(triage.Prose(option.Afterwards))
		}
	}
	for _, option := range round.Offered {
		if option.ID != round.Applied.ID && len(option.Changes) > 0 {
			m.Fix("Or", option.Fix)
		}
	}
}

func redactedProse(texts []string) []string {
	items := make([]string, len(texts))
	for i, text := range texts {
		items[i] = triage.Prose(redactor.Text(text))
	}
	return items
}

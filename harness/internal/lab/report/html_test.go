package report_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/ccm-repro/ccm-repro/harness/internal/lab/report"
	"github.com/ccm-repro/ccm-repro/harness/internal/lab/run"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/report/reporttest"
)

func TestResultsHTML(t *testing.T) {
	results := sampleResults()
	results[0].Replay = &run.Replay{Faithful: []string{"the pod"}, Simulated: []string{"the cloud"}}
	page := reporttest.Render(t, report.ResultsHTML, results)
	reporttest.WantInOrder(t, page, "<h1>1 of 3 passed</h1>", `"#run-0">bad`, `"#run-1">unrun`, "could not be run", `"#run-2">good`,
		`id="run-0"`, "it hung\nfor long", `id="run-2"`, "Applied:", "<ins>&#43;tolerations:", "<p>Afterwards, pods are deleted.</p>",
		"Use the network.", "As in the cluster", "the pod", "Simulated", "the cloud")
	if strings.Contains(page, "not applied") {
		t.Errorf("it has the diff of a fix that was only offered:\n%s", page)
	}
	reporttest.WantInOrder(t, reporttest.Render(t, report.ResultsMarkdown, results),
		"**As in the cluster**\n\n- the pod",
		"**Simulated**\n\n- the cloud",
	)
}

func TestTheTimelineIsToScale(t *testing.T) {
	phases := []run.Phase{{Name: "boot", Seconds: 30}, {Name: "fix", Seconds: 6}, {Name: "fix", Seconds: 4}}
	stuck := run.Result{Name: "stuck", Error: "fix: refused", Phases: phases}
	reporttest.WantInOrder(t, reporttest.Render(t, report.ResultsHTML, []run.Result{stuck}), "<h1>stuck</h1>",
		`x="0.00%" width="75.00%"`, `x="75.00%" width="15.00%"`, `<tr class="bad">`, `x="90.00%" width="10.00%"`, "40.0s")
	instant := run.Result{Phases: []run.Phase{{Name: "instant"}}}
	reporttest.WantInOrder(t, reporttest.Render(t, report.ResultsHTML, []run.Result{instant}), `x="0.00%" width="0.00%"`)
}

// pagesFilledWith renders the page of one run and the page of several, with text in every field.
func pagesFilledWith(t *testing.T, text string) []string {
	results := resultsFilledWith(text)
	return []string{
		reporttest.Render(t, report.ResultsHTML, results),
		reporttest.Render(t, report.ResultsHTML, slices.Repeat(results, 2)),
	}
}

func TestHTMLKeepsTextAsText(t *testing.T) {
	reporttest.WantHTMLEscaped(t, func(text string) []string { return pagesFilledWith(t, text) })
}

func TestHTMLRefersToNothingOutside(t *testing.T) {
	for _, page := range pagesFilledWith(t, "https://a.test") {
		reporttest.WantSelfContained(t, page)
	}
	reporttest.WantSelfContained(t, reporttest.Render(t, report.ResultsHTML, sampleResults()))
}

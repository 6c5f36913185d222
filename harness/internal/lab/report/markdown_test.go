package report_test

import (
	"strings"
	"testing"

	"github.com/ccm-repro/ccm-repro/harness/internal/lab/report"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/report/reporttest"
)

func TestResultsMarkdown(t *testing.T) {
	page := reporttest.Render(t, report.ResultsMarkdown, sampleResults())
	reporttest.WantInOrder(t, page,
		"## ✗ 1 of 3 passed",
		"| `bad` | ✗ failed | `missing-toleration` | 0s |\n"+
			"| `unrun` | ✗ could not be run | none | 0s |\n"+
			"| `good` | ✓ passed | `missing-toleration` | 21s |\n",
		"### `bad` failed",
		"`ccm.yaml:7`",
		"```yaml",
		"it hung\nfor long",
		"### `good` passed",
		"**Applied:** Tolerate",
		"```diff\n+tolerations:\n```",
		"Afterwards, pods are deleted.",
		"**Or:** Use the network.",
		"boot 20.0s, fix 1.2s",
	)
	if strings.Contains(page, "not applied") {
		t.Errorf("it has the diff of a fix that was only offered:\n%s", page)
	}
}

func TestMarkdownKeepsTextAsText(t *testing.T) {
	reporttest.WantMarkdownEscaped(t, func(text string) string {
		return reporttest.Render(t, report.ResultsMarkdown, resultsFilledWith(text))
	})
}

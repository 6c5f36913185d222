package report_test

import (
	"io"
	"strings"
	"testing"

	"github.com/ccm-repro/ccm-repro/harness/internal/lab/report"
	"github.com/ccm-repro/ccm-repro/harness/internal/lab/run"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/report/reporttest"
)

func TestEveryFormatSaysThatOnlyTheCauseWasReproduced(t *testing.T) {
	const note = "only the cause was reproduced"
	for _, format := range []struct {
		write    func(io.Writer, []run.Result) error
		headline string
	}{
		{writeText, "good passed in 21s: " + note},
		{report.ResultsMarkdown, "1 of 1 passed: " + note},
		{report.ResultsHTML, `<p class="lead sentence">passed in 21s: ` + note},
		{report.JUnit, "passed: " + note},
		{writeAnnotations, "::warning title=good%3A " + note},
		{writeJSON, `"onlyCause": {`},
	} {
		results := sampleResults()[:1]
		results[0].Replay = &run.Replay{}
		if page := reporttest.Render(t, format.write, results); strings.Contains(page, format.headline) {
			t.Errorf("a replay of the same error has %q", format.headline)
		}
		results[0].Replay.OnlyCause = &run.OnlyCause{OriginalError: "no network", ReplayedError: "401 Unauthorized", Advice: "Try --image."}
		page := reporttest.Render(t, format.write, results)
		reporttest.WantInOrder(t, page, format.headline, "no network", "401 Unauthorized", "Try --image.")
	}
}

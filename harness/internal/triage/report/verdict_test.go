package report_test

import (
	"io"
	"strings"
	"testing"

	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/report"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/report/reporttest"
)

func TestSavedEvidenceSaysWhichClusterToFix(t *testing.T) {
	const where = "against the cluster that the input came from"
	text := func(out io.Writer, v cause.Verdict) error {
		report.New(out).Verdict(v)
		return nil
	}
	live := cause.Verdict{Status: cause.Broken, Causes: []cause.Cause{reporttest.MissingToleration(cause.Position{})}}
	saved := live
	saved.Saved = true
	for _, write := range []func(io.Writer, cause.Verdict) error{text, report.VerdictMarkdown, report.VerdictHTML} {
		reporttest.WantInOrder(t, reporttest.Render(t, write, saved), where, "repro fix --apply")
		if page := reporttest.Render(t, write, live); strings.Contains(page, where) {
			t.Errorf("a live cluster's verdict speaks of an input:\n%s", page)
		}
	}
	bundled := func(out io.Writer, v cause.Verdict) error { return report.BundleMarkdown(out, v, report.Facts{}) }
	reporttest.WantInOrder(t, reporttest.Render(t, bundled, live), where, "repro fix --apply")
}

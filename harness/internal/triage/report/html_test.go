package report_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/report"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/report/reporttest"
)

func TestVerdictHTML(t *testing.T) {
	v := checkVerdict()
	page := reporttest.Render(t, report.VerdictHTML, v)
	reporttest.WantInOrder(t, page,
		"<h1>missing-toleration</h1>",
		"It does not tolerate",
		"ccm.yaml:7",
		"<li>2 nodes keep the taint",
		"<li>coredns is Pending",
		"no tolerations",
		"Tolerate the taint.",
		"kind: Deployment\n",
		"Edit it.",
		"kubectl edit",
		"warning",
		"<h2>cni-deadlock</h2>",
		"Notes",
		"A Secret is left out.",
		"Ignored",
		"dns-deadlock",
		"k3s",
	)
	if strings.Contains(page, "repro fix") {
		t.Errorf("manifests have no cluster to fix:\n%s", page)
	}

	v.Profile = ""
	v.Causes[0].Blocked = slices.Repeat([]cause.Victim{{Ref: reporttest.CCM, Pods: 2}}, 15)
	v.Causes[0].Fixes[0].Diff = "--- a\n+++ a\n@@ -1 +1 @@\n-old\n+new\n"
	reporttest.WantInOrder(t, reporttest.Render(t, report.VerdictHTML, v),
		"2&nbsp;pods",
		"and 3 more",
		`"diff"><span class="hunk">@@`,
		"<del>-old\n</del><ins>&#43;new\n</ins>",
		"repro fix --apply",
	)
	reporttest.WantInOrder(t, reporttest.Render(t, report.VerdictMarkdown, v),
		"**Fix:** Tolerate",
		"```diff\n--- a",
		"+new\n```",
		"repro fix --apply",
	)

	reporttest.WantInOrder(t, reporttest.Render(t, report.VerdictHTML, inconclusiveVerdict()),
		"no verdict",
		"<h1>inconclusive</h1>",
		"Too little",
		"rbac-denied",
		"the logs",
		"kubectl logs",
	)
	reporttest.WantInOrder(t, reporttest.Render(t, report.VerdictHTML, cause.Verdict{Status: cause.Healthy}),
		`"badge good"`,
		"<h1>healthy</h1>",
	)
}

// pagesFilledWith renders the page of a broken cluster and the page of an inconclusive verdict, with text in every field.
func pagesFilledWith(t *testing.T, text string) []string {
	inconclusive := cause.Verdict{Status: cause.Inconclusive, Summary: text, Candidates: []cause.ID{cause.ID(text)}}
	return []string{
		reporttest.Render(t, report.VerdictHTML, verdictFilledWith(text)),
		reporttest.Render(t, report.VerdictHTML, inconclusive),
	}
}

func TestHTMLKeepsTextAsText(t *testing.T) {
	reporttest.WantHTMLEscaped(t, func(text string) []string { return pagesFilledWith(t, text) })
}

func TestHTMLRefersToNothingOutside(t *testing.T) {
	for _, page := range pagesFilledWith(t, "https://a.test") {
		reporttest.WantSelfContained(t, page)
	}
	reporttest.WantSelfContained(t, reporttest.Render(t, report.VerdictHTML, checkVerdict()))
}

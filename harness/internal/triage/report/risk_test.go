package report_test

import (
	"io"
	"strings"
	"testing"

	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/remedy"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/report"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/report/reporttest"
)

func TestEveryFormatStatesARiskAndNamesTheFixInItsCommand(t *testing.T) {
	const risk, command = "It widens rights.", "repro fix --apply --fix set-image --image IMAGE"
	const plannedCommand = "repro fix --apply --fix set-image --image=ccm:v2\n"
	risky := cause.Fix{ID: cause.SetImage, Summary: "Run another", Needs: "--image IMAGE", Risk: "widens rights"}
	byHand := remedy.Option{Fix: cause.Fix{ID: cause.Manual, Summary: "By hand"}}
	found := reporttest.MissingToleration(cause.Position{})
	found.Fixes = []cause.Fix{risky, byHand.Fix}
	found.Patch = []byte(`{"spec": {}}`)
	verdict := cause.Verdict{Status: cause.Broken, Causes: []cause.Cause{found}}
	planned := remedy.Option{Fix: risky}
	planned.RepeatedFlags = []string{"--image=ccm:v2"}
	plan := remedy.Plan{Cause: found, Options: []remedy.Option{planned, byHand}}

	printed := func(write func(*report.Printer)) string {
		var out strings.Builder
		write(report.New(&out))
		return out.String()
	}
	written := func(write func(io.Writer, cause.Verdict) error) string {
		var out strings.Builder
		if err := write(&out, verdict); err != nil {
			t.Fatal(err)
		}
		return out.String()
	}
	for name, test := range map[string]struct {
		text    string
		inOrder []string
	}{
		"text":        {printed(func(p *report.Printer) { p.Verdict(verdict) }), []string{risk, command}},
		"plan":        {printed(func(p *report.Printer) { p.Plan(plan, byHand) }), []string{risk, plannedCommand, "By hand"}},
		"chosen plan": {printed(func(p *report.Printer) { p.Plan(plan, plan.Options[0]) }), []string{risk}},
		"check":       {printed(func(p *report.Printer) { p.Check(verdict) }), []string{risk, "Patch"}},
		"markdown":    {written(report.VerdictMarkdown), []string{risk, command}},
		"html":        {written(report.VerdictHTML), []string{risk, command}},
		"annotation":  {report.CauseText(found), []string{risk}},
	} {
		rest := test.text
		for _, want := range test.inOrder {
			var has bool
			if _, rest, has = strings.Cut(rest, want); !has {
				t.Errorf("%s lacks %q in its place:\n%s", name, want, test.text)
			}
		}
	}
}

func TestEachObjectOfAPreviewHasItsOwnCaption(t *testing.T) {
	diff := "--- Node a\n+++ Node a\n-one\n--- Node b\n+++ Node b\n-two\n"
	got := report.ProposedFixes(cause.Cause{Fixes: []cause.Fix{{Diff: diff}}}, false)[0].Diffs
	if len(got) != 2 || got[1].Caption != "Node b" || len(got[1].Lines) != 1 || got[1].Lines[0].Text != "-two" {
		t.Errorf("got %+v", got)
	}
}

package report_test

import (
	"io"
	"strings"
	"testing"

	"github.com/ccm-repro/ccm-repro/harness/internal/lab/report"
	"github.com/ccm-repro/ccm-repro/harness/internal/lab/run"
	"github.com/ccm-repro/ccm-repro/harness/internal/lab/scenario"
	triage "github.com/ccm-repro/ccm-repro/harness/internal/triage/report"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/report/reporttest"
)

func writeText(out io.Writer, results []run.Result) error {
	report.Result(triage.New(out), results[0])
	return nil
}

func writeAnnotations(out io.Writer, results []run.Result) error {
	report.AnnotateResults(out, results)
	return nil
}

func writeJSON(out io.Writer, results []run.Result) error { return triage.JSON(out, results) }

func TestEveryFormatSaysWhatWasReal(t *testing.T) {
	const standIn = "The controller was a stand-in"
	withStandIns := run.Result{Name: "a", Passed: true}
	withReal := run.Result{
		Name:       "a",
		Passed:     true,
		RealImages: []string{"built", "saved", "pulled", "own"},
		Origins: map[string]run.Origin{
			"built":  {Source: run.Module, From: "package"},
			"saved":  {Source: run.Archive, From: "file"},
			"pulled": {Source: run.Published, From: "pulled"},
			"own":    {Source: run.Given, From: "dev"},
		},
		UnknownCalls: []string{"DescribeVolumes"},
	}
	for format, write := range map[string]func(io.Writer, []run.Result) error{
		"text":     writeText,
		"Markdown": report.ResultsMarkdown,
		"HTML":     report.ResultsHTML,
		"JUnit":    report.JUnit,
	} {
		t.Run(format, func(t *testing.T) {
			page := reporttest.Render(t, write, []run.Result{withStandIns})
			if !strings.Contains(page, standIn) || strings.Contains(page, "did not know") {
				t.Errorf("a run of stand-ins gives:\n%s", page)
			}
			page = reporttest.Render(t, write, []run.Result{withReal})
			reporttest.WantInOrder(t, page, "built, built from package", "saved, from file", "pulled, as the engine holds it",
				"own, from dev", "the images above were real", "the simulated cloud did not know", "DescribeVolumes")
			if strings.Contains(page, standIn) {
				t.Errorf("a real controller is called a stand-in:\n%s", page)
			}
		})
	}
}

func TestAFailureAndAReplaySayWhatWasRealToo(t *testing.T) {
	const standIn = "The controller was a stand-in"
	ran := []run.Phase{{Name: "boot"}}
	for format, write := range map[string]func(io.Writer, []run.Result) error{
		"text":        writeText,
		"Markdown":    report.ResultsMarkdown,
		"HTML":        report.ResultsHTML,
		"JUnit":       report.JUnit,
		"annotations": writeAnnotations,
	} {
		t.Run(format, func(t *testing.T) {
			render := func(r run.Result) string { return reporttest.Render(t, write, []run.Result{r}) }
			reporttest.WantInOrder(t, render(run.Result{Phases: ran}), standIn)
			reporttest.WantInOrder(t, render(run.Result{Phases: ran, Replay: &run.Replay{}}), standIn)
			reporttest.WantInOrder(t, render(run.Result{Phases: ran, RealImages: []string{"mine"}}), "mine", "were real")
			for _, neverRan := range []run.Result{{Phases: ran, Aborted: true}, {Error: "it cannot be replayed"}} {
				if page := render(neverRan); strings.Contains(page, standIn) {
					t.Errorf("nothing ran, and it says:\n%s", page)
				}
			}
		})
	}
}

func TestEveryFormatListsWhatWasChanged(t *testing.T) {
	results := []run.Result{{
		Passed:    true,
		Manifests: &run.Manifests{Placeholders: []string{"one Secret"}, Adjusted: []string{"drops a flag"}},
		Replay:    &run.Replay{Faithful: []string{"same taints"}, Simulated: []string{"another node"}},
	}}
	for _, write := range []func(io.Writer, []run.Result) error{writeText, report.ResultsMarkdown, report.ResultsHTML, report.JUnit} {
		page := reporttest.Render(t, write, results)
		reporttest.WantInOrder(t, page, "Placeholders", "one Secret", "Changed to run on kind", "drops a flag")
		reporttest.WantInOrder(t, page, "As in the cluster", "same taints", "Simulated", "another node")
	}
}

func TestJSONHasRealImagesEvenIfThereAreNone(t *testing.T) {
	reporttest.WantInOrder(t, reporttest.Render(t, writeJSON, []run.Result{run.NewResult("a")}), `"realImages": []`)
}

func TestTheListMarksScenariosWithARealProgram(t *testing.T) {
	var out strings.Builder
	report.Scenarios(triage.New(&out), report.List([]*scenario.Scenario{
		{Name: "a", Images: []scenario.Image{{Name: "ccm", Program: "ccm"}}},
		{Name: "b", Images: []scenario.Image{{Name: "ccm", Published: true}}},
	}))
	reporttest.WantInOrder(t, out.String(), "a     none\n", "b     none (real program)\n")
}

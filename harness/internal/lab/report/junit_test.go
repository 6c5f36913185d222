package report_test

import (
	"encoding/xml"
	"testing"

	"github.com/jstemmer/go-junit-report/v2/junit"

	"github.com/ccm-repro/ccm-repro/harness/internal/lab/report"
	"github.com/ccm-repro/ccm-repro/harness/internal/lab/run"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/report/reporttest"
)

func parsedJUnit(t *testing.T, results []run.Result) junit.Testsuites {
	t.Helper()
	var suites junit.Testsuites
	if err := xml.Unmarshal([]byte(reporttest.Render(t, report.JUnit, results)), &suites); err != nil {
		t.Fatal(err)
	}
	return suites
}

func TestJUnitTellsFailuresFromErrors(t *testing.T) {
	suites := parsedJUnit(t, sampleResults())
	if suites.Tests != 3 || suites.Failures != 1 || suites.Errors != 1 {
		t.Fatalf("got %+v", suites)
	}
	cases := suites.Suites[0].Testcases
	if cases[0].Time != "21.250" || cases[1].Failure.Message != "it hung" || cases[2].Error.Message != "no engine" {
		t.Errorf("got %+v", cases)
	}
	reporttest.WantInOrder(t, cases[0].SystemOut.Data, "boot 20.0s\nfix 1.2s")
	reporttest.WantInOrder(t, cases[1].Failure.Data, "it hung\nfor long", "missing-toleration at ccm.yaml:7", "It does not tolerate")
	if empty := parsedJUnit(t, nil); len(empty.Suites) != 1 || empty.Tests != 0 {
		t.Errorf("an empty shard gives %+v", empty)
	}
}

func TestJUnitKeepsTextAsText(t *testing.T) {
	results := resultsFilledWith("a]]>\x00\x1b[31m\uffff]]\x01><b c=\"&\">\xff")
	testcase := parsedJUnit(t, results).Suites[0].Testcases[0]
	for _, text := range []string{testcase.Name, testcase.Failure.Message, testcase.Failure.Data, testcase.SystemOut.Data} {
		reporttest.WantInOrder(t, text, "a]]>]]><b c=\"&\">\ufffd")
	}
}

package report

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"io"
	"strings"

	"github.com/jstemmer/go-junit-report/v2/junit"

	"github.com/ccm-repro/ccm-repro/harness/internal/lab/run"
	"github.com/ccm-repro/ccm-repro/harness/internal/text/plain"
	triage "github.com/ccm-repro/ccm-repro/harness/internal/triage/report"
)

// JUnit writes a test case for each result.
func JUnit(out io.Writer, results []run.Result) error {
	suite := junit.Testsuite{Name: "repro"}
	var seconds float64
	for _, r := range results {
		suite.AddTestcase(junitCase(r))
		seconds += totalSeconds(r)
	}
	suite.Time = fmt.Sprintf("%.3f", seconds)
	suites := junit.Testsuites{Time: suite.Time}
	suites.AddSuite(suite)
	if _, err := io.WriteString(out, xml.Header); err != nil {
		return err
	}
	return suites.WriteXML(out)
}

func junitCase(r run.Result) junit.Testcase {
	testcase := junit.Testcase{Name: xmlText(r.Name), Classname: "repro", Time: fmt.Sprintf("%.3f", totalSeconds(r))}
	var output []string
	if r.OnlyCause() != nil {
		output = append(output, headline(r), describeErrors(r))
	}
	output = append(output, describePhases(r)...)
	if len(r.Causes) > 0 {
		output = append(output, "Causes: "+triage.JoinIDs(r.Causes))
	}
	output = append(output, describePrograms(r)...)
	for _, c := range listCaveats(r) {
		if len(c.Items) > 0 {
			output = append(output, redactor.Text(c.Heading+":\n  "+strings.Join(c.Items, "\n  ")))
		}
	}
	if r.Artifacts != "" {
		output = append(output, "Saved: "+r.Artifacts)
	}
	testcase.SystemOut = &junit.Output{Data: xmlText(strings.Join(output, "\n"))}

	firstLine, _, _ := strings.Cut(strings.TrimSpace(r.Error), "\n")
	problem := &junit.Result{
		Message: xmlText(cmp.Or(firstLine, outcome(r))),
		Type:    triage.JoinIDs(r.Causes),
		Data:    xmlText(failureText(r)),
	}
	switch {
	case r.Aborted:
		testcase.Error = problem
	case !r.Passed:
		testcase.Failure = problem
	}
	return testcase
}

// xmlText removes the characters that XML forbids. The encoder splits "]]>" by itself, but lets these into CDATA.
func xmlText(text string) string {
	return strings.NewReplacer("\ufffe", "", "\uffff", "").Replace(plain.Text(text))
}

package cli

import (
	"io"

	labreport "github.com/ccm-repro/ccm-repro/harness/internal/lab/report"
	"github.com/ccm-repro/ccm-repro/harness/internal/lab/run"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/report"
)

// formats is the table of output formats. The help of --output, its validation, its completion and the writing all come from here.
//
// To add a format, write its writers in triage/report, or in lab/report for runs, and add an entry with them.
// The commands whose kind of result has a writer then offer it, and TestEveryCommandWritesEveryFormatThatItOffers
// asks how to recognise it.
var formats = []format{
	{
		name:      textFormat,
		basic:     basicAsText,
		diagnosis: diagnosisAsText,
		check:     checkAsText,
		runs:      runsAsText,
	},
	{
		name:      "json",
		basic:     basicAsJSON,
		diagnosis: verdictAsJSON,
		check:     verdictAsJSON,
		runs:      runsAsJSON,
	},
	{
		name:  "sarif",
		check: report.SARIF,
	},
	{
		name:       "markdown",
		diagnosis:  report.VerdictMarkdown,
		check:      report.VerdictMarkdown,
		runs:       labreport.ResultsMarkdown,
		showsDiffs: true,
	},
	{
		name:       "html",
		diagnosis:  report.VerdictHTML,
		check:      report.VerdictHTML,
		runs:       labreport.ResultsHTML,
		showsDiffs: true,
	},
}

// textFormat is the default.
const textFormat = "text"

// A format is a value of --output. It has a writer for each kind of result that it can show, and nil for the others.
type format struct {
	name string

	// diagnosis writes the result of 'diagnose'.
	diagnosis writer[cause.Verdict]
	// check writes the result of 'check'.
	check writer[cause.Verdict]
	// runs writes the results of 'run' and 'replay'.
	runs writer[[]run.Result]
	// basic writes the result of every other command.
	basic writer[basicResult]

	// showsDiffs makes 'diagnose' work out the diff of each fix.
	showsDiffs bool
}

type writer[R any] func(io.Writer, R) error

// These are the kinds of result. Each picks its writer from a format.
var (
	diagnosisOutput output[cause.Verdict] = func(f format) writer[cause.Verdict] { return f.diagnosis }
	checkOutput     output[cause.Verdict] = func(f format) writer[cause.Verdict] { return f.check }
	runsOutput      output[[]run.Result]  = func(f format) writer[[]run.Result] { return f.runs }
	basicOutput     output[basicResult]   = func(f format) writer[basicResult] { return f.basic }
)

// basicResult is a value for a program, with a function that prints the same for a person.
type basicResult struct {
	value any
	text  func(*report.Printer)
}

func basicAsText(out io.Writer, result basicResult) error {
	result.text(report.New(out))
	return nil
}

func diagnosisAsText(out io.Writer, verdict cause.Verdict) error {
	report.New(out).Verdict(verdict)
	return nil
}

func checkAsText(out io.Writer, verdict cause.Verdict) error {
	report.New(out).Check(verdict)
	return nil
}

// runsAsText has nothing left to write, because the suite has printed each result as its run ended.
func runsAsText(io.Writer, []run.Result) error { return nil }

func basicAsJSON(out io.Writer, result basicResult) error { return report.JSON(out, result.value) }

func verdictAsJSON(out io.Writer, verdict cause.Verdict) error { return report.JSON(out, verdict) }

func runsAsJSON(out io.Writer, results []run.Result) error {
	return report.JSON(out, map[string]any{"results": results})
}

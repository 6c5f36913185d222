package report

import (
	"io"
	"strings"

	"github.com/ccm-repro/ccm-repro/harness/internal/lab/run"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
	triage "github.com/ccm-repro/ccm-repro/harness/internal/triage/report"
)

// AnnotateResults writes a GitHub workflow command for each run that did not pass, and a warning for a replay of only the cause.
func AnnotateResults(out io.Writer, results []run.Result) {
	for _, r := range results {
		if r.OnlyCause() != nil {
			triage.Annotate(out, "warning", r.Name+": "+onlyCauseNote, cause.Position{}, describeErrors(r))
		}
		if succeeded(r) {
			continue
		}
		var at cause.Position
		if len(r.Rounds) > 0 && !r.Aborted {
			at = r.Rounds[len(r.Rounds)-1].Cause.Position
		}
		text := failureText(r) + "\n\n" + strings.Join(describePrograms(r), "\n")
		triage.Annotate(out, "error", r.Name+" "+outcome(r), at, strings.TrimSpace(text))
	}
}

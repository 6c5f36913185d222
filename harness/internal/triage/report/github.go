package report

import (
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"

	"github.com/ccm-repro/ccm-repro/harness/internal/lab/run"
	"github.com/ccm-repro/ccm-repro/harness/internal/text/plain"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
)

// A carriage return needs no escape, as plain.Text has removed it.
var (
	commandData     = strings.NewReplacer("%", "%25", "\n", "%0A")
	commandProperty = strings.NewReplacer("%", "%25", "\n", "%0A", ":", "%3A", ",", "%2C")
)

// AnnotateVerdict writes a GitHub workflow command for each cause and note.
func AnnotateVerdict(out io.Writer, v cause.Verdict) {
	if unexplained(v) {
		annotate(out, "error", string(v.Status), cause.Position{}, undecidedText(v))
	}
	for _, c := range v.Causes {
		annotate(out, string(c.Severity), string(c.ID), c.Position, causeText(c))
	}
	for _, n := range v.Notes {
		annotate(out, "notice", string(n.ID), n.Position, about(n.Object, n.Summary))
	}
}

// AnnotateResults writes a GitHub workflow command for each run that did not pass.
func AnnotateResults(out io.Writer, results []run.Result) {
	for _, r := range results {
		if r.Passed && !r.Trouble {
			continue
		}
		var at cause.Position
		if len(r.Rounds) > 0 && !r.Trouble {
			at = r.Rounds[len(r.Rounds)-1].Cause.Position
		}
		annotate(out, "error", r.Name+" "+outcomeOf(r), at, failureText(r))
	}
}

func annotate(out io.Writer, level, title string, at cause.Position, message string) {
	var properties []string
	set := func(name, value string) {
		properties = append(properties, name+"="+commandProperty.Replace(plain.Text(value)))
	}
	switch at.File {
	case "":
	case stdinFile:
		message = at.String() + ": " + message
	default:
		file, _ := within(os.Getenv("GITHUB_WORKSPACE"), at.File)
		if set("file", file); at.Line > 0 {
			set("line", strconv.Itoa(at.Line))
		}
	}
	set("title", title)
	// A reader that has left needs no more.
	_, _ = fmt.Fprintf(out, "::%s %s::%s\n", level, strings.Join(properties, ","), commandData.Replace(plain.Text(message)))
}

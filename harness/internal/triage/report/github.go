package report

import (
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"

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
	if failsWithoutError(v) {
		Annotate(out, "error", string(v.Status), cause.Position{}, noVerdictText(v))
	}
	for _, c := range v.Causes {
		Annotate(out, string(c.Severity), string(c.ID), c.Position, CauseText(c))
	}
	for _, n := range v.Notes {
		Annotate(out, "notice", string(n.ID), n.Position, withObject(n.Object, n.Summary))
	}
}

// Annotate writes one GitHub workflow command. The level is "error", "warning" or "notice".
func Annotate(out io.Writer, level, title string, at cause.Position, message string) {
	var properties []string
	set := func(name, value string) {
		properties = append(properties, name+"="+commandProperty.Replace(plain.Text(value)))
	}
	switch at.File {
	case "":
	case stdinFile:
		message = at.String() + ": " + message
	default:
		file, _ := relativePath(os.Getenv("GITHUB_WORKSPACE"), at.File)
		set("file", file)
		if at.Line > 0 {
			set("line", strconv.Itoa(at.Line))
		}
	}
	set("title", title)
	message = commandData.Replace(plain.Text(message))
	// A write fails only if the reader has closed the pipe, and then there is nobody to tell.
	_, _ = fmt.Fprintf(out, "::%s %s::%s\n", level, strings.Join(properties, ","), message)
}

package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/report"
)

// format is the value of --output.
type format string

// Every command writes text and JSON.
const (
	html     = "html"
	markdown = "markdown"
	sarif    = "sarif"
)

const formatsKey = "formats"

// alsoWrites gives a command's annotations for further formats.
func alsoWrites(formats ...string) map[string]string {
	return map[string]string{formatsKey: strings.Join(formats, " ")}
}

func formatsOf(cmd *cobra.Command) []string {
	return append([]string{"text", "json"}, strings.Fields(cmd.Annotations[formatsKey])...)
}

func (f *format) String() string { return string(*f) }
func (f *format) Type() string   { return "format" }

func (f *format) Set(value string) error {
	*f = format(value)
	return nil
}

func (f *format) check(cmd *cobra.Command) error {
	known := formatsOf(cmd)
	if last := len(known) - 1; !slices.Contains(known, string(*f)) {
		return fmt.Errorf("'%s' has no output format %q: choose %s or %s", cmd.CommandPath(), string(*f), strings.Join(known[:last], ", "), known[last])
	}
	return nil
}

func (f *format) isText() bool { return *f == "text" }

func (f *format) showsDiffs() bool { return *f == html || *f == markdown }

// print writes a result to standard output, as JSON or through text.
func (f *format) print(cmd *cobra.Command, result any, text func(*report.Printer)) error {
	if f.isText() {
		text(report.New(cmd.OutOrStdout()))
		return nil
	}
	return report.JSON(cmd.OutOrStdout(), result)
}

// conclude prints a result that holds a verdict, and returns the verdict's exit status.
func (f *format) conclude(cmd *cobra.Command, result any, verdict cause.Verdict) error {
	var err error
	switch *f {
	case markdown:
		err = report.VerdictMarkdown(cmd.OutOrStdout(), verdict)
	case html:
		err = report.VerdictHTML(cmd.OutOrStdout(), verdict)
	case sarif:
		err = report.SARIF(cmd.OutOrStdout(), verdict)
	default:
		err = f.print(cmd, result, func(p *report.Printer) { p.Verdict(verdict) })
	}
	return cmp.Or(err, statusOf(verdict))
}

func statusOf(verdict cause.Verdict) error {
	switch verdict.Status {
	case cause.Healthy:
		return nil
	case cause.Broken:
		return failed
	default:
		return noVerdict
	}
}

// Package report writes verdicts and plans as text, JSON, Markdown, HTML, SARIF and GitHub annotations.
// lab/report reuses its printer and its templates.
package report

import (
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"
	"text/tabwriter"

	"github.com/fatih/color"
	"golang.org/x/term"

	"github.com/ccm-repro/ccm-repro/harness/internal/text/plain"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/redact"
)

const labelWidth = 10

// GitHub's runner takes any output of a step that matches this for a command.
var workflowCommand = regexp.MustCompile(`^(\s*:)(:)|(##)(\[)`)

// redactor knows no particular secret, so it finds credentials by their shape alone.
var redactor redact.Redactor

// Printer writes text for a person. It removes control codes from whatever it prints. It also removes what looks like
// a credential, which an error or a note may quote, unless the text is verbatim.
type Printer struct {
	out      io.Writer
	onGitHub bool
	coloured bool
}

// New returns a Printer that colours its output only on a terminal, and not under NO_COLOR.
func New(out io.Writer) *Printer {
	file, isFile := out.(*os.File)
	isTerminal := isFile && term.IsTerminal(int(file.Fd()))
	wantsColour := os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
	return &Printer{
		out:      out,
		onGitHub: os.Getenv("GITHUB_ACTIONS") == "true",
		coloured: isTerminal && wantsColour,
	}
}

func (p *Printer) style(attribute color.Attribute, format string) string {
	if !p.coloured {
		return format
	}
	style := color.New(attribute)
	style.EnableColor()
	return style.Sprint(format)
}

// Bold styles a part of the format that is given to Line. In an argument, Line would remove the style.
func (p *Printer) Bold(format string) string { return p.style(color.Bold, format) }

func (p *Printer) green(format string) string  { return p.style(color.FgGreen, format) }
func (p *Printer) red(format string) string    { return p.style(color.FgRed, format) }
func (p *Printer) yellow(format string) string { return p.style(color.FgYellow, format) }

// verbatim is text that we wrote ourselves, or that is already redacted. Redacting it again could only damage it.
type verbatim string

// Line prints one line. Its arguments are cleaned, and its format is not.
func (p *Printer) Line(format string, args ...any) {
	for i, arg := range args {
		switch arg := arg.(type) {
		case verbatim:
			args[i] = oneLine(string(arg))
		case string:
			args[i] = redactedLine(arg)
		case fmt.Stringer:
			args[i] = redactedLine(arg.String())
		}
	}
	line := strings.TrimRight(fmt.Sprintf(format, args...), " ")
	if p.onGitHub {
		line = workflowCommand.ReplaceAllString(line, "$1$3 $2$4")
	}
	_, _ = fmt.Fprintln(p.out, line) // This fails only if the reader has closed the pipe.
}

// Block prints text of several lines, each behind an indent.
func (p *Printer) Block(indent, text string) {
	text = strings.TrimRight(redactor.Text(text), "\n")
	for line := range strings.Lines(text) {
		p.Line(indent+"%s", strings.TrimSuffix(line, "\n"))
	}
}

// Labelled prints lines in a column, with a label before the first. It does not redact them.
func (p *Printer) Labelled(label string, lines ...string) {
	for _, line := range lines {
		p.Line("  %-*s%s", labelWidth, label, verbatim(line))
		label = ""
	}
}

// Table prints rows in aligned columns.
func (p *Printer) Table(rows [][]string) {
	var text strings.Builder
	columns := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		_, _ = fmt.Fprintln(columns, strings.Join(row, "\t")) // A write to a Builder never fails.
	}
	_ = columns.Flush()
	p.Block("", text.String())
}

// Mark returns a coloured tick or cross, for the format that is given to Line.
func (p *Printer) Mark(ok bool) string {
	if ok {
		return p.green("✓")
	}
	return p.red("✗")
}

func redactedLine(text string) string {
	text = plain.Text(text) // A control code inside a credential would hide it from the redactor.
	return oneLine(redactor.Text(text))
}

func oneLine(text string) string {
	return strings.NewReplacer("\n", " ", "\t", " ").Replace(plain.Text(text))
}

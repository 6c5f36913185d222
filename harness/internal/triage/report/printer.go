// Package report writes results for people and for programs.
package report

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"

	"github.com/fatih/color"
	"golang.org/x/term"

	"github.com/ccm-repro/ccm-repro/harness/internal/text/plain"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/redact"
)

const labelWidth = 10

// GitHub's runner obeys these in whatever a step prints.
var workflowCommand = regexp.MustCompile(`^(\s*:)(:)|(##)(\[)`)

var patterns redact.Redactor

// Printer writes text for a person. Whatever it is given stays text: control codes are removed,
// and so is what looks like a credential, which an error or a note may quote, unless the text is verbatim.
type Printer struct {
	out                     io.Writer
	onGitHub                bool
	good, bad, unsure, bold func(string) string
}

// New colours its output only on a terminal, and not under NO_COLOR.
func New(out io.Writer) *Printer {
	file, isFile := out.(*os.File)
	coloured := isFile && term.IsTerminal(int(file.Fd())) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
	paint := func(attribute color.Attribute) func(string) string {
		c := color.New(attribute)
		if c.DisableColor(); coloured {
			c.EnableColor()
		}
		return func(text string) string { return c.Sprint(text) }
	}
	return &Printer{out: out, onGitHub: os.Getenv("GITHUB_ACTIONS") == "true", good: paint(color.FgGreen), bad: paint(color.FgRed), unsure: paint(color.FgYellow), bold: paint(color.Bold)}
}

// verbatim is text that is ours, or was redacted where it was made. Redacting it here could only damage it.
type verbatim string

// Line prints one line. Its arguments are cleaned, and its format is not.
func (p *Printer) Line(format string, args ...any) {
	for i, arg := range args {
		switch arg := arg.(type) {
		case verbatim:
			args[i] = oneLine(string(arg))
		case string:
			args[i] = oneLine(patterns.Text(plain.Text(arg)))
		case fmt.Stringer:
			args[i] = oneLine(patterns.Text(plain.Text(arg.String())))
		}
	}
	line := strings.TrimRight(fmt.Sprintf(format, args...), " ")
	if p.onGitHub {
		line = workflowCommand.ReplaceAllString(line, "$1$3 $2$4")
	}
	_, _ = fmt.Fprintln(p.out, line) // A reader that has left needs no more.
}

// Block prints text of several lines, each behind an indent.
func (p *Printer) Block(indent, text string) {
	for line := range strings.Lines(strings.TrimRight(patterns.Text(text), "\n")) {
		p.Line(indent+"%s", strings.TrimSuffix(line, "\n"))
	}
}

// labelled prints verbatim lines in a column, with a label before the first.
func (p *Printer) labelled(label string, lines ...string) {
	for _, line := range lines {
		p.Line("  %-*s%s", labelWidth, label, verbatim(line))
		label = ""
	}
}

func (p *Printer) mark(ok bool) string {
	if ok {
		return p.good("✓")
	}
	return p.bad("✗")
}

func oneLine(text string) string {
	return strings.NewReplacer("\n", " ", "\t", " ").Replace(plain.Text(text))
}

// JSON writes a value for a program.
func JSON(out io.Writer, value any) error {
	encoder := json.NewEncoder(out)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

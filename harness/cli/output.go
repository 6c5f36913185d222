package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ccm-repro/ccm-repro/harness/internal/lists"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/report"
)

const (
	outputFlag = "output"
	// formatsAnnotation lists the formats that a command offers. A command without it offers those of basicOutput.
	formatsAnnotation = "formats"
)

// An output is a kind of result. It returns a format's writer for that kind, or nil if the format has none.
type output[R any] func(format) writer[R]

// formatNames lists the formats that can write this kind of result.
func (writerOf output[R]) formatNames() []string {
	var names []string
	for _, f := range formats {
		if writerOf(f) != nil {
			names = append(names, f.name)
		}
	}
	return names
}

// annotations makes a command offer the formats of this kind of result.
func (writerOf output[R]) annotations() map[string]string {
	return map[string]string{formatsAnnotation: strings.Join(writerOf.formatNames(), " ")}
}

// help is the phrase in a command's help that names its formats, apart from those that every command has.
func (writerOf output[R]) help() string {
	isBasic := func(name string) bool { return slices.Contains(basicOutput.formatNames(), name) }
	further := slices.DeleteFunc(writerOf.formatNames(), isBasic)
	return "-o also takes " + lists.Join(further, "and")
}

// write writes a result to standard output in the chosen format. It fails if that format has no writer for it.
func (writerOf output[R]) write(cmd *cobra.Command, result R) error {
	write := writerOf(chosenFormat(cmd))
	if write == nil {
		return noSuchFormat(cmd, writerOf.formatNames())
	}
	return write(cmd.OutOrStdout(), result)
}

// writeBasic writes the result of a command that has no kind of its own.
func writeBasic(cmd *cobra.Command, value any, text func(*report.Printer)) error {
	return basicOutput.write(cmd, basicResult{value: value, text: text})
}

// writeWithVerdict writes a basic result whose text is a verdict, and returns the verdict's exit status.
func writeWithVerdict(cmd *cobra.Command, value any, verdict cause.Verdict) error {
	err := writeBasic(cmd, value, func(p *report.Printer) { p.Verdict(verdict) })
	return cmp.Or(err, statusOf(verdict))
}

func addOutputFlag(root *cobra.Command) {
	usage := "output format: " + strings.Join(basicOutput.formatNames(), ", ") + ", or another that the command's help names"
	root.PersistentFlags().VarP(new(formatName(textFormat)), outputFlag, "o", usage)
	root.PersistentPreRunE = func(cmd *cobra.Command, _ []string) error {
		if cmd.HasSubCommands() { // It prints help, in any format.
			return nil
		}
		return checkFormat(cmd)
	}
}

// formatName is the value of --output. It accepts any text, because what is valid depends on the command.
type formatName string

func (f *formatName) String() string { return string(*f) }
func (f *formatName) Type() string   { return "format" }

func (f *formatName) Set(value string) error {
	*f = formatName(value)
	return nil
}

// chosenFormat returns the format that --output names. If the table has no such format, it has no writers.
func chosenFormat(cmd *cobra.Command) format {
	name := cmd.Flag(outputFlag).Value.String()
	for _, f := range formats {
		if f.name == name {
			return f
		}
	}
	return format{name: name}
}

// isText reports whether a command may print to standard output as it goes, which only the text format allows.
func isText(cmd *cobra.Command) bool { return chosenFormat(cmd).name == textFormat }

func offeredFormats(cmd *cobra.Command) []string {
	if names, ok := cmd.Annotations[formatsAnnotation]; ok {
		return strings.Fields(names)
	}
	return basicOutput.formatNames()
}

// checkFormat refuses a format before the command does any work.
func checkFormat(cmd *cobra.Command) error {
	offered := offeredFormats(cmd)
	if !slices.Contains(offered, chosenFormat(cmd).name) {
		return noSuchFormat(cmd, offered)
	}
	return nil
}

func noSuchFormat(cmd *cobra.Command, offered []string) error {
	return fmt.Errorf("'%s' has no output format %q: choose %s", cmd.CommandPath(), chosenFormat(cmd).name, lists.Join(offered, "or"))
}

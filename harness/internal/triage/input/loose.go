package input

import (
	"regexp"
	"slices"
	"strings"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/text/plain"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/input/journal"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/logs"
)

const keptLooseLines = 20_000

// eventOrTaint matches the start of a line of kubectl's, which no pasted log goes on with.
var eventOrTaint = regexp.MustCompile(`^(?:(?:Warning|Normal)\s+[A-Z]\w+\s|Taints:)`)

// endsLog recognises the lines that only Kubernetes writes.
func endsLog(line string) bool {
	text := line[plain.Indent(line):]
	mayMatch := text != "" && strings.ContainsRune("WNT", rune(text[0]))
	return (mayMatch && eventOrTaint.MatchString(text)) || strings.Contains(text, "nodes are available")
}

func isHintOfKubectl(line string) bool {
	line = strings.TrimSpace(line)
	return strings.HasPrefix(line, "See '") && strings.HasSuffix(line, " logs --help' for usage.")
}

// isFenceOrPrompt recognises Markdown around a command's output, and the prompt of a command other than kubectl.
func isFenceOrPrompt(line string) bool {
	text := line[plain.Indent(line):]
	for _, start := range [...]string{"```", "~~~", "$ ", "</details>"} {
		if strings.HasPrefix(text, start) {
			return true
		}
	}
	return false
}

// A pastedLog is the text below a 'kubectl logs' command.
type pastedLog struct {
	of object.Ref
	tail
}

func (c *collection) pastedLog(of object.Ref) *pastedLog {
	c.pasted = append(c.pasted, &pastedLog{of: of})
	return c.pasted[len(c.pasted)-1]
}

// readLoose takes a line that starts no block: a command, a table's row, a log line or prose.
func (d *document) readLoose(line string) error {
	if err := d.countText(line); err != nil {
		return err
	}
	line = plain.Text(line[:min(len(line), lineLength)])
	if strings.TrimSpace(line) == "" {
		return nil
	}
	if strings.HasPrefix(line, "`") {
		inlineCode := strings.Trim(line, "` ")
		if strings.Contains(inlineCode, " ") {
			line = inlineCode
		}
	}
	arguments, isKubectl := kubectlArguments(line)
	hasPrompt := strings.HasPrefix(strings.TrimSpace(line), "$ ")
	d.noteSecrets(line, isKubectl || hasPrompt)
	if isKubectl {
		d.readCommand(arguments)
		d.filtered = d.filtered || filteredListing.MatchString(line)
		return nil
	}
	if d.readOtherCommand(line) {
		return nil
	}
	d.readOutput(line)
	return nil
}

// readOutput takes a loose line that is no command.
func (d *document) readOutput(line string) {
	isFence := isFenceOrPrompt(line)
	if d.logOf != nil {
		closesOutput := isFence && len(d.logOf.lines) > 0 // A fence right below a command opens its output.
		switch {
		case isHintOfKubectl(line):
			// What looked like a log was kubectl's complaint of its own flags.
			d.logOf.lines = nil
			d.logOf = nil
		case closesOutput || endsLog(line) || logs.IntroducesOtherProgram(line):
			d.logOf = nil
		}
	}
	switch {
	case d.readRow(line):
		d.logOf = nil
	case d.described.Name != "" && d.collectDescribedEvent(d.described, strings.TrimSpace(line)):
	case isFence:
		if d.isInJournal {
			d.journalOf = journal.Unknown
		}
		d.isInJournal = false
		// Docker's answer may not name the image, so the command is all that shows whose it is.
		if pullCommand.MatchString(line) {
			d.readLogLine(line)
		}
	case d.readTaggedLine(line):
	default:
		d.readLogLine(line)
	}
}

// readLogLine takes a line of a log or of prose.
func (d *document) readLogLine(record string) {
	line, isWhole := d.records.Add(record)
	if !isWhole {
		return
	}
	entry := journal.Parse(line)
	if strings.HasPrefix(line, "{") || strings.HasPrefix(entry.Message, "{") {
		line = entry.Message
	}
	switch {
	case d.readJournalLine(entry):
		d.isInJournal = true
	case d.logOf != nil:
		d.logOf.add(line)
	default:
		d.addLoose(line)
	}
}

func (d *document) addLoose(line string) {
	const linesThatShowALog = 100
	if d.box != nil && !d.hasLooseLog && d.looseCount < linesThatShowALog {
		_, d.hasLooseLog = logs.LoggedPart(line)
	}
	d.looseCount++
	d.lines = append(d.lines, strings.Clone(line))
	if len(d.lines) == 2*keptLooseLines {
		d.lines = slices.Clone(d.lines[keptLooseLines:])
	}
}

func (c *collection) addCCMLines(lines ...string) {
	c.ccmLines = append(c.ccmLines, lines...)
	c.ccmLines = c.ccmLines[max(0, len(c.ccmLines)-keptLooseLines):]
}

// fileLooseLines decides what becomes of the loose lines of a file, should its folder or archive turn out to be a bundle.
func (d *document) fileLooseLines(name string) {
	switch {
	case d.looseCount == 0:
	case isNamedAfterCCM(name):
		start := max(0, len(d.lines)-d.looseCount)
		d.addCCMLines(d.lines[start:]...)
		d.lines = d.lines[:start]
	case d.hasLooseLog, strings.HasSuffix(name, ".log"):
		d.box.unattributed = append(d.box.unattributed, name)
	}
}

package input

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/text/plain"
)

const keptLooseLines = 20_000

// eventOrTaint matches the start of a line of kubectl's, which no pasted log goes on with.
var eventOrTaint = regexp.MustCompile(`^(?:(?:Warning|Normal)\s+[A-Z]\w+\s|Taints:)`)

// endsLog recognises the lines that only Kubernetes writes.
func endsLog(line string) bool {
	text := line[indentOf(line):]
	mayMatch := text != "" && strings.ContainsRune("WNT", rune(text[0]))
	return (mayMatch && eventOrTaint.MatchString(text)) || strings.Contains(text, "nodes are available")
}

// isFenceOrPrompt recognises Markdown around a command's output, and the prompt of a command other than kubectl.
func isFenceOrPrompt(line string) bool {
	text := line[indentOf(line):]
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
	isFence := isFenceOrPrompt(line)
	if d.logOf != nil {
		closesOutput := isFence && len(d.logOf.lines) > 0 // A fence right below a command opens its output.
		if closesOutput || endsLog(line) {
			d.logOf = nil
		}
	}
	switch {
	case d.readRow(line):
		d.logOf = nil
	case d.described.Name != "" && d.collectDescribedEvent(d.described, strings.TrimSpace(line)):
	case isFence:
	case d.logOf != nil:
		d.logOf.add(unwrapJSONLog(line))
	default:
		d.lines = append(d.lines, strings.Clone(unwrapJSONLog(line)))
		if len(d.lines) == 2*keptLooseLines {
			d.lines = slices.Clone(d.lines[keptLooseLines:])
		}
	}
	return nil
}

// unwrapJSONLog unwraps a line that Docker's log driver, or a program that quotes it, has put in JSON.
func unwrapJSONLog(line string) string {
	if !strings.HasPrefix(line, `{"log":`) {
		return line
	}
	var wrapped struct {
		Log string `json:"log"`
	}
	if err := json.Unmarshal([]byte(line), &wrapped); err != nil {
		return line
	}
	return plain.Text(strings.TrimSpace(wrapped.Log))
}

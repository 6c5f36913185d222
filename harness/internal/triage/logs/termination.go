package logs

import (
	"slices"
	"strings"

	"github.com/ccm-repro/ccm-repro/harness/internal/text/phrase"
)

// keptByKubelet is how many bytes of a log's end the kubelet copies to a container's status.
const keptByKubelet = 2048

// flagHelp is a line on which pflag or Go's flag package describes a flag.
var flagHelp = phrase.Lazy(`^ {2,}(?:-\w, )?--?[a-z][\w.-]*(?: \S+)?(?: {2,}\S|$)`)

// TerminationLines splits a container's termination message, which may begin in the middle of a line, or of a help text.
func TerminationLines(message string) []string {
	lines := strings.Split(strings.TrimRight(message, "\n"), "\n")
	if len(lines) == 1 {
		return lines
	}
	isHeading := func(line string) bool { return strings.HasPrefix(strings.TrimSpace(line), "Usage") }
	isInHelp := slices.ContainsFunc(lines, flagHelp().MatchString) && !slices.ContainsFunc(lines, isHeading)
	switch {
	case isInHelp:
		lines[0] = "Usage:" // Errors skips a help text that has its heading.
	case len(message) == keptByKubelet:
		return lines[1:] // Without its header, any line would count as an error.
	}
	return lines
}

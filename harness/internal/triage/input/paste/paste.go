// Package paste undoes what terminals, editors, Markdown, HTML and installers do to the output of a program.
package paste

import (
	"slices"
	"strings"

	"github.com/ccm-repro/ccm-repro/harness/internal/text/plain"
)

// maxLayers allows for a wrapped line in Ansible's output, in a CI's log, in an issue's JSON.
const maxLayers = 4

// fence separates the texts that were taken out of JSON or HTML, so that one does not run on into the next.
const fence = "```"

// Clean returns the lines as their programs printed them. isRow tells whether a line is a whole row of kubectl's.
func Clean(text string, isRow func(line string) bool) string {
	lines := splitLines(text)
	var joined []string
	for range maxLayers {
		before := lines
		lines = withoutFrames(lines)
		lines = outsideObjects(lines, openEnvelopes)
		lines = withoutHTML(lines)
		lines = withoutFrames(lines)
		if !slices.Equal(lines, joined) { // A joined line no longer shows where the terminal ended.
			lines = joinWrapped(lines, isRow)
			lines = outsideObjects(lines, splitRunOn)
			joined = lines
		}
		lines = withoutPrefixes(lines)
		if slices.Equal(lines, before) {
			lines = outsideObjects(lines, openCutEnvelopes)
		}
		if slices.Equal(lines, before) {
			break
		}
	}
	// These come last, since a straight quote would end a string of JSON.
	return curlyQuotes.Replace(strings.Join(lines, "\n"))
}

var (
	oddSpaces   = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\u00a0", " ")
	curlyQuotes = strings.NewReplacer("“", `"`, "”", `"`)
)

// splitLines also removes control codes, and the spaces with which a terminal pads its lines.
func splitLines(text string) []string {
	lines := strings.Split(oddSpaces.Replace(text), "\n")
	for i, line := range lines {
		lines[i] = strings.TrimRight(plain.Text(line), " \t")
	}
	return lines
}

// Package plain makes foreign text safe to show, and measures its indentation.
package plain

import (
	"regexp"
	"strings"
	"unicode"
)

// Escape sequences for colours and cursors, for titles and links, and of two characters.
var escapes = regexp.MustCompile(`\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b\n]*(?:\x07|\x1b\\)?|\x1b[ -/]*[0-~]`)

// Text removes terminal control codes, and invisible characters such as the marks that reorder text. Tabs and newlines stay.
func Text(text string) string {
	if isPrintableASCII(text) {
		return text
	}
	if strings.Contains(text, "\x1b") {
		text = escapes.ReplaceAllString(text, "")
	}
	return strings.Map(dropInvisible, text)
}

// Indent counts the spaces and tabs at the start of a line.
func Indent(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }

// isPrintableASCII is a fast path, since Text runs on every line of a large log.
func isPrintableASCII(text string) bool {
	for i := range len(text) {
		if text[i] < ' ' || text[i] > '~' {
			return false
		}
	}
	return true
}

func dropInvisible(r rune) rune {
	isControl := unicode.IsControl(r) && r != '\n' && r != '\t'
	isFormat := r > unicode.MaxASCII && unicode.Is(unicode.Cf, r)
	if isControl || isFormat {
		return -1
	}
	return r
}

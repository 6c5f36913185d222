// Package plain makes foreign text safe to show.
package plain

import (
	"regexp"
	"strings"
	"unicode"
)

// Escape sequences for colours and cursors, for titles and links, and of two characters.
var escapes = regexp.MustCompile(`\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b\n]*(?:\x07|\x1b\\)?|\x1b[ -/]*[0-~]`)

// Text removes terminal control codes, and the marks that reorder text. Tabs and newlines stay.
func Text(text string) string {
	if strings.Contains(text, "\x1b") {
		text = escapes.ReplaceAllString(text, "")
	}
	return strings.Map(func(r rune) rune {
		if r != '\n' && r != '\t' && (unicode.IsControl(r) || r == '\ufeff' || (r > unicode.MaxASCII && unicode.Is(unicode.Bidi_Control, r))) {
			return -1
		}
		return r
	}, text)
}

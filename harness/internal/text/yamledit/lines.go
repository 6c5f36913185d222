package yamledit

import (
	"cmp"
	"regexp"
	"strings"
)

const blanks = " \t\r\n"

var newline = regexp.MustCompile(`\r\n|\r|\n`)

func isBlank(b byte) bool { return strings.IndexByte(blanks, b) >= 0 }

func skipSpace(text string, offset int) int {
	return len(text) - len(strings.TrimLeft(text[offset:], blanks))
}

// skipBlank skips white space and comments.
func skipBlank(text string, offset int) int {
	offset = skipSpace(text, offset)
	for strings.HasPrefix(text[offset:], "#") {
		offset = skipSpace(text, lineEnd(text, offset))
	}
	return offset
}

// skipPast returns the offset after a mark if that comes next, and otherwise the offset that it was given.
func skipPast(text string, offset int, mark string) int {
	next := skipBlank(text, offset)
	if strings.HasPrefix(text[next:], mark) {
		return next + len(mark)
	}
	return offset
}

func lineStart(text string, offset int) int { return strings.LastIndexAny(text[:offset], "\r\n") + 1 }

// lineEnd is the offset of the line's break, or of the text's end.
func lineEnd(text string, offset int) int {
	length := strings.IndexAny(text[offset:], "\r\n")
	if length < 0 {
		return len(text)
	}
	return offset + length
}

func nextLine(text string, offset int) int {
	end := lineEnd(text, offset)
	return end + len(newline.FindString(text[end:]))
}

func (e *editor) column(offset int) int { return offset - lineStart(e.text, offset) }

// margin is the white space with which a line starts.
func (e *editor) margin(offset int) string {
	line := e.text[lineStart(e.text, offset):lineEnd(e.text, offset)]
	return strings.TrimSuffix(line, strings.TrimLeft(line, " \t"))
}

func (e *editor) startsLine(offset int) bool { return e.column(offset) == len(e.margin(offset)) }

// endsLine reports whether at most a comment follows on the line.
func (e *editor) endsLine(offset int) bool {
	return skipBlank(e.text, offset) >= lineEnd(e.text, offset)
}

func (e *editor) isOneLine(n *node) bool { return n.end <= lineEnd(e.text, n.start) }

// below puts each line after a break of the kind that is used at the offset, and behind a margin.
func (e *editor) below(offset int, margin string, lines []string) string {
	lineBreak := cmp.Or(newline.FindString(e.text[offset:]), newline.FindString(e.text), "\n")
	var text strings.Builder
	for _, line := range indented(margin, lines) {
		text.WriteString(lineBreak + line)
	}
	return text.String()
}

// removeLines takes the break before the lines with them, so that a text which ends without one still does.
func (e *editor) removeLines(start, end int) splice {
	start = lineStart(e.text, start)
	if lineEnd(e.text, end) < len(e.text) {
		return splice{start: start, end: nextLine(e.text, end)}
	}
	before := strings.TrimSuffix(strings.TrimSuffix(e.text[:start], "\n"), "\r")
	return splice{start: len(before), end: len(e.text)}
}

func indented(margin string, lines []string) []string {
	all := make([]string, len(lines))
	for i, line := range lines {
		if line != "" {
			all[i] = margin + line
		}
	}
	return all
}

func spaces(count int) string { return strings.Repeat(" ", max(count, 0)) }

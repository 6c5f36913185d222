package paste

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/ccm-repro/ccm-repro/harness/internal/text/plain"
)

// narrowest is the least width at which a terminal is taken to wrap.
const narrowest = 30

var usualWidths = []int{72, 76, 80, 100, 120, 132, 160, 200}

// A block is a run of lines without an empty one or a fence. It was copied in one go, so it has one width.
type block struct {
	lines []string
	isRow func(string) bool
	words *vocabulary

	// margin is the indentation that all its lines have.
	margin int
	// width is that of its widest line. If it was wrapped, that is the terminal's or a little less.
	width int
	// isHard means that lines were wrapped at exactly that width, even inside a word.
	isHard bool
	// isSurelyHard means that this is beyond doubt.
	isSurelyHard bool
	// isWrapped means that several lines look wrapped, which is unlikely to be chance.
	isWrapped bool
}

func newBlock(lines []string, isRow func(string) bool, words *vocabulary) *block {
	b := &block{lines: lines, isRow: isRow, words: words, margin: plain.Indent(lines[0])}
	for _, line := range lines {
		b.margin = min(b.margin, plain.Indent(line))
		if widthOf(line) > b.width && !isSentence(line) {
			b.width = widthOf(line)
		}
	}
	b.measure()
	return b
}

// isSentence is true for a person's line, which a browser wraps only for display and which may so be of any length.
func isSentence(line string) bool {
	return isProse(line) && !machineWords().MatchString(line) && !hasOnlyCommonWords(line) && !startsLine(line)
}

func widthOf(line string) int { return utf8.RuneCountInString(line) }

// measure tells from the lines that may be wrapped how they were wrapped.
func (b *block) measure() {
	// A log repeats its errors, so only different endings show that the width is no chance.
	exact := map[string]bool{}
	short, breaks := 0, 0
	splitsWord := false
	for i := 1; i < len(b.lines); i++ {
		line, next := b.lines[i-1], b.lines[i]
		if !b.isFull(line, next) || startsLine(next) || startAlike(line, next) || b.isRow(next) {
			continue
		}
		splits := b.words.splitsWord(line, b.unindent(next))
		if !splits && isSentence(next) {
			continue
		}
		breaks++
		switch {
		case b.reachesEdge(line):
			exact[lastWord(line)] = true
			splitsWord = splitsWord || splits
		case widthOf(line) < b.width-1: // A line that is wrapped after a space loses that space.
			short++
		}
	}
	const exactPerShort, exactByChance = 2, 2
	isExact := len(exact) > 1 || slices.Contains(usualWidths, b.width-b.margin)
	isMostlyExact := len(exact) > short*exactPerShort
	b.isSurelyHard = splitsWord || (len(exact) > exactByChance && isMostlyExact)
	b.isHard = b.isSurelyHard || (isExact && isMostlyExact)
	b.isWrapped = breaks > 1
}

func (b *block) unindent(line string) string { return line[b.margin:] }

func (b *block) reachesEdge(line string) bool {
	return b.width >= narrowest && widthOf(line) == b.width
}

// isFull reports whether the first word of the next line had no room on a line.
func (b *block) isFull(line, next string) bool {
	width := widthOf(line)
	return b.width >= narrowest && width <= b.width && width+len(" ")+widthOf(firstWord(next)) > b.width
}

// hasSpaceBetween reports whether there was a space where a line was wrapped.
func (b *block) hasSpaceBetween(line, next string) bool {
	next = b.unindent(next)
	switch {
	case plain.Indent(next) > 0:
		return true
	case b.words.splitsWord(line, next), closingStart().MatchString(next):
		return false
	case strings.HasSuffix(line, "-") && !strings.HasSuffix(line, " -") && !strings.HasSuffix(line, "---"):
		return false // Browsers and editors also wrap after a hyphen.
	case !b.reachesEdge(line):
		return true
	case formsCommonWord(line, next), gluesOn().MatchString(line):
		return false
	case b.isSurelyHard:
		// A page that shows the text drops the space with which a piece begins.
		return endsWithWord(line) && startsWithWord(next) && startsLower(next)
	}
	// In doubt the pieces are one word, so that a long credential is whole when it is redacted.
	switch {
	case clauseEnd().MatchString(line):
		return !strings.HasPrefix(next, "//")
	case endsWithWord(line):
		return !strings.ContainsAny(next[:1], "./-_(") || absolutePath().MatchString(next)
	}
	return startsWithWord(next)
}

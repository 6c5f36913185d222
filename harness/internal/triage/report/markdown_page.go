package report

import (
	"strings"

	"github.com/ccm-repro/ccm-repro/harness/internal/text/phrase"
	"github.com/ccm-repro/ccm-repro/harness/internal/text/plain"
)

// Markdown builds a page block by block. Text from a cluster or a file must go through Prose, Code or Fenced, which escape it.
type Markdown struct {
	strings.Builder
	blockEnds []int
}

// Paragraph adds a block that is already escaped, unless it is empty.
func (m *Markdown) Paragraph(text string) {
	if text != "" {
		m.WriteString(text + "\n\n")
		m.blockEnds = append(m.blockEnds, m.Len())
	}
}

// firstBlocks returns as many whole blocks as fit in a size. A cut inside a block could turn its text into markup.
func (m *Markdown) firstBlocks(maxBytes int) (text string, isWhole bool) {
	size := 0
	for _, end := range m.blockEnds {
		if end <= maxBytes {
			size = end
		}
	}
	return m.String()[:size], size == m.Len()
}

// List adds a title and items that are already escaped, unless there are no items.
func (m *Markdown) List(title string, items []string) {
	if len(items) > 0 {
		m.Paragraph("**" + title + "**")
		m.Paragraph("- " + strings.Join(items, "\n- "))
	}
}

// Fenced adds a code block, unless the text is empty.
func (m *Markdown) Fenced(language, text string) {
	text = strings.TrimRight(shortenBackticks(plain.Text(text)), "\n")
	if text == "" {
		return
	}
	fence := backticksAround(text, 3)
	m.Paragraph(fence + language + "\n" + text + "\n" + fence)
}

var (
	// plainWord matches a word of letters or a small number, with the punctuation around it.
	plainWord = phrase.Lazy(`^\(?(\pL+(['-]\pL+)*|\d{1,6})\)?[.,;:]?$`)
	// linkedWord matches the plain words that GitHub may turn into links: a commit's hash, and the start of an address.
	linkedWord = phrase.Lazy(`(?i)\b[a-f]{7,}\b|\bwww\.`)
)

// Prose puts every word that could mean something to GitHub into a code span. Backslashes would
// not do, because GitHub looks for mentions and references after it has removed them.
func Prose(text string) string {
	var parts, unsafeWords []string
	flush := func() {
		if len(unsafeWords) > 0 {
			parts = append(parts, codeBeforePunctuation(strings.Join(unsafeWords, " ")))
			unsafeWords = nil
		}
	}
	for i, word := range strings.Fields(plain.Text(text)) {
		startsList := i == 0 && looksLikeListNumber(word)
		if startsList || !plainWord().MatchString(word) || linkedWord().MatchString(word) {
			unsafeWords = append(unsafeWords, word)
			continue
		}
		flush()
		parts = append(parts, word)
	}
	flush()
	return strings.Join(parts, " ")
}

func looksLikeListNumber(word string) bool {
	return strings.ContainsAny(word[:1], "0123456789") && strings.ContainsAny(word, ".)")
}

// codeBeforePunctuation makes a code span, and leaves the punctuation that ends the last word outside it.
func codeBeforePunctuation(text string) string {
	last := len(text) - 1
	if last > 0 && strings.ContainsAny(text[last:], ".,;:") && text[last-1] != ' ' {
		return Code(text[:last]) + text[last:]
	}
	return Code(text)
}

// Code returns text as a code span on one line, or nothing if it is empty.
func Code(text string) string {
	text = strings.TrimSpace(shortenBackticks(oneLine(text)))
	if text == "" {
		return ""
	}
	ticks := backticksAround(text, 1)
	if len(ticks) > 1 {
		text = " " + text + " "
	}
	return ticks + text + ticks
}

var tooManyBackticks = phrase.Lazy("(`{32})`+")

// shortenBackticks cuts a run that nothing could enclose. GitHub's parser knows no code span of more than 80 backticks,
// and lets 255 of them close any fence.
func shortenBackticks(text string) string {
	return tooManyBackticks().ReplaceAllString(text, "${1}…")
}

// backticksAround returns more backticks than text has in a row, and no fewer than least.
func backticksAround(text string, least int) string {
	inARow := 0
	for _, r := range text {
		if r == '`' {
			inARow++
		} else {
			inARow = 0
		}
		least = max(least, inARow+1)
	}
	return strings.Repeat("`", least)
}

// TableRow joins cells that are already escaped. A bar ends a cell even in a code span, and parsers differ
// on how to escape one after a backslash, so it is replaced with a broken bar.
func TableRow(cells ...string) string {
	for i, cell := range cells {
		cells[i] = strings.ReplaceAll(cell, "|", "¦")
	}
	return "| " + strings.Join(cells, " | ") + " |"
}

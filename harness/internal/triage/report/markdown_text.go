package report

import (
	"regexp"
	"strings"
	"sync"

	"github.com/ccm-repro/ccm-repro/harness/internal/text/plain"
)

// markdown is a page of blocks. Foreign text gets into it only through prose, code and fenced.
type markdown struct{ strings.Builder }

func (m *markdown) paragraph(text string) {
	if text != "" {
		m.WriteString(text + "\n\n")
	}
}

func (m *markdown) list(title string, items []string) {
	if len(items) > 0 {
		m.paragraph("**" + title + "**")
		m.paragraph("- " + strings.Join(items, "\n- "))
	}
}

func (m *markdown) fenced(language, text string) {
	if text = strings.TrimRight(plain.Text(text), "\n"); text != "" {
		fence := backticksAround(text, 3)
		m.paragraph(fence + language + "\n" + text + "\n" + fence)
	}
}

// A word of letters or a small number, unless it could be a commit's hash.
var (
	harmlessWord = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\(?(\pL+(['-]\pL+)*|\d{1,6})\)?[.,;:]?$`) })
	markedWord   = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)\b[a-f]{7,}\b|\bwww\.`) })
)

// prose puts every word that could mean something to GitHub into a code span. Backslashes would
// not do, since mentions and references are found after those are gone.
func prose(text string) string {
	var parts, pending []string
	flush := func() {
		if len(pending) == 0 {
			return
		}
		span, stop := strings.Join(pending, " "), ""
		if last := len(span) - 1; last > 0 && strings.ContainsAny(span[last:], ".,;:") && span[last-1] != ' ' {
			span, stop = span[:last], span[last:]
		}
		parts, pending = append(parts, code(span)+stop), nil
	}
	for i, word := range strings.Fields(plain.Text(text)) {
		startsList := i == 0 && strings.ContainsAny(word[:1], "0123456789") && strings.ContainsAny(word, ".)")
		if startsList || !harmlessWord().MatchString(word) || markedWord().MatchString(word) {
			pending = append(pending, word)
			continue
		}
		flush()
		parts = append(parts, word)
	}
	flush()
	return strings.Join(parts, " ")
}

func code(text string) string {
	if text = strings.TrimSpace(oneLine(text)); text == "" {
		return ""
	}
	ticks := backticksAround(text, 1)
	if len(ticks) > 1 {
		text = " " + text + " "
	}
	return ticks + text + ticks
}

// backticksAround returns more backticks than text has in a row.
func backticksAround(text string, least int) string {
	inARow := 0
	for _, r := range text {
		if inARow++; r != '`' {
			inARow = 0
		}
		least = max(least, inARow+1)
	}
	return strings.Repeat("`", least)
}

// row replaces bars, which end a cell even in a code span. Parsers differ on an escaped one after a backslash.
func row(cells ...string) string {
	for i, cell := range cells {
		cells[i] = strings.ReplaceAll(cell, "|", "¦")
	}
	return "| " + strings.Join(cells, " | ") + " |"
}

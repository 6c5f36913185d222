package paste

import (
	"slices"
	"strings"
	"unicode"

	"github.com/ccm-repro/ccm-repro/harness/internal/text/plain"
)

// joinWrapped puts the pieces of each line that a terminal, a pager or an editor has wrapped back on one line.
func joinWrapped(lines []string, isRow func(string) bool) []string {
	joined := make([]string, 0, len(lines))
	words := &vocabulary{lines: lines}
	for len(lines) > 0 {
		size := 0
		for size < len(lines) && lines[size] != "" && !isFence(lines[size]) {
			size++
		}
		if size == 0 {
			joined = append(joined, lines[0])
			lines = lines[1:]
			continue
		}
		joined = append(joined, newBlock(lines[:size], isRow, words).join()...)
		lines = lines[size:]
	}
	return joined
}

// A whole is a line that is being put together.
type whole struct {
	text           strings.Builder
	first, last    string
	pieces, quotes int
}

func (w *whole) isInQuote() bool { return w.quotes%2 != 0 }

func (b *block) join() []string {
	var joined []string
	// key matches the keys at the margin of the object that the line is in. It is nil outside of one.
	var key func(string) bool
	for lines := b.lines; len(lines) > 0; {
		first := lines[0]
		if start := objectStart().FindStringSubmatch(first); start != nil {
			key = yamlKey().MatchString
			if start[1] != "" {
				key = describedKey().MatchString
			}
		}
		line, used := b.joinFirst(lines, key)
		joined = append(joined, line)
		lines = lines[used:]
	}
	return joined
}

// joinFirst returns the whole of the first line, and how many lines that was. Only a program's output is ever continued.
func (b *block) joinFirst(lines []string, key func(string) bool) (line string, used int) {
	first := lines[0]
	// A value may quote a log or JSON, and still ends where its indentation does.
	isValue := key != nil && plain.Indent(first) > b.margin && !eventStart().MatchString(first)
	switch {
	case isValue:
		return b.joinWhile(lines, b.continuesField(key))
	case isResultLine(first), strings.HasPrefix(b.unindent(first), `{"`) && !logStart().MatchString(first):
		return b.joinJSON(lines)
	case eventStart().MatchString(first):
		line, used = b.joinWhile(lines, b.continuesEvent)
		return b.mendCut(line), used
	case logStart().MatchString(first), errorStart().MatchString(first) && !personal().MatchString(first):
		line, used = b.joinWhile(lines, b.continuesMessage)
		return b.mendCut(line), used
	case commandStart().MatchString(first):
		return b.joinWhile(lines, b.continuesCommand)
	case key != nil:
		return b.joinWhile(lines, b.continuesField(key))
	case describedField().MatchString(first):
		return b.joinWhile(lines, b.continuesField(describedKey().MatchString))
	}
	if line, used = b.joinRow(lines); used > 0 {
		return line, used
	}
	return b.joinWhile(lines, b.continuesUnknown)
}

func (b *block) joinWhile(lines []string, continues func(w *whole, next string) bool) (line string, used int) {
	w := &whole{first: lines[0], last: lines[0], pieces: 1, quotes: countQuotes(lines[0])}
	w.text.WriteString(lines[0])
	for _, next := range lines[1:] {
		if !continues(w, next) {
			break
		}
		if b.hasSpaceBetween(w.last, next) {
			w.text.WriteByte(' ')
		}
		w.text.WriteString(next[plain.Indent(next):])
		w.quotes += countQuotes(next)
		if strings.HasSuffix(w.last, `\`) && strings.HasPrefix(b.unindent(next), `"`) {
			w.quotes--
		}
		w.last = next
		w.pieces++
	}
	return w.text.String(), w.pieces
}

// joinJSON takes any piece until the value ends, since the strings of an envelope hold the starts of other lines.
func (b *block) joinJSON(lines []string) (line string, used int) {
	line, used = b.joinWhile(lines, func(w *whole, next string) bool {
		isClosed := strings.HasSuffix(w.last, "}") && !w.isInQuote() && !closingStart().MatchString(b.unindent(next))
		isOnOneLine := strings.Contains(w.first, `{"`)
		goesOn := b.isFull(w.last, next) || (w.isInQuote() && !startsLine(next))
		return !isClosed && isOnOneLine && goesOn && !b.isCut(w.last)
	})
	// Only a terminal starts a piece with a space.
	isHard := b.isSurelyHard || slices.ContainsFunc(lines[1:used], func(piece string) bool { return plain.Indent(piece) > b.margin })
	if !isHard || used == 1 {
		return line, used
	}
	// A table in one of its strings needs every space back.
	var padded strings.Builder
	for _, piece := range lines[:used] {
		padded.WriteString(b.unindent(piece))
		padded.WriteString(strings.Repeat(" ", max(0, min(b.width-widthOf(piece), widestPadding))))
	}
	return strings.TrimRight(padded.String(), " "), used
}

// widestPadding is more than there is between two columns.
const widestPadding = 100

// continuesEvent knows that a row of events is not whole until its message has begun.
func (b *block) continuesEvent(w *whole, next string) bool {
	const mostPiecesOfColumns = 6
	lacksMessage := w.pieces < mostPiecesOfColumns && !b.isRow(w.text.String())
	if lacksMessage {
		return !startsLine(next) && !personal().MatchString(next) && !b.isCut(w.last)
	}
	return b.continuesMessage(w, next)
}

// continuesMessage asks for more signs the less is known of the width, since anything may follow the longest line of a log.
func (b *block) continuesMessage(w *whole, next string) bool {
	text := b.unindent(next)
	switch {
	case b.isWrapped && b.isFull(w.last, next) && runsOn(w.first, text):
		return true
	case startsLine(next), startAlike(w.first, next), b.isCut(w.last), b.isRow(next):
		return false
	case widthOf(w.last) < narrowest && !b.isFull(w.last, next):
		return false
	case b.words.splitsWord(w.last, text), closingStart().MatchString(text):
		return true // These hold even where a person has changed the width, by replacing a name.
	case personal().MatchString(next):
		return false
	case w.isInQuote() && countQuotes(next)%2 == 1 && !errorStart().MatchString(next), closesBracket(w.last, next):
		return true
	}
	return b.isFull(w.last, next) && b.readsOn(w, next)
}

// readsOn reports whether the next line reads as the rest of a message that has filled its line.
func (b *block) readsOn(w *whole, next string) bool {
	isOpen := openEnd().MatchString(w.last)
	isAtHardEdge := b.isHard && b.reachesEdge(w.last)
	isEnded := errorEnd().MatchString(w.last) && !w.isInQuote()
	switch {
	case isOpen, isAtHardEdge && b.isWrapped:
		return true
	case errorStart().MatchString(next):
		return !isEnded && (b.isWrapped || (startsLower(next) && endsWithWord(w.last)))
	case isSentence(next):
		return b.isWrapped && !isEnded && (startsLower(next) || w.isInQuote() || errorEnd().MatchString(next))
	case setting().MatchString(next) && !errorEnd().MatchString(next):
		return b.isWrapped && !isEnded
	case b.isWrapped:
		return true
	case isEnded, closedEnd().MatchString(w.last) && !w.isInQuote() && !isAtHardEdge:
		return connective().MatchString(next) || (!isEnded && !strings.Contains(strings.TrimSpace(next), `"`))
	}
	return true
}

// continuesUnknown is for a line of no known format, which only a terminal's edge in the middle of a word shows to be wrapped.
func (b *block) continuesUnknown(w *whole, next string) bool {
	isAtEdge := b.isSurelyHard && (b.reachesEdge(w.last) || (w.pieces > 1 && b.isFull(w.last, next)))
	hasColumns := strings.Contains(strings.TrimSpace(w.first), "  ")
	return isAtEdge && !hasColumns && !isSentence(w.first) && b.continuesMessage(w, next)
}

// continuesCommand needs other lines to show the width, since a command's output follows it directly.
func (b *block) continuesCommand(w *whole, next string) bool {
	isOutput := startsLine(next) || errorStart().MatchString(next) || b.isRow(next) || strings.Contains(b.unindent(next), "  ")
	return b.isWrapped && b.isFull(w.last, next) && !isOutput && !isSentence(next) && !objectStart().MatchString(next)
}

// continuesField is for 'kubectl describe' and YAML, where nothing but a key stands at the margin.
func (b *block) continuesField(isKey func(string) bool) func(*whole, string) bool {
	return func(w *whole, next string) bool {
		text := b.unindent(next)
		isAtMargin := plain.Indent(text) <= len(" ")
		isLoneValue := strings.HasSuffix(w.last, ":") && !strings.Contains(text, " ") && !strings.HasSuffix(text, ":")
		if !isAtMargin || (!b.isFull(w.last, next) && !isLoneValue) || b.isCut(w.last) {
			return false
		}
		isOwnLine := isKey(text) || strings.HasPrefix(text, "- ") || startsLine(next) || b.isRow(next) || personal().MatchString(next)
		return !isOwnLine && (b.isWrapped || !isSentence(next))
	}
}

// joinRow joins the pieces that together are a row of a table. It uses none if there is no such row.
func (b *block) joinRow(lines []string) (line string, used int) {
	line, used = b.findRow(lines)
	if used == 0 {
		return "", 0
	}
	// The columns of -o wide come after those that make it a row.
	const mostPieces = 12
	for used < min(len(lines), mostPieces) && b.isHard && b.reachesEdge(lines[used-1]) {
		next := lines[used]
		_, piecesOfNextRow := b.findRow(lines[used:])
		if piecesOfNextRow > 0 || startsLine(next) || isSentence(next) {
			break
		}
		line += b.unindent(next)
		used++
	}
	return line, used
}

// findRow returns the row that the fewest pieces make, and their number. That is 0 if they make none.
func (b *block) findRow(lines []string) (row string, used int) {
	const mostPieces = 6
	first := strings.TrimSpace(lines[0])
	if b.isRow(lines[0]) {
		return lines[0], 1
	}
	mayStartRow := strings.Contains(first, "  ") || (len(lines) > 1 && b.isFull(lines[0], lines[1]) && !b.isRow(lines[1]))
	if !mayStartRow || b.width < narrowest || unicode.IsUpper(rune(first[0])) {
		return "", 0
	}
	for _, splitsWords := range []bool{true, false} {
		row = lines[0]
		for i := 1; i < min(len(lines), mostPieces) && !startAlike(first, lines[i]); i++ {
			isInWord := (splitsWords && b.reachesEdge(lines[i-1])) || strings.HasSuffix(row, "-")
			if !isInWord {
				row += " "
			}
			row += b.unindent(lines[i])
			if b.isRow(row) {
				return row, i + 1
			}
		}
	}
	return "", 0
}

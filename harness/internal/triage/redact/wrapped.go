package redact

import (
	"strings"

	"github.com/ccm-repro/ccm-repro/harness/internal/triage/logs"
)

// A line is a part of a text, and its place there.
type line struct {
	start int
	text  string
}

func (l line) end() int { return l.start + len(l.text) }

// findWrapped reads lines that a terminal may have wrapped as one, and returns the pieces of what it finds there.
func (r *Redactor) findWrapped(text string) []span {
	if !strings.Contains(text, "\n") {
		return nil
	}
	var found []span
	var pieces []line
	start := 0
	for whole := range strings.Lines(text) {
		next := line{start, strings.TrimRight(whole, "\r\n")}
		start += len(whole)
		if len(pieces) > 0 && !continues(pieces[len(pieces)-1].text, next.text) {
			found = append(found, r.findInPieces(pieces)...)
			pieces = pieces[:0]
		}
		pieces = append(pieces, next)
	}
	return append(found, r.findInPieces(pieces)...)
}

// continues reports whether next may be the rest of a wrapped line. It is false beside a Marker,
// or else each pass would remove one more word.
func continues(line, next string) bool {
	return !strings.HasSuffix(line, Marker) && !strings.HasPrefix(next, Marker) && logs.MayContinue(line, next)
}

func (r *Redactor) findInPieces(pieces []line) []span {
	if len(pieces) < 2 {
		return nil
	}
	var joined strings.Builder
	for _, piece := range pieces {
		joined.WriteString(piece.text)
	}
	var found []span
	for _, s := range r.findInLines(joined.String()) {
		parts, texts := split(s, pieces)
		if s.category != randomWords || !areTwoWords(texts) {
			found = append(found, parts...)
		}
	}
	return found
}

// split maps a span of the joined pieces back to the pieces themselves.
func split(s span, pieces []line) (parts []span, texts []string) {
	offset := 0
	for _, piece := range pieces {
		part := s
		part.start = max(0, s.start-offset)
		part.end = min(len(piece.text), s.end-offset)
		offset += len(piece.text)
		if part.start >= part.end {
			continue
		}
		// A part is too short to be recognised where its line is quoted alone.
		part.local = s.local && part.end-part.start == s.end-s.start
		parts = append(parts, part.movedBy(piece.start))
		texts = append(texts, piece.text[part.start:part.end])
	}
	return parts, texts
}

// areTwoWords reports whether texts look random only together, as an id at the end of a line and the next line's first word do.
func areTwoWords(texts []string) bool {
	const shortestID = 8
	if len(texts) != 2 {
		return false
	}
	changesCase := len(texts[0]) >= shortestID && !isMixedCase(texts[0]) && isMixedCase(texts[0]+texts[1])
	return changesCase || (!isUnreadable(texts[0]) && naturalWord().MatchString(texts[1]))
}

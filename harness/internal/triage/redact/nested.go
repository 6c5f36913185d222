package redact

import (
	"strings"

	"github.com/ccm-repro/ccm-repro/harness/internal/text/phrase"
)

var (
	objectStart = phrase.Lazy(`^\\*": ?\{\\*"`)
	// These fields show that an object only refers to a Secret.
	referenceField = phrase.Lazy(`(?i)"(secret)?name\\*":`)
)

// objectValue reads a JSON object that stands under a credential's name, such as "credentials":{"id":"a","value":"b"}.
func (n name) objectValue() (span, bool) {
	rest := n.text[n.end:min(len(n.text), n.end+lookahead)]
	if n.level < certainlySecret || !objectStart().MatchString(rest) {
		return span{}, false
	}
	rest, _, _ = strings.Cut(rest, "\n")
	start := strings.IndexByte(rest, '{')
	end := start + bracedLength(rest[start:])
	s := span{start: start, end: end, category: namedValues, local: true}
	return s.movedBy(n.end), !referenceField().MatchString(rest[start:end])
}

// bracedLength finds the brace that closes the one with which text starts. A line may be cut before it.
func bracedLength(text string) int {
	depth := 0
	for i, r := range text {
		switch r {
		case '{':
			depth++
		case '}':
			depth--
		}
		if depth == 0 {
			return i + 1
		}
	}
	return len(text)
}

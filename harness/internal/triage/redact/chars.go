package redact

import (
	"iter"
	"slices"
	"strings"
)

func containsAny(text string, parts []string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

// splitAtAny yields the parts of text between any of the separators.
func splitAtAny(text, separators string) iter.Seq[string] {
	return strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune(separators, r) })
}

// runsOf yields the place and the text of each longest run of the bytes that belong.
func runsOf(text string, belongs func(byte) bool) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for start := 0; start < len(text); start++ {
			if isEscape(text, start-1) {
				continue
			}
			end := start
			for end < len(text) && belongs(text[end]) {
				end++
			}
			if end > start && !yield(start, text[start:end]) {
				return
			}
			start = end
		}
	}
}

// isLetters reports whether a name has no digits and no punctuation.
func isLetters(name string) bool { return !strings.ContainsAny(name, "0123456789.-_") }

func isNamePart(b byte) bool { return isAlphanumeric(b) || b == '-' || b == '.' || b == '_' }

func isOutsideName(r rune) bool { return r > 'z' || !isNamePart(byte(r)) }

func isAlphanumeric(b byte) bool { return isDigit(b) || (b|0x20 >= 'a' && b|0x20 <= 'z') }

func isNotAlphanumeric(r rune) bool { return r > 'z' || !isAlphanumeric(byte(r)) }

func isDigit(b byte) bool { return b >= '0' && b <= '9' }

// isWholeWord reports whether text[start:end] is not part of a longer word.
func isWholeWord(text string, start, end int) bool {
	startsWord := start == 0 || !isAlphanumeric(text[start-1]) || isEscape(text, start-2)
	return startsWord && (end == len(text) || !isAlphanumeric(text[end]))
}

// isEscape reports whether a line break or a tab is written out at i, as in a quoted string.
func isEscape(text string, i int) bool {
	inBounds := i >= 0 && i+1 < len(text)
	return inBounds && text[i] == '\\' && strings.IndexByte("nrt", text[i+1]) >= 0
}

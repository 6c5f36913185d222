package redact

import (
	"iter"
	"strings"
)

// prefixLength is the length of the shortest string that an index holds.
const prefixLength = 4

// An index finds any of thousands of strings in one pass over a text.
type index[T any] struct {
	entries  map[string]T
	byPrefix map[string][]string
	// starts has a bit for each first two bytes, which rules out most places without a look-up.
	starts [256][4]uint64
}

func (x *index[T]) put(text string, entry T) {
	if len(text) < prefixLength {
		return
	}
	if x.entries == nil {
		x.entries = map[string]T{}
		x.byPrefix = map[string][]string{}
	}
	if _, has := x.entries[text]; !has {
		x.byPrefix[text[:prefixLength]] = append(x.byPrefix[text[:prefixLength]], text)
		x.starts[text[0]][text[1]/64] |= 1 << (text[1] % 64)
	}
	x.entries[text] = entry
}

// in yields each string that occurs in text, with its offset. A random string also counts
// if the end of the text cuts it off after at least minCut bytes.
func (x *index[T]) in(text string) iter.Seq2[int, string] {
	const minCut = 12
	return func(yield func(int, string) bool) {
		for i := 0; len(x.entries) > 0 && i+prefixLength <= len(text); i++ {
			if x.starts[text[i]][text[i+1]/64]&(1<<(text[i+1]%64)) == 0 {
				continue
			}
			rest := text[i:]
			for _, candidate := range x.byPrefix[rest[:prefixLength]] {
				isCutOff := len(rest) >= minCut && strings.HasPrefix(candidate, rest) && isRandom(rest)
				occurs := isCutOff || strings.HasPrefix(rest, candidate)
				if occurs && !yield(i, candidate) {
					return
				}
			}
		}
	}
}

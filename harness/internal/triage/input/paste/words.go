package paste

import (
	_ "embed"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/ccm-repro/ccm-repro/harness/internal/text/plain"
)

// wordList has words of the errors of Go, Kubernetes and clouds.
//
//go:embed words.txt
var wordList string

var commonWords = sync.OnceValue(func() map[string]bool {
	words := map[string]bool{}
	for word := range strings.FieldsSeq(wordList) {
		words[word] = true
	}
	return words
})

func isCommon(word string) bool { return commonWords()[spelling(word)] }

// spelling keeps the capitals inside a word, so that NotFound says nothing about "not" and "found".
func spelling(word string) string {
	if word == "" || word == strings.ToUpper(word) {
		return strings.ToLower(word)
	}
	return strings.ToLower(word[:1]) + word[1:]
}

// hasOnlyCommonWords is true for a piece of an error that reads like prose, such as "waiting for the condition".
func hasOnlyCommonWords(line string) bool {
	isRare := func(word string) bool { return !isCommon(word) }
	return !slices.ContainsFunc(strings.FieldsFunc(line, isNoLetter), isRare)
}

// A vocabulary tells whether a line was wrapped inside a word or between two. It has the common words, and those of the text itself.
type vocabulary struct {
	lines []string
	words map[string]bool
}

func (v *vocabulary) has(word string) bool {
	if v.words == nil {
		v.learn()
	}
	return isCommon(word) || v.words[spelling(word)]
}

func (v *vocabulary) learn() {
	const shortest = 4 // Shorter runs of letters are mostly parts of ids.
	v.words = map[string]bool{}
	for _, line := range v.lines {
		// The word at either end of a line may be a part of one.
		inner := strings.TrimFunc(strings.TrimSpace(line), unicode.IsLetter)
		for word := range strings.FieldsFuncSeq(inner, isNoLetter) {
			if len(word) >= shortest {
				v.words[spelling(word)] = true
			}
		}
	}
}

func isNoLetter(r rune) bool { return !unicode.IsLetter(r) }

// lettersAround returns the letters with which a line ends, and those with which the next begins.
func lettersAround(line, next string) (left, right string) {
	left = line[len(strings.TrimRightFunc(line, unicode.IsLetter)):]
	right = next[:len(next)-len(strings.TrimLeftFunc(next, unicode.IsLetter))]
	return left, right
}

// splitsWord reports whether the letters on both sides of a break make a known word, and are not two words as well.
func (v *vocabulary) splitsWord(line, next string) bool {
	left, right := lettersAround(line, next)
	return left != "" && right != "" && v.has(left+right) && (!v.has(left) || !v.has(right))
}

// formsCommonWord is also true for a compound, such as "time" and "out".
func formsCommonWord(line, next string) bool {
	left, right := lettersAround(line, next)
	return left != "" && right != "" && isCommon(left+right)
}

// endsWithWord and startsWithWord ask for a common word that stands alone, and so is no part of a name or a path.
func endsWithWord(line string) bool { return isCommon(strings.TrimRight(lastWord(line), ":,")) }

func startsWithWord(line string) bool { return isCommon(strings.TrimRight(firstWord(line), `:,.")`)) }

func lastWord(line string) string { return line[strings.LastIndexByte(line, ' ')+1:] }

func firstWord(line string) string {
	word, _, _ := strings.Cut(line[plain.Indent(line):], " ")
	return word
}

package redact

import (
	"encoding/hex"
	"strings"

	"github.com/ccm-repro/ccm-repro/harness/internal/text/phrase"
)

// escapedMark is punctuation as a URL, a URL within a URL, or JSON writes it. Its digits are no part of the next word.
var escapedMark = phrase.Lazy(`(?i)(?:%(?:25)*|\\u00)(?:0[9ad]|2[0-9abcf]|3[a-f]|40|5[b-e]|7[b-d])`)

func escapesIn(text string) [][]int {
	if !strings.Contains(text, "%") && !strings.Contains(text, `\u00`) {
		return nil
	}
	return escapedMark().FindAllStringIndex(text, -1)
}

func unescaped(text string) string {
	if escapesIn(text) == nil {
		return text
	}
	return escapedMark().ReplaceAllStringFunc(text, func(escape string) string {
		mark, _ := hex.DecodeString(escape[len(escape)-2:]) // The pattern ends in two digits.
		return string(mark)
	})
}

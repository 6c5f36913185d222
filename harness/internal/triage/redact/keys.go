package redact

import (
	"slices"
	"strings"

	"github.com/ccm-repro/ccm-repro/harness/internal/text/phrase"
)

const (
	keyHeader = `-----BEGIN [A-Z0-9 ]*PRIVATE KEY(?: BLOCK)?-----`
	keyFooter = `-----END [A-Z0-9 ]*PRIVATE KEY(?: BLOCK)?-----`
	// Lines are separated by spaces, or by a line break and whatever prefix a logger adds.
	lineBreak = `(?:(?:\s|\\+[nr])+|["']?\r?\n[^\n]{0,120}?[ \t"])`
	keyLine   = `[A-Za-z0-9+/]{40,}=*`
	shortLine = `[A-Za-z0-9+/]+=*`
	// An encrypted key starts with these.
	keyFields = `(?:` + lineBreak + `(?:Proc-Type|DEK-Info): [\w,-]+)*`
)

// A key is whole, or a limit on a log's size has cut off its end or its start.
const (
	optionalBreak = lineBreak + `?`
	nextKeyLine   = `(?:` + optionalBreak + keyLine + `)`
	cutKeyLine    = `(?:(?:\r?\n|\\+n)[A-Za-z0-9+/]*[A-Z0-9+/][A-Za-z0-9+/]*=*(?:$|\n|"))`

	wholeKey          = keyHeader + keyFields + nextKeyLine + `*` + optionalBreak + shortLine + optionalBreak + keyFooter
	keyWithoutEnd     = keyHeader + keyFields + nextKeyLine + `+` + cutKeyLine + `?`
	keyCutInFirstLine = keyHeader + `(?:\s|\\+[nr])*[A-Za-z0-9+/]{12,}`
	keyWithoutStart   = `(?:` + keyLine + lineBreak + `)+(?:` + shortLine + lineBreak + `)?` + keyFooter
)

var (
	privateKey = phrase.Lazy(wholeKey, keyWithoutEnd, keyCutInFirstLine, keyWithoutStart)
	// Between a header and a footer, lines of any width are a key.
	narrowKey = phrase.Lazy(keyHeader + `(?:[\sA-Za-z0-9+/=]|\\+[nr/])+` + keyFooter)
	keyLines  = phrase.Lazy(`[A-Za-z0-9+/]{20,}=*`)
)

func findPrivateKeys(text string) []span {
	if !strings.Contains(text, "PRIVATE KEY") {
		return nil
	}
	var found []span
	matches := slices.Concat(privateKey().FindAllStringIndex(text, -1), narrowKey().FindAllStringIndex(text, -1))
	for _, at := range matches {
		end := at[0] + len(strings.TrimRight(text[at[0]:at[1]], "\n\""))
		found = append(found, span{start: at[0], end: end, category: privateKeys})
	}
	return found
}

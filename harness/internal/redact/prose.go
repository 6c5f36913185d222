package redact

import (
	"path"
	"strings"
)

var (
	toldValue = lazy(`^ (?:is |was )?(\\*["'\x60])?`)
	// A script prints a value into a file or a pipe.
	printed = lazy(`\b(?:echo|printf)(?: +(?:-[a-zA-Z]+|["']?%s(?:\\n)?["']?))* +(?:"([^"\n]+)"|'([^'\n]+)'|([^\s"'>|;]+)) *` +
		`(?:(?:>>?|\| *(?:sudo )?tee(?: -a)?) *["']?([^\s"';&|]+)|\|[^\n;|&]*(--password)-stdin|\|)`)
)

// toldAfter reads the value that a sentence gives the name at text[start:end], as in "using token x".
// Only its looks tell it from the sentence's next word.
func toldAfter(text string, start, end int) (span, bool) {
	const longest = 1 << 10
	rest := text[end:min(len(text), end+longest)]
	lead := toldValue().FindStringSubmatch(rest[:min(len(rest), separatorLength)])
	if lead == nil {
		return span{}, false
	}
	rest = rest[len(lead[0]):]
	value := bare(rest)
	if lead[1] != "" {
		value = rest[:quotedLength(rest, lead[1])]
	}
	name := strings.ToLower(text[start:end])
	isPassword := strings.HasSuffix(name, "password") || strings.HasSuffix(name, "passwd") || strings.HasSuffix(name, "passphrase")
	tells := isDrawn(value) || (isPassword && isPasswordLike(value)) || (strings.HasSuffix(name, "token") && uuid().FindString(value) == value)
	at := end + len(lead[0])
	return span{start: at, end: at + len(value), sort: namedValues}, tells && !isHarmless(value) && !isProse(value)
}

// findPrinted finds what a script writes out, if it looks random or goes to a place with a credential's name.
func findPrinted(text string) []span {
	if !strings.Contains(text, "echo ") && !strings.Contains(text, "printf ") {
		return nil
	}
	var found []span
	for _, at := range printed().FindAllStringSubmatchIndex(text, -1) {
		start, end := max(at[2], at[4], at[6]), max(at[3], at[5], at[7])
		value, target := text[start:end], text[max(0, at[8], at[10]):max(0, at[9], at[11])]
		name := strings.TrimSuffix(path.Base(target), ".txt")
		// A line of a file, such as "user = me", is for findPairs to judge.
		if isDrawn(value) || (isCredential(name, value) && value[0] != '$' && !strings.ContainsAny(strings.TrimRight(value, "="), "=[ ")) {
			found = append(found, span{start: start, end: end, sort: namedValues})
		}
	}
	return found
}

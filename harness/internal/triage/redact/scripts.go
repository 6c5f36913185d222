package redact

import (
	"path"
	"strings"
)

const (
	printCommand    = `\b(?:echo|printf)(?: +(?:-[a-zA-Z]+|["']?%s(?:\\n)?["']?))*`
	printedValue    = `(?:"([^"\n]+)"|'([^'\n]+)'|([^\s"'>|;]+))`
	toFile          = `(?:>>?|\| *(?:sudo )?tee(?: -a)?) *["']?([^\s"';&|]+)`
	toPasswordStdin = `\|[^\n;|&]*(--password)-stdin`
	toPipe          = `\|`
)

// printed matches a command that writes a value to a file or a pipe. It has three groups for the value, and two for the target.
var printed = lazyRegexp(printCommand + ` +` + printedValue + ` *(?:` + anyOf(toFile, toPasswordStdin, toPipe) + `)`)

// findPrinted finds what a script writes out, if it looks random or goes to a place with a credential's name.
func findPrinted(text string) []span {
	if !strings.Contains(text, "echo ") && !strings.Contains(text, "printf ") {
		return nil
	}
	var found []span
	for _, at := range printed().FindAllStringSubmatchIndex(text, -1) {
		start, end := max(at[2], at[4], at[6]), max(at[3], at[5], at[7])
		value := text[start:end]
		target := text[max(0, at[8], at[10]):max(0, at[9], at[11])]
		name := strings.TrimSuffix(path.Base(target), ".txt")
		// A line of a file, such as "user = me", is left to findPairs.
		isLineOfFile := strings.ContainsAny(strings.TrimRight(value, "="), "=[ ")
		isLiteral := value[0] != '$' && !isLineOfFile
		if looksGenerated(value) || (isLiteral && isCredential(name, value)) {
			found = append(found, span{start: start, end: end, category: namedValues})
		}
	}
	return found
}

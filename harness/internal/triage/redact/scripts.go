package redact

import (
	"path"
	"strings"

	"github.com/ccm-repro/ccm-repro/harness/internal/text/phrase"
)

const (
	printCommand    = `\b(?:echo|printf)(?: +(?:-[a-zA-Z]+|["']?%s(?:\\n)?["']?))*`
	printedValue    = `(?:"([^"\n]+)"|'([^'\n]+)'|([^\s"'>|;]+))`
	toFile          = `(?:>>?|\| *(?:sudo )?tee(?: -a)?) *["']?([^\s"';&|]+)`
	toPasswordStdin = `\|[^\n;|&]*(--password)-stdin`
	toPipe          = `\|`
)

// printed matches a command that writes a value to a file or a pipe. It has three groups for the value, and two for the target.
var printed = phrase.Lazy(printCommand + ` +` + printedValue + ` *(?:` + anyOf(toFile, toPasswordStdin, toPipe) + `)`)

// findPrinted finds what a script writes out, if it looks random or goes to a place with a credential's name.
func findPrinted(text string) []span {
	if !strings.Contains(text, "echo ") && !strings.Contains(text, "printf ") {
		return nil
	}
	var found []span
	for _, at := range printed().FindAllStringSubmatchIndex(text, -1) {
		start, end := matchedGroup(at, 1, 2, 3)
		value := text[start:end]
		targetStart, targetEnd := matchedGroup(at, 4, 5)
		target := text[targetStart:targetEnd]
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

package logs

import (
	"slices"
	"strings"
	"unicode"

	"github.com/ccm-repro/ccm-repro/harness/internal/text/phrase"
)

var (
	// The kubelet names the pod after some errors, and containerd 1 ends others with a gRPC code.
	errorSuffix = phrase.Lazy(` \(pod: .*\)$|: unknown$`)
	// These differ between two occurrences of one error: URLs, times, durations, ids and addresses.
	circumstance = phrase.Lazy(`\w+://[^\s"]*[^\s":,]` +
		`|\b(\d{4}-\d\d-\d\d[T ])?\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)?` +
		`|\b(\d+(\.\d+)?(h|ms|m|s|µs))+\b` +
		`|\b[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}\b` +
		`|\b\d{1,3}(\.\d{1,3}){3}(:\d+)?` +
		`|\[[0-9a-f]*:[0-9a-f:]+\](:\d+)?|\b[0-9a-f]{1,4}(:[0-9a-f]{0,4}){2,7}`)
	hostName = phrase.Lazy(`[A-Za-z0-9]([\w.-]*[A-Za-z0-9])?`)
)

// IsSameError reports whether two lines have the same innermost error. It passes over what programs have wrapped that in,
// and over times, addresses and the names of the given nodes.
func IsSameError(a, b string, nodes []string) bool {
	return innermostError(a, nodes) == innermostError(b, nodes)
}

// innermostError takes the parts between colons from the end, until they say something.
func innermostError(line string, nodes []string) string {
	const blank, fewestWords = "…", 2
	entry := Parse(line)
	text := errorSuffix().ReplaceAllString(entry.ErrorWithName(), "")
	text = hostName().ReplaceAllStringFunc(text, func(word string) string {
		if word == entry.Node || slices.Contains(nodes, word) {
			return blank
		}
		return word
	})
	text = circumstance().ReplaceAllString(text, blank)

	var innermost []string
	for _, part := range slices.Backward(strings.Split(text, ": ")) {
		innermost = append(strings.Fields(part), innermost...)
		if countWords(innermost) >= fewestWords {
			break
		}
	}
	return strings.Join(innermost, " ")
}

func countWords(fields []string) (words int) {
	for _, field := range fields {
		if strings.ContainsFunc(field, unicode.IsLetter) {
			words++
		}
	}
	return words
}

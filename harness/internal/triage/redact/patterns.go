package redact

import (
	"regexp"
	"strings"
	"sync"
)

// lazyRegexp compiles a pattern on first use, so that commands start quickly.
func lazyRegexp(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

// anyOf joins alternatives, without a group around them.
func anyOf(patterns ...string) string { return strings.Join(patterns, "|") }

// group joins alternatives in a capturing group.
func group(patterns ...string) string { return "(" + anyOf(patterns...) + ")" }

// matchedGroup returns where the one of several alternative groups is that took part in a match. It is empty if none did.
func matchedGroup(submatchIndex []int, groups ...int) (start, end int) {
	for _, group := range groups {
		start = max(start, submatchIndex[2*group])
		end = max(end, submatchIndex[2*group+1])
	}
	return start, end
}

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

// Package logs reads log lines: which program wrote them, which of them are errors that still hold,
// and where they stand in a person's prose. It does no I/O, and knows nothing of causes.
package logs

import (
	"regexp"
	"sync"
)

// pattern compiles an expression when it is first used, which keeps that cost out of every command's start.
func pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

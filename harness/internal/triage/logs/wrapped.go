package logs

import (
	"slices"
	"strings"
)

// narrowest is the least width at which terminals and mail programs wrap.
const narrowest = 60

// MayContinue reports whether next could be the rest of line, which a terminal has wrapped.
func MayContinue(line, next string) bool {
	if len(line) < narrowest || next == "" || len(next) > len(line) {
		return false
	}
	return startOf(next) < 0 && !startsWithTime().MatchString(next)
}

var startsWithTime = pattern(`^` + timestamp)

var (
	usualWidths   = []int{72, 76, 80, 100, 120, 132, 160, 200}
	errorTail     = pattern(`(?i)(timeout|refused|denied|forbidden|unauthorized|failed|not found|no such \w+|exceeded|requeuing)\W*$`)
	sentenceStart = pattern(`^(I|[A-Z][a-z']+),? [A-Za-z]`)
)

// Wrapped marks the lines that are the rest of a log line. Since prose may follow any long line, it asks for more than
// MayContinue does: a width that recurs or that terminals have, a quote that the next line closes, or the end of an error.
func Wrapped(lines []string) []bool {
	wrapped := make([]bool, len(lines))
	widths := map[int]int{}
	for i := 1; i < len(lines); i++ {
		isInLog := wrapped[i-1] || startOf(lines[i-1]) >= 0
		wrapped[i] = isInLog && MayContinue(lines[i-1], lines[i])
		if wrapped[i] {
			widths[len(lines[i-1])]++
		}
	}
	for i := 1; i < len(lines); i++ {
		if !wrapped[i] {
			continue
		}
		closesQuote := strings.Count(lines[i-1], `"`)%2 == 1 && strings.Count(lines[i], `"`)%2 == 1
		width := len(lines[i-1])
		looksWrapped := slices.Contains(usualWidths, width) || errorTail().MatchString(lines[i])
		endsError := looksWrapped && !sentenceStart().MatchString(lines[i])
		wrapped[i] = closesQuote || endsError || widths[width] > 1
	}
	return wrapped
}

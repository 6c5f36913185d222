package check

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// The groups are a hunk's old range, its new range, and its lines with the line break before each.
var hunk = regexp.MustCompile(`(?m)^@@ -(\S+) \+(\S+) @@((?:\n[-+ \\].*)+)`)

// withStandardHeaders mends the header of a hunk that only adds or only removes lines, whose empty side udiff gives one line.
func withStandardHeaders(diff string) string {
	return hunk.ReplaceAllStringFunc(diff, func(text string) string {
		parts := hunk.FindStringSubmatch(text)
		before, after, lines := parts[1], parts[2], parts[3]
		switch {
		case strings.Contains(lines, "\n "):
		case !strings.Contains(lines, "\n-"):
			before = emptyRange(before)
		case !strings.Contains(lines, "\n+"):
			after = emptyRange(after)
		}
		return fmt.Sprintf("@@ -%s +%s @@%s", before, after, lines)
	})
}

// emptyRange names the line before the start. At the top of a file, udiff has done so itself.
func emptyRange(start string) string {
	line, err := strconv.Atoi(start)
	if err != nil {
		return start
	}
	return fmt.Sprintf("%d,0", line-1)
}

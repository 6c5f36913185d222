package redact

import "strings"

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

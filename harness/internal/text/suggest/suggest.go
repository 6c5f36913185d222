// Package suggest finds what a misspelt word may have meant.
package suggest

import (
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Near returns the known words that resemble word, the closest first.
func Near(word string, known []string) []string {
	word = strings.ToLower(word)
	distance := func(candidate string) int { return levenshtein.ComputeDistance(word, strings.ToLower(candidate)) }
	var near []string
	for _, candidate := range known {
		contained := len(word) >= 3 && strings.Contains(strings.ToLower(candidate), word)
		if contained || distance(candidate) <= max(2, len(word)/3) {
			near = append(near, candidate)
		}
	}
	slices.SortStableFunc(near, func(a, b string) int { return distance(a) - distance(b) })
	return near
}

// Hint ends an error message: it offers the near words, or else all of them.
func Hint(word string, known []string) string {
	if near := Near(word, known); len(near) > 0 {
		return "did you mean " + strings.Join(near, " or ") + "?"
	}
	return "choose from " + strings.Join(known, ", ")
}

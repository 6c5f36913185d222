// Package lists has the few functions on slices that the standard library lacks.
package lists

import (
	"slices"
	"strings"
)

// Filter returns the items to keep, in a new slice.
func Filter[T any](items []T, keep func(T) bool) []T {
	var kept []T
	for _, item := range items {
		if keep(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

// Find returns the first item that matches, or the zero value.
func Find[T any](items []T, matches func(T) bool) T {
	i := slices.IndexFunc(items, matches)
	if i < 0 {
		var none T
		return none
	}
	return items[i]
}

// Join writes words as a sentence lists them, as in "a, b and c".
func Join(words []string, conjunction string) string {
	if len(words) < 2 {
		return strings.Join(words, "")
	}
	last := len(words) - 1
	return strings.Join(words[:last], ", ") + " " + conjunction + " " + words[last]
}

// Package lists has the two searches that the standard package slices lacks.
package lists

import "slices"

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

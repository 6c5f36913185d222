package reporttest

import (
	"io"
	"strings"
	"testing"
)

// Render returns what a writer makes of a value.
func Render[T any](t *testing.T, write func(io.Writer, T) error, value T) string {
	t.Helper()
	var out strings.Builder
	if err := write(&out, value); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

// WantInOrder fails the test unless text has all the parts, in their order.
func WantInOrder(t *testing.T, text string, parts ...string) {
	t.Helper()
	rest := text
	for _, part := range parts {
		_, after, found := strings.Cut(rest, part)
		if !found {
			t.Fatalf("%q is missing or out of order in:\n%s", part, text)
		}
		rest = after
	}
}

package plain_test

import (
	"testing"

	"github.com/ccm-repro/ccm-repro/harness/internal/text/plain"
)

func TestText(t *testing.T) {
	for text, want := range map[string]string{
		"plain ~ text":                "plain ~ text",
		"a\tb\nč 日本":                  "a\tb\nč 日本",
		"\x1b[1;31mred\x1b[0m\r\x7f":  "red",
		"\x1b]0;title\atext":          "text",
		"\ufeffzero\u200bwidth\u202e": "zerowidth",
	} {
		if got := plain.Text(text); got != want {
			t.Errorf("%q became %q, want %q", text, got, want)
		}
	}
}

package redact

import (
	"encoding/base64"
	"strings"
	"unicode"

	"github.com/ccm-repro/ccm-repro/harness/internal/text/phrase"
)

// followingLine matches the further lines of base64 that has been wrapped.
var followingLine = phrase.Lazy(`^(?:\r?\n[ \t]*[A-Za-z0-9+/]{40,}=*)*(?:\r?\n[ \t]*[A-Za-z0-9+/]+=+)?`)

// findEncoded finds base64 that holds a credential, such as a key, a kubeconfig or a known password.
func (r *Redactor) findEncoded(text string) []span {
	const shortest = 16
	var found []span
	for start, end := 0, 0; start+shortest <= len(text); start = end + 1 {
		if isEscape(text, start-1) {
			start++
		}
		end = start
		for end < len(text) && isBase64Digit(text[end]) {
			end++
		}
		if end-start < shortest {
			continue
		}
		decoded, isText := decode(text[start:end])
		if isText && len(r.find(decoded)) > 0 {
			end = len(text) - len(strings.TrimLeft(text[end:], "="))
			end += len(followingLine().FindString(text[end:]))
			found = append(found, span{start: start, end: end, category: encoded})
		}
	}
	return found
}

// decode reads base64 that may be cut short, and reports whether it held text.
func decode(run string) (string, bool) {
	run = strings.TrimRight(run, "=")
	if len(run)%4 == 1 {
		run = run[:len(run)-1]
	}
	decoded, err := base64.RawStdEncoding.DecodeString(run)
	text := string(decoded)
	return text, err == nil && !strings.ContainsFunc(text, isBinary)
}

func isBinary(r rune) bool {
	return r == unicode.ReplacementChar || (unicode.IsControl(r) && !unicode.IsSpace(r))
}

func isBase64Digit(b byte) bool { return isAlphanumeric(b) || b == '+' || b == '/' }

package redact

import (
	"encoding/base64"
	"strings"
	"unicode"
)

const (
	keyHeader = `-----BEGIN [A-Z0-9 ]*PRIVATE KEY(?: BLOCK)?-----`
	keyFooter = `-----END [A-Z0-9 ]*PRIVATE KEY(?: BLOCK)?-----`
	// Lines are parted by spaces, or by a line break and whatever prefix a logger adds.
	lineBreak = `(?:(?:\s|\\+[nr])+|["']?\r?\n[^\n]{0,120}?[ \t"])`
	keyLine   = `[A-Za-z0-9+/]{40,}=*`
	shortLine = `[A-Za-z0-9+/]+=*`
	// An encrypted key starts with these.
	keyFields = `(?:` + lineBreak + `(?:Proc-Type|DEK-Info): [\w,-]+)*`
)

var (
	// A key is whole, or has lost its end or its start to a limit on a log's size.
	privateKey = lazy(keyHeader + keyFields + `(?:` + lineBreak + `?` + keyLine + `)*` + lineBreak + `?` + shortLine + lineBreak + `?` + keyFooter + `|` +
		keyHeader + keyFields + `(?:` + lineBreak + `?` + keyLine + `)+(?:(?:\r?\n|\\+n)[A-Za-z0-9+/]*[A-Z0-9+/][A-Za-z0-9+/]*=*(?:$|\n|"))?|` +
		keyHeader + `(?:\s|\\+[nr])*[A-Za-z0-9+/]{12,}|` +
		`(?:` + keyLine + lineBreak + `)+(?:` + shortLine + lineBreak + `)?` + keyFooter)
	// Between a header and a footer, lines of any width are a key.
	narrowKey     = lazy(keyHeader + `(?:[\sA-Za-z0-9+/=]|\\+[nr/])+` + keyFooter)
	keyLines      = lazy(`[A-Za-z0-9+/]{20,}=*`)
	followingLine = lazy(`^(?:\r?\n[ \t]*[A-Za-z0-9+/]{40,}=*)*(?:\r?\n[ \t]*[A-Za-z0-9+/]+=+)?`)
)

func findPrivateKeys(text string) []span {
	if !strings.Contains(text, "PRIVATE KEY") {
		return nil
	}
	var found []span
	for _, at := range append(privateKey().FindAllStringIndex(text, -1), narrowKey().FindAllStringIndex(text, -1)...) {
		end := at[0] + len(strings.TrimRight(text[at[0]:at[1]], "\n\""))
		found = append(found, span{start: at[0], end: end, sort: privateKeys})
	}
	return found
}

// findEncoded finds base64 that holds a credential, such as a key, a kubeconfig or a known password.
func (r *Redactor) findEncoded(text string) []span {
	const shortest = 16
	var found []span
	for start, end := 0, 0; start+shortest <= len(text); start = end + 1 {
		if isEscape(text, start-1) {
			start++
		}
		for end = start; end < len(text) && (isAlphanumeric(text[end]) || text[end] == '+' || text[end] == '/'); {
			end++
		}
		if end-start < shortest {
			continue
		}
		if decoded, isText := decode(text[start:end]); isText && len(r.find(decoded)) > 0 {
			end = len(text) - len(strings.TrimLeft(text[end:], "="))
			end += len(followingLine().FindString(text[end:]))
			found = append(found, span{start: start, end: end, sort: encoded})
		}
	}
	return found
}

// decode reads base64 that may be cut short, and reports whether it held text.
func decode(run string) (string, bool) {
	if run = strings.TrimRight(run, "="); len(run)%4 == 1 {
		run = run[:len(run)-1]
	}
	decoded, err := base64.RawStdEncoding.DecodeString(run)
	text := string(decoded)
	return text, err == nil && !strings.ContainsFunc(text, func(r rune) bool {
		return r == unicode.ReplacementChar || (unicode.IsControl(r) && !unicode.IsSpace(r))
	})
}

// Package redact takes out of a snapshot, and out of any text about it, what must not be posted in public.
package redact

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ccm-repro/ccm-repro/harness/internal/plain"
)

// Marker stands in place of anything removed.
const Marker = "REDACTED"

// Tally counts what was removed, by a plural phrase such as "environment values".
type Tally map[string]int

// The sorts of things that are removed.
const (
	annotations    = "annotations"
	copies         = "copies of secret values"
	describedData  = "values of Secrets and ConfigMaps"
	encoded        = "encoded credentials"
	environment    = "environment values"
	flagValues     = "credential-like flag values"
	headers        = "header values"
	namedValues    = "credential-like values"
	privateKeys    = "private keys"
	tokens         = "tokens"
	urlCredentials = "credentials in URLs"
)

// add counts nothing in a nil Tally.
func (t Tally) add(sort string) {
	if t != nil {
		t[sort]++
	}
}

// A Redactor removes credentials from text. The zero value knows their patterns only.
// Its methods change nothing in it, so that goroutines may share one.
type Redactor struct {
	known index[secret]
	// hasWeak means that a known value could be an ordinary name too.
	hasWeak bool
	// seen spares the patterns what many objects repeat, while the Redactor learns.
	seen map[string]bool
}

// A span is a part of a text that has to go.
type span struct {
	start, end int
	sort       string
	// local means that the same text may be harmless elsewhere.
	local bool
}

// Text returns text without its credentials.
func (r *Redactor) Text(text string) string { return r.text(text, nil) }

// Fields applies Text in place to each string that JSON would write of what pointer points to.
func (r *Redactor) Fields(pointer any) {
	walker{text: func(_, text string) string { return r.Text(text) }}.walk(pointer)
}

func (r *Redactor) text(text string, tally Tally) string {
	// Removing one credential can change how the text around it reads, so the result is read again.
	for range 4 {
		visible := withoutColours(text)
		found := r.find(visible)
		if len(found) == 0 {
			break
		}
		text = replace(visible, found, tally)
	}
	return text
}

// A logger may colour a name apart from its value.
func withoutColours(text string) string {
	if strings.Contains(text, "\x1b") {
		return plain.Text(text)
	}
	return text
}

func (r *Redactor) find(text string) []span {
	found := slices.Concat(findPrivateKeys(text), findDescribed(text), findShapes(text), findUserInfo(text), findPairs(text), findPrinted(text),
		r.findEncoded(text), r.findKnown(text))
	return slices.DeleteFunc(found, func(s span) bool { return s.start >= s.end || text[s.start:s.end] == Marker })
}

// replace puts one Marker in place of spans that overlap.
func replace(text string, found []span, tally Tally) string {
	slices.SortStableFunc(found, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	var out strings.Builder
	done := 0
	for _, s := range found {
		if s.start >= done {
			out.WriteString(text[done:s.start])
			out.WriteString(Marker)
			tally.add(s.sort)
		}
		done = max(done, s.end)
	}
	return out.String() + text[done:]
}

// Package redact takes out of a snapshot, and out of any text about it, what must not be posted in public.
package redact

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ccm-repro/ccm-repro/harness/internal/text/plain"
)

// Marker stands in place of anything removed.
const Marker = "REDACTED"

// Tally counts what was removed, by a plural phrase such as "environment values".
type Tally map[string]int

// The categories of things that are removed.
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
	randomWords    = "random-looking words"
	tokens         = "tokens"
	urlCredentials = "credentials in URLs"
)

// add counts nothing in a nil Tally.
func (t Tally) add(category string) {
	if t != nil {
		t[category]++
	}
}

// A Redactor removes credentials from text. The zero value knows their patterns only.
// Its methods change nothing in it, so that goroutines may share one.
type Redactor struct {
	known index[secret]
	// identifiers are the random words that name something in the cluster.
	identifiers map[string]bool
	// seen holds the texts that have been read while learning, since many objects repeat the same ones.
	seen map[string]bool
}

// A span is a part of a text that has to be removed.
type span struct {
	start, end int
	category   string
	// local means that the same text may be harmless elsewhere, so it is removed only here.
	local bool
}

func (s span) movedBy(offset int) span {
	s.start += offset
	s.end += offset
	return s
}

// Text returns a message without its credentials. The message may name flags and commands of ours.
func (r *Redactor) Text(text string) string { return remove(text, r.find, nil) }

// Quote returns what a user's program or file says, without its credentials. One-letter flags lose their values too.
func (r *Redactor) Quote(text string) string { return r.quote(text, nil) }

func (r *Redactor) quote(text string, tally Tally) string { return remove(text, r.findInQuote, tally) }

// Fields applies Text in place to each string that JSON would write of what pointer points to.
func (r *Redactor) Fields(pointer any) {
	redactText := func(_, text string) string { return r.Text(text) }
	walker{text: redactText}.walk(pointer)
}

// WouldRedact reports whether Fields would change anything.
func (r *Redactor) WouldRedact(pointer any) bool {
	wouldChange := false
	check := func(_, text string) string {
		wouldChange = wouldChange || r.Text(text) != text
		return text
	}
	walker{text: check}.walk(pointer)
	return wouldChange
}

func remove(text string, find func(string) []span, tally Tally) string {
	// Removing one credential can change how the text around it reads, so the result is read again.
	const maxPasses = 4
	for range maxPasses {
		visible := withoutColours(text)
		found := slices.DeleteFunc(find(visible), func(s span) bool { return visible[s.start:s.end] == Marker })
		if len(found) == 0 {
			break
		}
		text = replace(visible, found, tally)
	}
	return text
}

// withoutColours strips terminal colours, which a logger may put between a name and its value.
func withoutColours(text string) string {
	if strings.Contains(text, "\x1b") {
		return plain.Text(text)
	}
	return text
}

func (r *Redactor) findInQuote(text string) []span {
	return append(r.find(text), findShortFlags(text)...)
}

func (r *Redactor) find(text string) []span {
	return append(r.findInLines(text), r.findWrapped(text)...)
}

// findInLines assumes that no line has been wrapped.
func (r *Redactor) findInLines(text string) []span {
	found := slices.Concat(
		findPrivateKeys(text),
		findDescribed(text),
		findKnownFormats(text),
		findUserInfo(text),
		findPairs(text),
		findPrinted(text),
		r.findEncoded(text),
		r.findKnown(text),
		r.findRandom(text),
	)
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
			tally.add(s.category)
		}
		done = max(done, s.end)
	}
	return out.String() + text[done:]
}

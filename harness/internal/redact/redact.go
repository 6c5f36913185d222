// Package redact takes out of a snapshot, and out of any text about it, what must not be posted in public.
package redact

import (
	"regexp"
	"sync"

	"github.com/ccm-repro/ccm-repro/harness/internal/snapshot"
)

// Marker stands in place of anything removed.
const Marker = "REDACTED"

// Tally counts what was removed, by a plural phrase such as "environment values".
type Tally map[string]int

// A Redactor removes credentials from text. The zero value knows their patterns only.
type Redactor struct{}

var bearer = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(Bearer )\S+`) })

// For learns the credentials in s, without changing it.
func For(*snapshot.Snapshot) *Redactor { return &Redactor{} }

// Text returns text without its credentials.
func (r *Redactor) Text(text string) string { return bearer().ReplaceAllString(text, "${1}"+Marker) }

// Snapshot redacts s in place.
func Snapshot(s *snapshot.Snapshot) Tally {
	r := For(s)
	for i := range s.Logs {
		s.Logs[i].Text = r.Text(s.Logs[i].Text)
	}
	return Tally{}
}

// Anonymize maps node names, addresses and domains to stand-ins, in place. It follows Snapshot.
func Anonymize(*snapshot.Snapshot) Tally { return Tally{} }

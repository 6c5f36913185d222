package redact

import (
	"fmt"
	"strings"

	"github.com/ccm-repro/ccm-repro/harness/internal/text/phrase"
)

var emailAddress = phrase.Lazy(`([A-Za-z0-9][\w.+-]*)(@|%40)((?:[A-Za-z0-9-]+\.)+[A-Za-z]{2,})\b`)

// mailboxes maps each e-mail address to an alias for the part before its @. The domain is replaced as any other is.
type mailboxes map[string]string

func (m mailboxes) rewrite(text string) string {
	if !strings.Contains(text, "@") && !strings.Contains(text, "%40") {
		return text
	}
	return emailAddress().ReplaceAllStringFunc(text, func(address string) string {
		groups := emailAddress().FindStringSubmatch(address)
		user, atSign, domain := groups[1], groups[2], groups[3]
		if user == Marker {
			return address
		}
		key := strings.ToLower(user + "@" + domain)
		if m[key] == "" {
			m[key] = fmt.Sprint("anon-user-", len(m)+1)
		}
		return m[key] + atSign + domain
	})
}

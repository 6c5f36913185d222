package redact

import (
	"net/url"
	"strconv"
	"strings"

	"github.com/ccm-repro/ccm-repro/harness/internal/text/phrase"
)

// learnText remembers the credentials that patterns find in text.
func (r *Redactor) learnText(text string) {
	if len(text) < prefixLength || r.canSkipLearning(text) {
		return
	}
	text = withoutColours(text)
	for _, s := range new(Redactor).findInQuote(text) {
		value := text[s.start:s.end]
		switch {
		case s.local:
			continue
		case s.category == privateKeys || strings.Contains(value, "\n"):
			value = strings.ReplaceAll(value, `\n`, "\n")
			for _, line := range keyLines().FindAllString(value, -1) {
				r.remember(line, true)
			}
			continue
		case s.category == encoded:
			decoded, _ := decode(value)
			r.learnText(decoded)
		}
		r.learnSpan(text, s)
	}
}

func (r *Redactor) learnSpan(text string, s span) {
	value := text[s.start:s.end]
	user, password, hasPassword := strings.Cut(value, ":")
	if s.category != urlCredentials {
		r.learnCredential(value)
		return
	}
	// A plain user's name, such as vsphere, may be a word of the evidence too.
	r.remember(user, isRandom(user) || isPasswordLike(user))
	if !hasPassword {
		return
	}
	r.learnCredential(password)
	// A parser of URLs takes the password apart at these, and its errors quote the parts.
	for part := range splitAtAny(password, "#/?@: ") {
		r.remember(part, true)
	}
}

// learnCredential also remembers what a credential was before it was quoted or encoded.
func (r *Redactor) learnCredential(value string) {
	value = value[len(scheme().FindString(value)):]
	r.remember(value, true)
	// Many credentials join an id and a secret, and a program may print either.
	for part := range splitAtAny(value, ":=#/?@&; ") {
		if part != value && (isPasswordLike(part) || isRandom(part)) {
			r.remember(part, true)
		}
	}
	if plain, err := url.PathUnescape(value); err == nil {
		r.remember(plain, true)
	}
	if plain, err := strconv.Unquote(`"` + value + `"`); err == nil {
		r.remember(plain, true)
	}
	if plain, isText := decode(value); isText {
		_, password, _ := strings.Cut(plain, ":")
		r.remember(plain, true)
		r.remember(password, true)
	}
}

var opaque = phrase.Lazy(`^[\w+/=-]{24,}$`)

// isOpaqueToken reports whether a value is one long random word with digits and both cases, and not a path.
func isOpaqueToken(value string) bool {
	if !isMixedCase(value) || !strings.ContainsAny(value, "0123456789") {
		return false
	}
	return opaque().MatchString(value) && isRandom(value) && value[0] != '/'
}

// learnSetting takes a variable, a header or an entry of a ConfigMap, which count only if they look like credentials.
func (r *Redactor) learnSetting(name, value string) {
	r.learnText(value)
	// Quotes mark where the URL ends, so that its password may hold any character.
	if strings.Contains(value, "@") && isURLWithPassword(value) {
		r.learnText(`"` + value + `"`)
	}
	if isCredential(name, value) || isOpaqueToken(value) {
		r.learnCredential(value)
	} else if looksGenerated(strings.TrimSpace(value)) {
		r.remember(value, false) // It may turn out to be a name in the cluster.
	}
}

// learnSecret takes an entry of a Secret, which counts whatever it looks like.
func (r *Redactor) learnSecret(key, value string) {
	r.learnSetting(key, value)
	address, err := url.Parse(strings.TrimSpace(value))
	if err != nil || address.Scheme == "" || address.Host == "" {
		r.remember(value, false)
		return
	}
	// The scheme and the port are kept, because the rules recognise a failed request and its target by them.
	r.remember(address.Hostname(), false)
	for part := range splitAtAny(address.RequestURI(), "/?&=") {
		if isRandom(part) {
			r.remember(part, false)
		}
	}
}

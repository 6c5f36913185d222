package redact

import (
	"encoding/base64"
	"encoding/json"
	"net/url"
	"strconv"
	"strings"
)

// A secret is what is known about a value that has to go wherever it stands.
type secret struct {
	// credential is false for the rest of a Secret, such as a region or a user's name.
	credential bool
	random     bool
	// word limits it to where it is no part of a longer one.
	word bool
	// public means that it is also a name in the cluster, so that removing it would hide nothing.
	public bool
}

// remember learns a value and the forms in which programs print it.
func (r *Redactor) remember(value string, credential bool) {
	const shortest, shortestNumber, longest = 6, 8, 1 << 14
	value = strings.TrimSpace(value)
	if len(value) < shortest || len(value) > longest || isHarmless(value) || isCommon(value) || isWellKnownHost(value) || strings.Contains(value, Marker) {
		return
	}
	isNumber := strings.Trim(value, "0123456789") == ""
	if old, has := r.known.entries[value]; (has && (old.credential || !credential)) || (isNumber && !credential && len(value) < shortestNumber) {
		return
	}
	s := secret{credential: credential, random: isRandom(value)}
	s.word = !s.random && (isNumber || wordy().MatchString(value))
	r.hasWeak = r.hasWeak || !s.random || !credential
	inJSON, _ := json.Marshal(value) // A string always encodes.
	inGo := strconv.Quote(value)
	for _, form := range []string{
		value, url.QueryEscape(value), url.PathEscape(value), url.User(value).String(), string(inJSON[1 : len(inJSON)-1]), inGo[1 : len(inGo)-1],
	} {
		r.known.put(form, s)
	}
	for _, encoding := range []*base64.Encoding{base64.StdEncoding, base64.RawStdEncoding, base64.RawURLEncoding} {
		r.known.put(encoding.EncodeToString([]byte(value)), secret{credential: true, random: true})
	}
}

// learnText remembers the credentials that patterns find in text.
func (r *Redactor) learnText(text string) {
	if len(text) < prefixLength || r.isPlain(text) {
		return
	}
	text = withoutColours(text)
	for _, s := range new(Redactor).find(text) {
		value := text[s.start:s.end]
		switch {
		case s.local:
			continue
		case s.sort == privateKeys || strings.Contains(value, "\n"):
			for _, line := range keyLines().FindAllString(strings.ReplaceAll(value, `\n`, "\n"), -1) {
				r.remember(line, true)
			}
			continue
		case s.sort == encoded:
			decoded, _ := decode(value)
			r.learnText(decoded)
		}
		r.learnCredential(value)
	}
}

// learnCredential also remembers what a credential was before it was quoted or encoded.
func (r *Redactor) learnCredential(value string) {
	value = value[len(scheme().FindString(value)):]
	r.remember(value, true)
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

var opaque = lazy(`^[\w+/=-]{24,}$`)

// learnSetting takes a variable, a header or an entry of a ConfigMap, which count only if they look like credentials.
func (r *Redactor) learnSetting(name, value string) {
	r.learnText(value)
	mixed := isMixed(value) && strings.ContainsAny(value, "0123456789")
	if isCredential(name, value) || (mixed && opaque().MatchString(value) && isRandom(value) && value[0] != '/') {
		r.learnCredential(value)
	} else if isDrawn(strings.TrimSpace(value)) {
		r.remember(value, false) // It may yet be a name in the cluster.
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
	// The rules tell a failed request, and whom it was for, by the scheme and the port.
	r.remember(address.Hostname(), false)
	for part := range strings.FieldsFuncSeq(address.RequestURI(), func(r rune) bool { return strings.ContainsRune("/?&=", r) }) {
		if isRandom(part) {
			r.remember(part, false)
		}
	}
}

func (r *Redactor) findKnown(text string) []span {
	var found []span
	for start, value := range r.known.in(text) {
		s, end := r.known.entries[value], min(len(text), start+len(value))
		// A mere word that is no credential goes only where it is given as a value.
		isValue := start > 0 && strings.IndexByte(`"'=:`, text[start-1]) >= 0
		if !s.public && (!s.word || (standsAlone(text, start, end) && (s.credential || isValue || value == text))) {
			found = append(found, span{start: start, end: end, sort: copies})
		}
	}
	return found
}

// spare marks the known values that the objects' structure shows anyway, such as a namespace or a provider's name.
func (r *Redactor) spare(field, text string) string {
	var spares func(secret) bool
	switch field {
	case "Name", "GenerateName", "Namespace", "NodeName", "Image", "SecretName", "ServiceAccountName", "Pod", "Container":
		spares = func(s secret) bool { return !s.credential || !s.random }
	case enum, "Kind", "Reason", "Key", "Keys", "MountPath", "SubPath":
		spares = func(s secret) bool { return !s.random }
	case "Labels", "NodeSelector", "Args", "Command", "Path", "Address", "ClusterIP", "PodCIDR", "ProviderID":
		spares = func(s secret) bool { return !s.credential && !s.random }
	default:
		return text
	}
	for start, value := range r.known.in(text) {
		if s := r.known.entries[value]; spares(s) && strings.HasPrefix(text[start:], value) && (!s.word || standsAlone(text, start, start+len(value))) {
			s.public = true
			r.known.entries[value] = s
		}
	}
	return text
}

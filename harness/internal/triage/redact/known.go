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
	// short limits it to where it is no part of an address, a time or a name either.
	short bool
	// piece means that it is a few characters of a credential, so that the whole word around it goes.
	piece bool
	// public means that it is also a name in the cluster, so that removing it would hide nothing.
	public bool
}

// remember learns a value and the forms in which programs print it.
func (r *Redactor) remember(value string, credential bool) {
	const shortestOnItsOwn, shortestNumber, longest = 6, 8, 1 << 14
	value = strings.TrimSpace(value)
	if len(value) < prefixLength || len(value) > longest || strings.Contains(value, Marker) {
		return
	}
	old, isKnown := r.known.entries[value]
	if isKnown && !old.piece && (old.credential || !credential) {
		return
	}
	isNumber := strings.Trim(value, "0123456789") == ""
	isShort := len(value) < shortestOnItsOwn || (isNumber && !credential && len(value) < shortestNumber)
	if (isShort && !credential) || isHarmless(value) || isCommon(value) || isWellKnownHost(value) {
		return
	}
	s := secret{credential: credential, random: isRandom(value), short: isShort}
	s.word = !s.random && (isNumber || isShort || wordy().MatchString(value))
	inJSON, _ := json.Marshal(value) // A string always encodes.
	inGo := strconv.Quote(value)
	forms := []string{
		value, url.QueryEscape(value), url.PathEscape(value), url.User(value).String(),
		string(inJSON[1 : len(inJSON)-1]), inGo[1 : len(inGo)-1],
	}
	for _, form := range forms {
		r.known.put(form, s)
	}
	for _, encoding := range []*base64.Encoding{base64.StdEncoding, base64.RawStdEncoding, base64.RawURLEncoding} {
		r.known.put(encoding.EncodeToString([]byte(value)), secret{credential: true, random: true, word: isShort})
	}
	r.rememberPieces(value)
}

// rememberPieces lets a random value be found where only a part of it was printed.
func (r *Redactor) rememberPieces(value string) {
	// Longer values are files, whose credentials are learnt one by one.
	const pieceLength, fewestChanges, longest = 8, 3, 256
	if len(value) > longest || strings.ContainsAny(value, " \n") || !isRandom(value) {
		return
	}
	for _, run := range runsOf(value, isAlphanumeric) {
		for end := pieceLength; end <= len(run); end++ {
			piece := run[end-pieceLength : end]
			_, isKnown := r.known.entries[piece]
			if !isKnown && changesOfClass(piece) >= fewestChanges {
				r.known.put(piece, secret{piece: true})
			}
		}
	}
}

// learnText remembers the credentials that patterns find in text.
func (r *Redactor) learnText(text string) {
	if len(text) < prefixLength || r.isPlain(text) {
		return
	}
	text = withoutColours(text)
	for _, s := range new(Redactor).findInQuote(text) {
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
		r.learnSpan(text, s)
	}
}

func (r *Redactor) learnSpan(text string, s span) {
	value := text[s.start:s.end]
	user, password, hasPassword := strings.Cut(value, ":")
	if s.sort != urlCredentials {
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
	for part := range strings.FieldsFuncSeq(password, func(r rune) bool { return strings.ContainsRune("#/?@: ", r) }) {
		r.remember(part, true)
	}
}

// learnCredential also remembers what a credential was before it was quoted or encoded.
func (r *Redactor) learnCredential(value string) {
	value = value[len(scheme().FindString(value)):]
	r.remember(value, true)
	// Many credentials join an id and a secret, and a program may print either.
	for part := range strings.FieldsFuncSeq(value, func(r rune) bool { return strings.ContainsRune(":=#/?@&; ", r) }) {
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

var opaque = lazy(`^[\w+/=-]{24,}$`)

// learnSetting takes a variable, a header or an entry of a ConfigMap, which count only if they look like credentials.
func (r *Redactor) learnSetting(name, value string) {
	r.learnText(value)
	// A value that is one URL has no end to guess at, whatever its password holds.
	if strings.Contains(value, "@") && isURLWithPassword(value) {
		r.learnText(`"` + value + `"`)
	}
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
		if s.public || !s.countsAt(text, start, end) {
			continue
		}
		for s.piece && !standsAlone(text, start, len(text)) {
			start--
		}
		for s.piece && !standsAlone(text, 0, end) {
			end++
		}
		found = append(found, span{start: start, end: end, sort: copies})
	}
	return found
}

// countsAt reports whether text[start:end], which spells the secret, is more than a coincidence.
func (s secret) countsAt(text string, start, end int) bool {
	if !s.word {
		return true
	}
	if !standsAlone(text, start, end) {
		return false
	}
	before, after := text[max(0, start-2):start], text[end:min(len(text), end+2)]
	if s.short && (joinedBefore().MatchString(before) || joinedAfter().MatchString(after)) {
		return false
	}
	// What may be a mere word of a message goes only where it is given as a value.
	mayBeMereWord := !s.credential || (s.short && wordy().MatchString(text[start:end]))
	isValue := (start > 0 && strings.IndexByte(`"'=:`, text[start-1]) >= 0) || end-start == len(text)
	return !mayBeMereWord || isValue
}

var (
	joinedBefore = lazy(`^[\w\]][.:/_-]$`)
	joinedAfter  = lazy(`^[.:/_-]\w$`)
)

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
		s := r.known.entries[value]
		isShown := strings.HasPrefix(text[start:], value) && (!s.word || standsAlone(text, start, start+len(value)))
		if isShown && spares(s) {
			s.public = true
			r.known.entries[value] = s
		}
	}
	return text
}

package redact

import (
	"encoding/base64"
	"encoding/json"
	"net/url"
	"strconv"
	"strings"

	"github.com/ccm-repro/ccm-repro/harness/internal/text/phrase"
)

// A secret is what is known about a value that has to be removed wherever it appears.
type secret struct {
	// credential is false for the rest of a Secret, such as a region or a user's name.
	credential bool
	random     bool
	// word means that it is not removed from within a longer word.
	word bool
	// short means that it is not removed from within an address, a time or a name either.
	short bool
	// piece means that it is a few characters of a credential, so that the whole word around it is removed.
	piece bool
	// public means that it is also a name in the cluster, so that removing it would hide nothing.
	public bool
}

// remember learns a value and the forms in which programs print it.
func (r *Redactor) remember(value string, credential bool) {
	const (
		shortestOnItsOwn = 6
		shortestNumber   = 8
		longest          = 1 << 14
	)
	value = strings.TrimSpace(value)
	if len(value) < prefixLength || len(value) > longest || strings.Contains(value, Marker) {
		return
	}
	old, isKnown := r.known.entries[value]
	becomesCredential := credential && !old.credential
	if isKnown && !old.piece && !becomesCredential {
		return
	}
	isNumber := strings.Trim(value, "0123456789") == ""
	isShortNumber := isNumber && len(value) < shortestNumber
	isShort := len(value) < shortestOnItsOwn || (isShortNumber && !credential)
	if isShort && !credential {
		return
	}
	if isHarmless(value) || isCommon(value) || isWellKnownHost(value) {
		return
	}
	s := secret{credential: credential, random: isRandom(value), short: isShort}
	couldBeOrdinaryText := isNumber || isShort || naturalWord().MatchString(value)
	s.word = couldBeOrdinaryText && !s.random
	inJSON, _ := json.Marshal(value) // A string always encodes.
	inGo := strconv.Quote(value)
	forms := []string{
		value,
		url.QueryEscape(value),
		url.PathEscape(value),
		url.User(value).String(),
		string(inJSON[1 : len(inJSON)-1]),
		inGo[1 : len(inGo)-1],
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
	const (
		pieceLength   = 8
		fewestChanges = 3
		longest       = 256 // Longer values are files, whose credentials are learnt one by one.
	)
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

func (r *Redactor) findKnown(text string) []span {
	var found []span
	for start, value := range r.known.in(text) {
		s := r.known.entries[value]
		end := min(len(text), start+len(value))
		if s.public || !s.isRealMatch(text, start, end) {
			continue
		}
		for s.piece && !isWholeWord(text, start, len(text)) {
			start--
		}
		for s.piece && !isWholeWord(text, 0, end) {
			end++
		}
		found = append(found, span{start: start, end: end, category: copies})
	}
	return found
}

// isRealMatch reports whether text[start:end], which spells the secret, is more than a coincidence.
func (s secret) isRealMatch(text string, start, end int) bool {
	if !s.word {
		return true
	}
	if !isWholeWord(text, start, end) {
		return false
	}
	before := text[max(0, start-2):start]
	after := text[end:min(len(text), end+2)]
	if s.short && (joinedBefore().MatchString(before) || joinedAfter().MatchString(after)) {
		return false
	}
	// What may be an ordinary word of a message is removed only where it is given as a value.
	mayBeOrdinaryWord := !s.credential || (s.short && naturalWord().MatchString(text[start:end]))
	isValue := (start > 0 && strings.IndexByte(`"'=:`, text[start-1]) >= 0) || end-start == len(text)
	return !mayBeOrdinaryWord || isValue
}

var (
	joinedBefore = phrase.Lazy(`^[\w\]][.:/_-]$`)
	joinedAfter  = phrase.Lazy(`^[.:/_-]\w$`)
)

// markPublic marks the known values that the objects' structure shows anyway, such as a namespace or a provider's name.
func (r *Redactor) markPublic(field, text string) string {
	var becomesPublic func(secret) bool
	switch field {
	case "Name", "GenerateName", "Namespace", "NodeName", "Image", "SecretName", "ServiceAccountName", "Pod", "Container":
		becomesPublic = func(s secret) bool { return !s.credential || !s.random }
	case enumField, "Kind", "Reason", "Key", "Keys", "MountPath", "SubPath":
		becomesPublic = func(s secret) bool { return !s.random }
	case "Labels", "NodeSelector", "Args", "Command", "Path", "Address", "ClusterIP", "PodCIDR", "ProviderID":
		becomesPublic = func(s secret) bool { return !s.credential && !s.random }
	default:
		return text
	}
	for start, value := range r.known.in(text) {
		s := r.known.entries[value]
		isShown := strings.HasPrefix(text[start:], value) && (!s.word || isWholeWord(text, start, start+len(value)))
		if isShown && becomesPublic(s) {
			s.public = true
			r.known.entries[value] = s
		}
	}
	return text
}

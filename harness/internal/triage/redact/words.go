package redact

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// lazy keeps a pattern's cost out of every command's start.
func lazy(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

// A suspicion is how strongly a name says that its value is a credential.
type suspicion int

const (
	innocent suspicion = iota
	// A flag with no telling name counts if its value cannot be a name or an id.
	anyFlag
	// A possible name, such as key or signature, counts if its value looks random.
	possible
	// A likely name, such as --key or ZORK_KEY, counts unless its value reads as the name of something.
	likely
	certain
	// A password is chosen by a person, so it may have spaces, or look like a switch or a path.
	password
)

var (
	nameHints = []string{
		"pass", "pw", "pin", "token", "secret", "cred", "key", "auth", "cookie", "sig", "dsn",
		"connection", "psk", "jwt", "bearer", "pat", "hmac", "salt", "ak", "sk", "otp",
	}
	// Flags that end so hold no credential, however random their values look.
	publicEndings = []string{
		"id", "ids", "name", "namespace", "hash", "version", "file", "path", "dir", "image", "tag", "group", "gates", "controllers",
	}
	camelHump = lazy(`([a-z0-9])([A-Z])`)
	// These see a name in lower case, with hyphens between its words.
	passwordName = lazy(`(password|passwd|passphrase|passcode|passwort)s?(-|\d|$)|(^|-|user|admin|root|db|proxy)(pass|pwd|pw)(-?\d+)?$`)
	// A variable often ends in what its credential is for, as TOKEN_STAGING does.
	credentialVariable = lazy(`^([A-Z0-9]+_)*(TOKEN|SECRET|API_?KEY)(_[A-Z0-9]+)+$`)
	// Such a flag names the Secret that holds the credential, or its key there.
	secretReference = lazy(`(config|credentials|creds|tls|cert)-secret$|password-key$`)
	keySetting      = lazy(`^(--([\w-]+-)?key|[A-Z0-9_]+_KEY)$`)
	otherKey        = lazy(`(?i)taint|label|annotation|topology|selector|tag|config|cache`)
	certainName     = lazy(`(token|secret|credentials?|authorization|cookie|connection-?string|secret-?id|access-?key-?id|` +
		`(^|-)(pin|creds|auth|dsn|psk|jwt|pat|otp|bearer)|` +
		`(secret|access|private|priv|client|api|account|auth|license|encryption|signing|shared|master|app|application|consumer|` +
		`subscription|session|certificate|hmac)-?key)` +
		`(-?(\d+|value|data|string|json|b64|base64))?$`)
	possibleName = lazy(`passw|token|secret|credential|(^|-)(keys?|sig|signature|hmac|salt|ak|sk|aksk)(-|$)`)
	// A switch, or the name of the place where a credential is.
	innocentName = lazy(`^(use|enable|disable|allow|skip|no|require|automount)-|pull-?secret$|-env$|` +
		`(file|path|dir|name|namespace|ref|url|uri|endpoint|type|hash|uid|version|public-key|-go|` +
		`ttl|timeout|expiry|expiration|duration|seconds|length|policy|enabled|required|audience|issuer|method|mode|stdin)s?$`)
)

func suspect(name string) suspicion {
	lower, otherwise := strings.ToLower(name), innocent
	endsWith := func(ending string) bool { return strings.HasSuffix(lower, ending) }
	if strings.HasPrefix(name, "--") && !slices.ContainsFunc(publicEndings, endsWith) {
		otherwise = anyFlag
	}
	if !slices.ContainsFunc(nameHints, func(hint string) bool { return strings.Contains(lower, hint) }) {
		return otherwise
	}
	isVariable := credentialVariable().MatchString(name) && !strings.HasSuffix(name, "_ID")
	isSettingOfKey := keySetting().MatchString(name) && !otherKey().MatchString(name)
	name = strings.ToLower(camelHump().ReplaceAllString(name, "$1-$2"))
	name = strings.Join(strings.FieldsFunc(name, isNoAlphanumeric), "-")
	switch {
	case innocentName().MatchString(name):
		return innocent
	case secretReference().MatchString(name):
		return likely
	case passwordName().MatchString(name):
		return password
	case certainName().MatchString(name) || isVariable:
		return certain
	case isSettingOfKey:
		return likely
	case possibleName().MatchString(name):
		return possible
	}
	return otherwise
}

// isCredential judges a value by the name that it goes under.
func isCredential(name, value string) bool { return suspect(name).condemns(value) }

func (s suspicion) condemns(value string) bool {
	switch s {
	case anyFlag:
		return (isMixed(value) && isDrawn(value)) || isStrongPassword(value)
	case possible:
		looksTheRole := isRandom(value) || isDrawn(value) || isStrongPassword(value)
		return looksTheRole && !strings.ContainsAny(value, " \n") && !isHarmless(value)
	case likely:
		isName := isProse(value) || notPassword().MatchString(value)
		return possible.condemns(value) || (!isName && !isHarmless(value))
	case certain:
		return !isHarmless(value)
	case password:
		return !isAbsent(value) && !isSystemPath(value)
	default:
		return false
	}
}

var (
	setting = lazy(`^(?i:true|false|true\|false|yes|no|on|off|none|null|nil|-?\d{1,5}|(\d+(\.\d+)?(ms|s|m|h))+)$`)
	onOrOff = lazy(`^(?i:true|false|true\|false|yes|no|on|off|none|enabled|disabled|[01])$`)
	version = lazy(`^(latest|v\d{1,3}(\.\d{1,3}){0,2})$`)
	// A reference to a variable, a placeholder or a mask.
	pointer = lazy(`^((?i:bearer|basic|token) )?(\$[A-Z_][A-Z0-9_]*|\$\{\w+\}|\$\([^)]*\)|\$\((cat|<)|\{\{([ .$-].*)?|` +
		`<[a-zA-Z _-]+>|<(set|nil)\b.*|%[sqv]|\*+|\.\.\.|…|\[?(?i:redacted|masked|hidden)\]?)$|` +
		`^(VALUE|FILE|PATH|null|nil)$`)
	systemPath = lazy(`^/(etc|var|run|opt|mnt|tmp|home|root|srv|usr|secrets?)(/[\w.-]+)*$`)
	location   = lazy(`^(\.{0,2}(/[a-z0-9._-]+){2,}/?|\./[a-z0-9._-]+|[\w./-]+\.(key|pem|crt|json|ya?ml|conf|ini)|` +
		`kube-system/[a-z0-9.-]+)$`)
	uuid = lazy(`(?i)[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}`)
	// Words as people and programs write them: lower-case, Capitalised, or in CamelCase.
	wordy = lazy(`^([A-Z]?[a-z]+([A-Z][a-z]{2,})*|[A-Z]{1,11})$`)
)

// isAbsent reports whether a value only stands for one that is elsewhere.
func isAbsent(value string) bool {
	return strings.TrimSpace(value) == "" || pointer().MatchString(value)
}

func isSystemPath(value string) bool {
	return systemPath().MatchString(value) && len(mixedCaseParts(value)) == 0
}

// isHarmless reports whether a value is absent, a switch, an image's tag, or the place where a credential is.
func isHarmless(value string) bool {
	isPlace := (location().MatchString(value) && !isRandom(value)) || isSystemPath(value)
	return isAbsent(value) || onOrOff().MatchString(value) || version().MatchString(value) || isPlace
}

// isRandom reports whether a part of value is more likely drawn by a machine than chosen as a name.
func isRandom(value string) bool {
	// A pod template's hash has ten characters, and few words have twenty.
	const hashLength, wordLength = 10, 20
	for run := range strings.FieldsFuncSeq(value, isNoAlphanumeric) {
		if len(run) > hashLength+1 && (!wordy().MatchString(run) || (len(run) >= wordLength && run == strings.ToLower(run))) {
			return true
		}
	}
	return strings.Count(value, "-") >= 4 && uuid().MatchString(value)
}

// symbols are those that passwords have, and names do not.
const symbols = "!@#$%^&*?"

var (
	unbroken    = lazy(`^[\w+!#$%^&*?-][\w+/!@#$%^&*?-]{15,}=*$`)
	oneCaseKey  = lazy(`^([a-z0-9]{20,}|[A-Z0-9]{20,})$`)
	notPassword = lazy(`^(?i:base64|sha\d+|md5|utf-?8|argon2\w*|pbkdf2)$|^[a-z0-9.]+([/:_-][a-z0-9.]+)+$|^[\w.-]+=[^=]|` +
		`^[$(\[{<]|://|^\S+@\S+\.[a-z]+$`)
)

func isMixed(value string) bool {
	return value != strings.ToLower(value) && value != strings.ToUpper(value)
}

// isDrawn is stricter than isRandom, for a value that has little but its looks against it.
func isDrawn(value string) bool {
	if !unbroken().MatchString(value) || errorCode().MatchString(value) {
		return false
	}
	if !isMixed(value) {
		return oneCaseKey().MatchString(value) && strings.ContainsAny(value, "0123456789") && strings.Trim(value, "0123456789") != ""
	}
	// Words keep to small letters for longer than chance does.
	letters := strings.Join(strings.FieldsFunc(value, isNoAlphanumeric), "")
	separators := strings.Count(value, "-") + strings.Count(value, "_")
	return changesOfClass(letters)*3 >= len(letters) && separators*8 <= len(value) && !wordy().MatchString(letters)
}

// isPasswordLike reports whether a word has letters, and the digits or symbols that a rule for passwords asks for.
func isPasswordLike(word string) bool {
	const shortest = 6
	return len(word) >= shortest && strings.ToLower(word) != strings.ToUpper(word) &&
		strings.ContainsAny(strings.TrimRight(word, "!?"), "0123456789"+symbols) && !notPassword().MatchString(word)
}

// isStrongPassword reports whether a word has both cases, a digit and a symbol, as few names do.
func isStrongPassword(word string) bool {
	hasEverything := isMixed(word) && strings.ContainsAny(word, "0123456789") && strings.ContainsAny(word, symbols)
	return hasEverything && isPasswordLike(word) && !strings.ContainsAny(word, " \n:/") && !strings.Contains(word, Marker)
}

// Words that Kubernetes' and providers' messages are made of. Where one follows "token:", a sentence goes on,
// and where one is a Secret's value, removing it everywhere would hide nothing and destroy the evidence.
var commonWords = sync.OnceValue(func() []string {
	return strings.Fields(`a access account address admin already an and any api are argument arguments as at auth authenticate authentication
		authorization available bad basic be bearer because bind but by call can canceled cannot certificate check client cloud cluster
		code command config configmap configmaps configuration connect connection container context controller could couldn't create
		credential credentials deadline default defined delete denied dial did directory disabled do does empty enabled endpoint eof err error
		exceeded exec executable exist expected expired external failed failure fatal feature file find flag for forbidden format found from
		gate get given got has have header host http https illegal image in incorrect init initialized instance instances internal invalid is
		it key kube-system kubelet kubernetes lease leases length list lookup malformed manager manifest match may metadata missing must name namespace needs
		network no node nodes not of oauth2 ok only open operation option optional or panic parse password patch permission please pod
		post probe provided provider providers pull put read reference refused request required requires resource response route routes rpc
		scheme secret secrets server service set should signature socket stat status string strings such syncing system taint tcp that the this timeout tls to
		token tokens too type unable unauthorized unavailable unexpected uninitialized unknown unreachable unrecognized unset unsupported update
		use used user username valid value volume was watch when while will with x509`)
})

func isCommon(word string) bool { return slices.Contains(commonWords(), strings.ToLower(word)) }

var errorCode = lazy(`^(AADSTS\d+|[\w.]*(Error|Exception|Fail(ed|ure)|NotFound|Denied)|` +
	`(Invalid|Unauthorized|Expired|Missing|No)([A-Z][A-Za-z]+|[A-Z][A-Za-z]*\d{1,3}([A-Z][a-z]{2,})*)|(invalid|unauthorized|access|expired)(_[a-z]+\d{0,3})+)$`)

var failureWord = lazy(`(?i)\b(fail|invalid|refus|denied|error|unauthori|forbidden|reject|incorrect|incomplete|wrong|expired|` +
	`missing|empty|required|mismatch|unable|cannot|timeout|timed out|exceeded|unexpected|unknown|unavailable|malformed|` +
	`too (short|long|many)|(not|no|eof|must|bad|40\d)\b)`)

// tellsOfFailure reports whether the start of a text has a word that errors have.
func tellsOfFailure(text string) bool {
	const reach = 160
	return failureWord().MatchString(text[:min(len(text), reach)])
}

// isProse reports whether a word is more likely the next of a sentence than a value.
func isProse(word string) bool {
	word = strings.Trim(word, "().,")
	return isCommon(word) || errorCode().MatchString(word)
}

func isAlphanumeric(b byte) bool { return isDigit(b) || (b|0x20 >= 'a' && b|0x20 <= 'z') }

func isNoAlphanumeric(r rune) bool { return r > 'z' || !isAlphanumeric(byte(r)) }

func isDigit(b byte) bool { return b >= '0' && b <= '9' }

// standsAlone reports whether text[start:end] is no part of a longer word.
func standsAlone(text string, start, end int) bool {
	return (start == 0 || !isAlphanumeric(text[start-1]) || isEscape(text, start-2)) && (end == len(text) || !isAlphanumeric(text[end]))
}

// isEscape reports whether a line break or a tab is written out at i, as in a quoted string.
func isEscape(text string, i int) bool {
	return i >= 0 && i+1 < len(text) && text[i] == '\\' && strings.IndexByte("nrt", text[i+1]) >= 0
}

package redact

import (
	"slices"
	"strings"

	"github.com/ccm-repro/ccm-repro/harness/internal/text/phrase"
)

// A sensitivity says how strongly a name suggests that its value is a credential. The levels are in rising order.
type sensitivity int

const (
	notSecret sensitivity = iota
	// unknownFlag is a flag whose name says nothing. Its value is a credential if it cannot be a name or an id.
	unknownFlag
	// possiblySecret is a name such as key or signature. Its value is a credential if it looks random.
	possiblySecret
	// likelySecret is a name such as --key or ZORK_KEY. Its value is a credential unless it reads as the name of something.
	likelySecret
	// certainlySecret is a name such as token. Its value is a credential unless it is a switch, a path or a placeholder.
	certainlySecret
	// userPassword is the name of a password. A person chooses that, so it may have spaces, or look like a switch or a path.
	userPassword
)

var (
	// A sensitive name has one of these, which are cheaper to look for than the patterns.
	nameHints = []string{
		"pass", "pw", "pin", "token", "secret", "cred", "key", "auth", "cookie", "sig", "dsn",
		"connection", "psk", "jwt", "bearer", "pat", "hmac", "salt", "ak", "sk", "otp",
	}
	// Flags with these endings hold no credential, however random their values look.
	publicEndings = []string{
		"id", "ids", "name", "namespace", "hash", "version", "file", "path", "dir", "image", "tag", "group", "gates", "controllers",
	}
	camelHump = phrase.Lazy(`([a-z0-9])([A-Z])`)
	// The patterns whose names end in "Name", and secretReference, are matched against a name in kebab case.
	passwordName = phrase.Lazy(passwordNoun, shortPasswordNoun)
	// A variable often ends in what its credential is for, as TOKEN_STAGING does.
	credentialVariable = phrase.Lazy(`^([A-Z0-9]+_)*(TOKEN|SECRET|API_?KEY)(_[A-Z0-9]+)+$`)
	// Such a flag names the Secret that holds the credential, or its key there.
	secretReference = phrase.Lazy(`(config|credentials|creds|tls|cert)-secret$|password-key$`)
	keySetting      = phrase.Lazy(`^(--([\w-]+-)?key|[A-Z0-9_]+_KEY)$`)
	otherKey        = phrase.Lazy(`(?i)taint|label|annotation|topology|selector|tag|config|cache`)
	certainName     = phrase.Lazy(group(credentialNoun, shortCredentialNoun, credentialKey) + valueSuffix + `$`)
	possibleName    = phrase.Lazy(`passw|token|secret|credential|(^|-)(keys?|sig|signature|hmac|salt|ak|sk|aksk)(-|$)`)
	// A switch, or the name of the place where a credential is.
	notSecretName = phrase.Lazy(switchPrefix, `pull-?secret$`, `-env$`, group(locationWord, optionWord)+`s?$`)
)

// These are the parts of passwordName, certainName and notSecretName.
const (
	passwordNoun      = `(password|passwd|passphrase|passcode|passwort)s?(-|\d|$)`
	shortPasswordNoun = `(^|-|user|admin|root|db|proxy)(pass|pwd|pw)(-?\d+)?$`

	credentialNoun      = `token|secret|credentials?|authorization|cookie|connection-?string|secret-?id|access-?key-?id`
	shortCredentialNoun = `(^|-)(pin|creds|auth|dsn|psk|jwt|pat|otp|bearer)`
	credentialKey       = `(secret|access|private|priv|client|api|account|auth|license|encryption|signing|shared|master|` +
		`app|application|consumer|subscription|session|certificate|hmac)-?key`
	valueSuffix = `(-?(\d+|value|data|string|json|b64|base64))?`

	switchPrefix = `^(use|enable|disable|allow|skip|no|require|automount)-`
	locationWord = `file|path|dir|name|namespace|ref|url|uri|endpoint`
	optionWord   = `type|hash|uid|version|public-key|-go|` +
		`ttl|timeout|expiry|expiration|duration|seconds|length|policy|enabled|required|audience|issuer|method|mode|stdin`
)

// sensitivityOf classifies the name of a flag, a variable or a field.
func sensitivityOf(name string) sensitivity {
	lower := strings.ToLower(name)
	fallback := notSecret
	endsWith := func(ending string) bool { return strings.HasSuffix(lower, ending) }
	if strings.HasPrefix(name, "--") && !slices.ContainsFunc(publicEndings, endsWith) {
		fallback = unknownFlag
	}
	if !containsAny(lower, nameHints) {
		return fallback
	}
	isVariable := credentialVariable().MatchString(name) && !strings.HasSuffix(name, "_ID")
	isSettingOfKey := keySetting().MatchString(name) && !otherKey().MatchString(name)
	name = kebabCase(name)
	switch {
	case notSecretName().MatchString(name):
		return notSecret
	case secretReference().MatchString(name):
		return likelySecret
	case passwordName().MatchString(name):
		return userPassword
	case certainName().MatchString(name) || isVariable:
		return certainlySecret
	case isSettingOfKey:
		return likelySecret
	case possibleName().MatchString(name):
		return possiblySecret
	}
	return fallback
}

func kebabCase(name string) string {
	name = camelHump().ReplaceAllString(name, "$1-$2")
	words := strings.FieldsFunc(strings.ToLower(name), isNotAlphanumeric)
	return strings.Join(words, "-")
}

// isCredential reports whether a value is a credential, given its name.
func isCredential(name, value string) bool { return sensitivityOf(name).isCredentialValue(value) }

// isCredentialValue reports whether a value is a credential, under a name of this sensitivity.
func (s sensitivity) isCredentialValue(value string) bool {
	switch s {
	case unknownFlag:
		return (isMixedCase(value) && looksGenerated(value)) || isStrongPassword(value)
	case possiblySecret:
		looksSecret := isRandom(value) || looksGenerated(value) || isStrongPassword(value)
		return looksSecret && !strings.ContainsAny(value, " \n") && !isHarmless(value)
	case likelySecret:
		isName := isMessageWord(value) || notPassword().MatchString(value)
		return possiblySecret.isCredentialValue(value) || (!isName && !isHarmless(value))
	case certainlySecret:
		return !isHarmless(value)
	case userPassword:
		return !isPlaceholder(value) && !isSystemPath(value)
	default:
		return false
	}
}

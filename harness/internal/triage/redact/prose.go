package redact

import (
	"strings"

	"github.com/ccm-repro/ccm-repro/harness/internal/text/phrase"
)

var (
	beforeValueInSentence = phrase.Lazy(`^ (?:(?:is|was):? |for \S+: )?(\\*["'\x60])?`)
	// "With password x" gives a password, as does a line of a netrc file. "Password authentication" does not.
	givesPassword = phrase.Lazy(`(?i)\b(with|using|and|login \S+|user \S+|bad|wrong|invalid|incorrect)( the)? $`)
	// "The user and password fields" mentions a password, and does not give one.
	namesBoth  = phrase.Lazy(`(?i)(user|name|login|mail) and $`)
	apiKey     = phrase.Lazy(`(?i)\b(api|access|secret)[ _-]?key$`)
	participle = phrase.Lazy(`^[a-z]+(ed|ing)$`)
)

// valueInSentence reads the value that a sentence gives a name, as in "using token x".
func (n name) valueInSentence() (span, bool) {
	const longest = 1 << 10
	rest := n.text[n.end:min(len(n.text), n.end+longest)]
	if n.level < possiblySecret || n.isFlag() || rest[0] != ' ' {
		return span{}, false
	}
	lead := beforeValueInSentence().FindStringSubmatch(rest[:min(len(rest), separatorLength)])
	at := n.end + len(lead[0])
	quote := lead[1]
	rest = rest[len(lead[0]):]
	value := unquotedWord(rest)
	if quote != "" {
		value = rest[:quotedLength(rest, quote)]
	}
	s := span{start: at, end: at + len(value), category: namedValues}
	word := strings.ToLower(n.word())
	before := n.text[max(0, n.start-separatorLength):n.start]
	isOfToken := strings.HasSuffix(word, "token") || apiKey().MatchString(before+word)
	switch {
	case n.level == userPassword && quote != "":
		return s, n.level.isCredentialValue(value)
	case isHarmless(value) || isMessageWord(value):
		return s, false
	case looksGenerated(value):
		return s, true
	case isOfToken:
		// A parser quotes a token too, but a short one.
		const shortest = 6
		isQuoted := quote != "" && len(value) >= shortest && !notPassword().MatchString(value)
		return s, isQuoted || uuid().MatchString(value) || isPasswordLike(value)
	case n.level != userPassword:
		return s, isStrongPassword(value)
	case isPasswordLike(value):
		return s, true
	}
	// Any word may be a password. But it may also be the next word of the sentence, so it is not removed from other text.
	s.local = true
	isWholeLine := startsLine(n.text, n.start) && strings.TrimSpace(firstLine(rest)) == value
	isIntroduced := givesPassword().MatchString(before) && !namesBoth().MatchString(before)
	isGiven := isWholeLine || lead[0] != " " || isIntroduced
	continuesSentence := hasFailureWord(value) || participle().MatchString(value) || phraseEnd().MatchString(value)
	return s, isGiven && !continuesSentence
}

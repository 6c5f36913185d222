package redact

import (
	"strings"

	"github.com/ccm-repro/ccm-repro/harness/internal/text/phrase"
)

// A name in a message may be an ordinary word of it. This file distinguishes a value from the words of the sentence around it.

// A diff shows this in place of each value of a Secret or a ConfigMap.
var sizeOfValue = phrase.Lazy(`^\(\d+ bytes\)$`)

// isNotValue reports whether the word after a name is the next flag or field, or the next word of a message.
func (n name) isNotValue(word, rest string, between separator) bool {
	after := rest[len(word):]
	textContinues := strings.HasPrefix(after, " ") || strings.HasPrefix(after, ":") || strings.HasPrefix(after, ", ")
	hasColon := strings.Contains(between.text, ":")
	hasGap := between.endsInSpace()
	switch {
	case word[0] == '=' || (n.level != userPassword && strings.Contains(word, "://")):
		return true
	case word[0] == '(' && sizeOfValue().MatchString(firstLine(rest)):
		return true
	case between.isSpace:
		flag, _, _ := strings.Cut(word, "=")
		usesOneHyphen := n.text[n.start+1] != '-'
		hasFlagForm := usesOneHyphen || strings.HasPrefix(word, "--") || len(flag) <= len("-v")
		isNextFlag := word[0] == '-' && hasFlagForm
		isInSentence := isMessageWord(word) && textContinues && !strings.HasPrefix(after, " -")
		return isNextFlag || isInSentence
	case strings.HasPrefix(between.text, "= ") || (hasGap && n.isFlag()):
		// The value is empty.
		return word[0] == '-' || isMessageWord(word) || strings.Contains(strings.TrimRight(word, "="), "=")
	case !hasColon || isRandom(word):
		return hasGap && errorCode().MatchString(word)
	case nextField().MatchString(rest) && (n.level != userPassword || n.followsBrace()):
		return true
	case !hasGap || between.isField:
		// A host may be named like a credential, as in auth:443.
		return n.level != userPassword && hostAndPort().MatchString(n.word()+between.text+word)
	}
	// Only "name: word" is left, which is also how one error wraps another.
	switch {
	case errorCode().MatchString(word) || numberInSentence().MatchString(rest) || fileError().MatchString(rest):
		return true
	case n.namesSecret(word, after):
		return true
	case !textContinues:
		return hasFailureWord(word)
	case n.level != userPassword && !startsLine(n.text, n.start) && n.isWordOfSentence(word):
		return true
	case n.followsAttempt():
		startsNextError := after[0] == ':' && !isPasswordLike(word)
		return isMessageWord(word) || naturalWord().MatchString(word) || startsNextError
	}
	belongsToMessage := isMessageWord(word) || hasFailureWord(word)
	return belongsToMessage && (n.level != userPassword || hasFailureWord(firstLine(rest)))
}

// fileError is what the kernel says of a path, which may well end in "secret" or "token".
var fileError = phrase.Lazy(`^(read-only file system|input/output error|device or resource busy|operation not (permitted|supported)|` +
	`permission denied|file exists|(is|not) a directory|too many (open files|levels)|no (such file|space left))`)

// followsBrace reports whether a name may be a field of a struct that Go has printed.
func (n name) followsBrace() bool {
	return strings.Contains(n.text[max(0, n.start-lookahead):n.start], "{")
}

// namesSecret reports whether a word is the name of a Secret, as in "failed to get secret: cloud-creds".
func (n name) namesSecret(word, after string) bool {
	isSought := n.followsAttempt() || strings.HasPrefix(after, " not found")
	isObjectName := objectRef().MatchString(word) && !isPasswordLike(word)
	return n.word() == "secret" && isSought && isObjectName
}

// isWordOfSentence reports whether a name is an ordinary noun, and the next word too short or too plain to be what it names.
func (n name) isWordOfSentence(next string) bool {
	const shortestToken = 8
	noun := n.word()
	isUnlikelyValue := len(next) < shortestToken || strings.EqualFold(noun, "credentials")
	return isCommon(noun) && naturalWord().MatchString(next) && isUnlikelyValue
}

const attemptVerb = `to \w+|\w+ing|cannot \w+|(could|can)(n't| not) \w+|get|fetch|read|load|parse|refresh|create|request`

var attempt = phrase.Lazy(`(?i)\b(` + attemptVerb + `)( [\w-]+){0,3} $`)

// followsAttempt reports whether a name ends a clause such as "failed to get the token", after which comes the reason.
func (n name) followsAttempt() bool {
	return attempt().MatchString(n.text[max(0, n.start-separatorLength):n.start])
}

// phraseEnd is a flag, a path, a pair, a bracket, or a mark of the shell.
var phraseEnd = phrase.Lazy(`^([-(\[{<>|\\#]|&&|\.{0,2}/)|[=:]`)

// phrase extends a value, whose first word has the given length, over the words that may be a part of it.
// An ordinary word ends the value. For a password it does so only if an error follows on the line.
func (n name) phrase(rest string, length int) string {
	clause := firstLine(rest[length:])
	for strings.HasPrefix(rest[length:], " ") {
		word := unquotedWord(rest[length+1:])
		if word == "" || phraseEnd().MatchString(word) {
			break
		}
		errorFollows := hasFailureWord(clause)
		isPair := strings.HasPrefix(rest[length+1+len(word):], ":") && !errorFollows
		belongsToMessage := isMessageWord(word) || hasFailureWord(word) || numberInSentence().MatchString(rest[length+1:])
		startsError := errorFollows && belongsToMessage
		startsSentence := n.level != userPassword && isMessageWord(word)
		if isPair || startsError || startsSentence {
			break
		}
		length += 1 + len(word)
	}
	return rest[:length]
}

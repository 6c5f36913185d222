package redact

import "strings"

// A name in a message may be a mere word of it. This file tells a value from the words of the sentence around it.

// isNoValue reports whether the word after a name is the next flag or field, or the next word of a message.
func (n name) isNoValue(word, rest string, between separator) bool {
	after := rest[len(word):]
	goesOn := strings.HasPrefix(after, " ") || strings.HasPrefix(after, ":") || strings.HasPrefix(after, ", ")
	hasColon := strings.Contains(between.text, ":")
	hasGap := strings.TrimRight(between.text, " \t") != between.text
	switch {
	case word[0] == '=' || (n.level != password && strings.Contains(word, "://")):
		return true
	case between.isSpace:
		flag, _, _ := strings.Cut(word, "=")
		isNextFlag := word[0] == '-' && (n.text[n.start+1] != '-' || strings.HasPrefix(word, "--") || len(flag) <= len("-v"))
		return isNextFlag || (isProse(word) && goesOn && !strings.HasPrefix(after, " -"))
	case strings.HasPrefix(between.text, "= ") || (hasGap && n.isFlag()):
		// The value is empty.
		return word[0] == '-' || isProse(word) || strings.Contains(strings.TrimRight(word, "="), "=")
	case !hasColon || isRandom(word):
		return hasGap && errorCode().MatchString(word)
	case nextField().MatchString(rest) && (n.level != password || strings.Contains(n.text[max(0, n.start-lookahead):n.start], "{")):
		return true
	case !hasGap || between.isField:
		// A host may be named like a credential, as in auth:443.
		return n.level != password && hostAndPort().MatchString(n.word()+between.text+word)
	}
	// Only "name: word" is left, which is also how one error wraps another.
	switch {
	case errorCode().MatchString(word) || numberInSentence().MatchString(rest):
		return true
	case n.namesSecret(word, after):
		return true
	case !goesOn:
		return tellsOfFailure(word)
	case n.level != password && !startsLine(n.text, n.start) && n.isWordOfSentence(word):
		return true
	case n.followsAttempt():
		return isProse(word) || wordy().MatchString(word) || (after[0] == ':' && !isPasswordLike(word))
	}
	return (isProse(word) || tellsOfFailure(word)) && (n.level != password || tellsOfFailure(firstLine(rest)))
}

// namesSecret reports whether a word is the name of a Secret, as in "failed to get secret: cloud-creds".
func (n name) namesSecret(word, after string) bool {
	isSought := n.followsAttempt() || strings.HasPrefix(after, " not found")
	return n.word() == "secret" && isSought && objectRef().MatchString(word) && !isPasswordLike(word)
}

// isWordOfSentence reports whether a name is a mere noun, and the next word too short or too plain to be what it names.
func (n name) isWordOfSentence(next string) bool {
	const shortestToken = 8
	noun := n.word()
	return isCommon(noun) && wordy().MatchString(next) && (len(next) < shortestToken || strings.EqualFold(noun, "credentials"))
}

var attempt = lazy(`(?i)\b(to \w+|\w+ing|cannot \w+|(could|can)(n't| not) \w+|get|fetch|read|load|parse|refresh|create|` +
	`request)( [\w-]+){0,3} $`)

// followsAttempt reports whether a name ends a clause such as "failed to get the token", after which comes the reason.
func (n name) followsAttempt() bool {
	return attempt().MatchString(n.text[max(0, n.start-separatorLength):n.start])
}

// phraseEnd is a flag, a path, a pair, a bracket, or a mark of the shell.
var phraseEnd = lazy(`^([-(\[{<>|\\#]|&&|\.{0,2}/)|[=:]`)

// phrase extends a value, whose first word has the given length, over the words that may be a part of it.
// An ordinary word ends it, but for a password in a clause that does not go on with an error.
func (n name) phrase(rest string, length int) string {
	clause := firstLine(rest[length:])
	for strings.HasPrefix(rest[length:], " ") {
		word := bare(rest[length+1:])
		if word == "" || phraseEnd().MatchString(word) {
			break
		}
		errorFollows := tellsOfFailure(clause)
		isPair := strings.HasPrefix(rest[length+1+len(word):], ":") && !errorFollows
		startsError := errorFollows && (isProse(word) || tellsOfFailure(word) || numberInSentence().MatchString(rest[length+1:]))
		startsSentence := n.level != password && isProse(word)
		if isPair || startsError || startsSentence {
			break
		}
		length += 1 + len(word)
	}
	return rest[:length]
}

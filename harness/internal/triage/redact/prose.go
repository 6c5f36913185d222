package redact

import (
	"path"
	"strings"
)

var (
	beforeToldValue = lazy(`^ (?:(?:is|was):? |for \S+: )?(\\*["'\x60])?`)
	// "With password x" gives one, as does a line of a netrc file. "Password authentication" does not.
	givesPassword = lazy(`(?i)\b(with|using|and|login \S+|user \S+|bad|wrong|invalid|incorrect)( the)? $`)
	// "The user and password fields" speaks of both, and gives neither.
	namesBoth  = lazy(`(?i)(user|name|login|mail) and $`)
	apiKey     = lazy(`(?i)\b(api|access|secret)[ _-]?key$`)
	participle = lazy(`^[a-z]+(ed|ing)$`)
	// A script prints a value into a file or a pipe.
	printed = lazy(`\b(?:echo|printf)(?: +(?:-[a-zA-Z]+|["']?%s(?:\\n)?["']?))* +(?:"([^"\n]+)"|'([^'\n]+)'|([^\s"'>|;]+)) *` +
		`(?:(?:>>?|\| *(?:sudo )?tee(?: -a)?) *["']?([^\s"';&|]+)|\|[^\n;|&]*(--password)-stdin|\|)`)
)

// toldValue reads the value that a sentence gives a name, as in "using token x".
func (n name) toldValue() (span, bool) {
	const longest = 1 << 10
	rest := n.text[n.end:min(len(n.text), n.end+longest)]
	if n.level < possible || n.isFlag() || rest[0] != ' ' {
		return span{}, false
	}
	lead := beforeToldValue().FindStringSubmatch(rest[:min(len(rest), separatorLength)])
	at, quote := n.end+len(lead[0]), lead[1]
	rest = rest[len(lead[0]):]
	value := bare(rest)
	if quote != "" {
		value = rest[:quotedLength(rest, quote)]
	}
	s := span{start: at, end: at + len(value), sort: namedValues}
	word := strings.ToLower(n.word())
	before := n.text[max(0, n.start-separatorLength):n.start]
	isOfToken := strings.HasSuffix(word, "token") || apiKey().MatchString(before+word)
	switch {
	case n.level == password && quote != "":
		return s, n.level.condemns(value)
	case isHarmless(value) || isProse(value):
		return s, false
	case isDrawn(value):
		return s, true
	case isOfToken:
		// A parser quotes a token too, but a short one.
		const shortest = 6
		isQuoted := quote != "" && len(value) >= shortest && !notPassword().MatchString(value)
		return s, isQuoted || uuid().MatchString(value) || isPasswordLike(value)
	case n.level != password:
		return s, isStrongPassword(value)
	case isPasswordLike(value):
		return s, true
	}
	// Any word may be a password. It may also be the sentence's next, which is harmless elsewhere.
	s.local = true
	isWholeLine := startsLine(n.text, n.start) && strings.TrimSpace(firstLine(rest)) == value
	isIntroduced := givesPassword().MatchString(before) && !namesBoth().MatchString(before)
	isGiven := isWholeLine || lead[0] != " " || isIntroduced
	return s, isGiven && !tellsOfFailure(value) && !participle().MatchString(value) && !phraseEnd().MatchString(value)
}

// findPrinted finds what a script writes out, if it looks random or goes to a place with a credential's name.
func findPrinted(text string) []span {
	if !strings.Contains(text, "echo ") && !strings.Contains(text, "printf ") {
		return nil
	}
	var found []span
	for _, at := range printed().FindAllStringSubmatchIndex(text, -1) {
		start, end := max(at[2], at[4], at[6]), max(at[3], at[5], at[7])
		value, target := text[start:end], text[max(0, at[8], at[10]):max(0, at[9], at[11])]
		name := strings.TrimSuffix(path.Base(target), ".txt")
		// A line of a file, such as "user = me", is for findPairs to judge.
		if isDrawn(value) || (isCredential(name, value) && value[0] != '$' && !strings.ContainsAny(strings.TrimRight(value, "="), "=[ ")) {
			found = append(found, span{start: start, end: end, sort: namedValues})
		}
	}
	return found
}

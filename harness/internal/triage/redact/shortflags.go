package redact

import (
	"path"
	"slices"
	"strings"

	"github.com/ccm-repro/ccm-repro/harness/internal/text/phrase"
)

// A one-letter flag says nothing about its value. So the value is removed, unless the flag is the library's or the value is a path.

// libraryShortFlags are the only ones that k8s.io/cloud-provider has.
var libraryShortFlags = []string{"-v", "-h"}

// These are the parts of a one-letter flag in text. The flag is one group, a separate value three, and a joined value one.
const (
	shortFlagStart = `(?:^|[\s\["'])(-[A-Za-z])`
	flagSeparator  = `(?:=|[ \t]+|\\*", ?|\r?\n[ \t]*- +)`
	separateValue  = `(?:\\*"([^"\\\n]+)|'([^'\n]+)|([^\s"'\\;|&<>\]]+))`
	joinedValue    = `([^\s"'=;\]]+)`
)

var (
	shortFlag = phrase.Lazy(`^-[A-Za-z]$`)
	// Go's own parser takes long flags after one hyphen, so a value joined to its flag has to look unlike their names.
	joinedShortFlag = phrase.Lazy(`^(-[A-Za-z])([^=\s]+)$`)
	shortFlagInText = phrase.Lazy(shortFlagStart + `(?:` + anyOf(flagSeparator+separateValue, joinedValue) + `)`)
	longNumber      = phrase.Lazy(`^\d{4,}$`)
	// -p is the usual flag for a password, so letters joined to it are a password, unless the whole is one of these long flags.
	longFlagInP = phrase.Lazy(`^-(pro|pre|pri|pol|pub|plugin|platform|parallel|p?prof|pidfile|password$|ports?$)`)
	shells      = []string{"sh", "bash", "ash", "dash", "zsh"}
)

// isSecretShortFlag reports whether a flag has one letter, and a value that has to be removed.
func isSecretShortFlag(flag, value string) bool {
	if !shortFlag().MatchString(flag) || slices.Contains(libraryShortFlags, flag) {
		return false
	}
	isNextFlag := strings.HasPrefix(value, "--") || shortFlag().MatchString(value)
	isScript := flag == "-c" && (strings.ContainsAny(value, " \n") || strings.HasPrefix(value, "/"))
	isFolder := strings.HasPrefix(value, "/") && isCommon(value[1:])
	isKept := isNextFlag || isScript || isFolder
	return !isKept && !isHarmless(value)
}

// isJoinedValue reports whether what follows a flag's letter, as in -pSecret1, is a value.
func isJoinedValue(flag, rest string) bool {
	isNumber := longNumber().MatchString(rest)
	isWord := isLetters(rest) && len(rest) >= prefixLength
	isPassword := flag == "-p" && isWord && !longFlagInP().MatchString(flag+rest)
	return isSecretShortFlag(flag, rest) && (isPasswordLike(rest) || isNumber || isPassword)
}

func isShell(program string) bool { return slices.Contains(shells, path.Base(program)) }

// findShortFlags finds the values of one-letter flags in scripts and logs.
func findShortFlags(text string) []span {
	if !mayHaveShortFlag(text) {
		return nil
	}
	const joinedValueGroup = 5
	var found []span
	for _, at := range shortFlagInText().FindAllStringSubmatchIndex(text, -1) {
		flag := text[at[2]:at[3]]
		start, end := matchedGroup(at, 2, 3, 4, joinedValueGroup)
		value := text[start:end]
		isJoined := at[2*joinedValueGroup] >= 0
		if isJoined && !isJoinedValue(flag, value) {
			continue
		}
		isWeakPassword := flag == "-p" && strings.HasPrefix(text[end:], " -")
		isInSentence := isMessageWord(value) && !isWeakPassword
		if isSecretShortFlag(flag, value) && !isInSentence {
			// Most such values are names and formats, which are harmless elsewhere.
			local := flag != "-p" && !isPasswordLike(value)
			found = append(found, span{start: start, end: end, category: flagValues, local: local})
		}
	}
	return found
}

// mayHaveShortFlag is a cheap test that saves running the pattern on most text.
func mayHaveShortFlag(text string) bool {
	for _, word := range runsOf(text, isNamePart) {
		if len(word) > 1 && word[0] == '-' && word[1] != '-' {
			return true
		}
	}
	return false
}

package redact

import (
	"path"
	"slices"
	"strings"
)

// A one-letter flag says nothing of its value, so that goes unless the flag is the library's or the value is a path.

// libraryShortFlags are the only ones that k8s.io/cloud-provider has.
var libraryShortFlags = []string{"-v", "-h"}

var (
	shortFlag = lazy(`^-[A-Za-z]$`)
	// Go's own parser takes long flags after one hyphen, so a value joined to its flag has to look unlike their names.
	joinedShortFlag = lazy(`^(-[A-Za-z])([^=\s]+)$`)
	shortFlagInText = lazy(`(?:^|[\s\["'])(-[A-Za-z])(?:(?:=|[ \t]+|\\*", ?|\r?\n[ \t]*- +)(?:\\*"([^"\\\n]+)|'([^'\n]+)|` +
		`([^\s"'\\;|&<>\]]+))|([^\s"'=;\]]+))`)
	longNumber = lazy(`^\d{4,}$`)
	// -p is the usual flag for a password, so a word after it is one unless they make one of these.
	longFlagInP = lazy(`^-(pro|pre|pri|pol|pub|plugin|platform|parallel|p?prof|pidfile|password$|ports?$)`)
	shells      = []string{"sh", "bash", "ash", "dash", "zsh"}
)

// hidesValueOf reports whether a flag has one letter, and a value that has to go.
func hidesValueOf(flag, value string) bool {
	if !shortFlag().MatchString(flag) || slices.Contains(libraryShortFlags, flag) {
		return false
	}
	isNextFlag := strings.HasPrefix(value, "--") || shortFlag().MatchString(value)
	isScript := flag == "-c" && (strings.ContainsAny(value, " \n") || strings.HasPrefix(value, "/"))
	isFolder := strings.HasPrefix(value, "/") && isCommon(value[1:])
	return !isNextFlag && !isScript && !isFolder && !isHarmless(value)
}

// isJoinedValue reports whether what follows a flag's letter, as in -pSecret1, is a value.
func isJoinedValue(flag, rest string) bool {
	isNumber := longNumber().MatchString(rest)
	isPassword := flag == "-p" && isLetters(rest) && len(rest) >= prefixLength && !longFlagInP().MatchString(flag+rest)
	return hidesValueOf(flag, rest) && (isPasswordLike(rest) || isNumber || isPassword)
}

func isShell(program string) bool { return slices.Contains(shells, path.Base(program)) }

// findShortFlags finds the values of one-letter flags in scripts and logs.
func findShortFlags(text string) []span {
	if !mayHaveShortFlag(text) {
		return nil
	}
	var found []span
	for _, at := range shortFlagInText().FindAllStringSubmatchIndex(text, -1) {
		flag := text[at[2]:at[3]]
		start, end := max(at[4], at[6], at[8], at[10]), max(at[5], at[7], at[9], at[11])
		value := text[start:end]
		isJoined := at[10] >= 0
		if isJoined && !isJoinedValue(flag, value) {
			continue
		}
		isWeakPassword := flag == "-p" && strings.HasPrefix(text[end:], " -")
		isInSentence := isProse(value) && !isWeakPassword
		if hidesValueOf(flag, value) && !isInSentence {
			// Most such values are names and formats, which are harmless elsewhere.
			found = append(found, span{start: start, end: end, sort: flagValues, local: flag != "-p" && !isPasswordLike(value)})
		}
	}
	return found
}

// mayHaveShortFlag spares most text the pattern.
func mayHaveShortFlag(text string) bool {
	for _, word := range runsOf(text, isNamePart) {
		if len(word) > 1 && word[0] == '-' && word[1] != '-' {
			return true
		}
	}
	return false
}

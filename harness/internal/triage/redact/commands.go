package redact

import (
	"iter"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
)

// findInWords yields the credentials that only a command line's structure shows, by the index of their word.
// Unlike in text, a flag's value here runs to the end of the word, whatever it holds.
func findInWords(words []string) iter.Seq2[int, span] {
	return func(yield func(int, span) bool) {
		for i, word := range words {
			flag, value := flagAndValue(words, i)
			start := len(word) - len(value)
			value, _, _ = strings.Cut(value, " --")
			s := span{start: start, end: start + len(value), category: flagValues}
			unquoted := strings.Trim(value, `"'`)
			// A shell's options come before its script.
			earlierArguments := words[min(1, i):i]
			isForShell := isShell(words[0]) && !slices.ContainsFunc(earlierArguments, isOperand)
			switch {
			case value == "" || value == Marker:
				continue
			case (flag == "--user" || flag == "-u") && strings.Count(value, ":") == 1:
				s.category = urlCredentials
			case isSecretShortFlag(flag, unquoted) && !isForShell:
			case isCredential(flag, unquoted):
				s.local = strings.Trim(flag, "-") == "secret" && isLowerCaseWords(value) // It is the name of a Secret.
			default:
				continue
			}
			if !yield(i, s) {
				return
			}
		}
	}
}

// flagAndValue returns the value with which words[i] ends, and the flag that it belongs to. Both are empty if there is none.
func flagAndValue(words []string, i int) (flag, value string) {
	word := words[i]
	flag, value, hasValue := strings.Cut(word, "=")
	if i > 0 && isBareFlag(words[i-1]) && !strings.HasPrefix(word, "--") {
		previous := words[i-1]
		isFlagItself := isBareFlag(flag) && sensitivityOf(previous) < certainlySecret
		takesAnyWord := sensitivityOf(previous) >= certainlySecret || shortFlag().MatchString(previous)
		if !isFlagItself && (!hasValue || takesAnyWord) {
			return previous, word
		}
	}
	if hasValue && isBareFlag(flag) {
		return flag, value
	}
	joined := joinedShortFlag().FindStringSubmatch(word)
	if joined != nil && isJoinedValue(joined[1], joined[2]) {
		return joined[1], joined[2]
	}
	return "", ""
}

func isOperand(word string) bool { return !strings.HasPrefix(word, "-") && word != "pipefail" }

func isBareFlag(word string) bool {
	return strings.HasPrefix(word, "-") && !strings.ContainsAny(word, "= \n")
}

func redactWords(words []string, tally Tally) {
	for i, s := range findInWords(words) {
		words[i] = replace(words[i], []span{s}, tally)
	}
}

func redactContainer(c *corev1.Container, tally Tally) {
	if len(c.Env) > 0 {
		uses := variableUses(c)
		for i, v := range c.Env {
			if v.Value != "" && v.Value != Marker && !isNeeded(v, uses[v.Name]) {
				c.Env[i].Value = Marker
				tally.add(environment)
			}
		}
	}
	// The last word of the command may be a flag whose value is the first argument.
	words := slices.Concat(c.Command, c.Args)
	redactWords(words, tally)
	copy(c.Command, words)
	copy(c.Args, words[len(c.Command):])
}

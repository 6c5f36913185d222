package redact

import (
	"iter"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/podflags"
)

// findInWords yields the credentials that only a command line's structure shows, by the index of their word.
// Unlike in text, a flag's value here runs to the end of the word, whatever it holds.
func findInWords(words []string) iter.Seq2[int, span] {
	return func(yield func(int, span) bool) {
		for i, word := range words {
			flag, value := flagAndValue(words, i)
			start := len(word) - len(value)
			value, _, _ = strings.Cut(value, " --")
			s := span{start: start, end: start + len(value), sort: flagValues}
			unquoted := strings.Trim(value, `"'`)
			// A shell's options come before its script.
			isForShell := isShell(words[0]) && !slices.ContainsFunc(words[min(1, i):i], isOperand)
			switch {
			case value == "" || value == Marker:
				continue
			case (flag == "--user" || flag == "-u") && strings.Count(value, ":") == 1:
				s.sort = urlCredentials
			case hidesValueOf(flag, unquoted) && !isForShell:
			case isCredential(flag, unquoted):
				s.local = strings.Trim(flag, "-") == "secret" && wordsOnly(value) // It is the name of a Secret.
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
		isFlagItself := isBareFlag(flag) && suspect(previous) < certain
		takesAnyWord := suspect(previous) >= certain || shortFlag().MatchString(previous)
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

var variable = lazy(`\$[({]?([A-Za-z_][\w.-]*)`)

// wholeWord stands for the flag where a variable is not the value of any.
const wholeWord = ""

// variableUses maps each variable that a container's command line expands to the flags that it ends up in.
func variableUses(c *corev1.Container) map[string][]string {
	uses := map[string][]string{}
	words := podflags.Words(&corev1.Container{Command: c.Command, Args: c.Args})
	for i, word := range words {
		if !strings.Contains(word, "$") {
			continue
		}
		flag, _, joined := strings.Cut(word, "=")
		if !joined {
			if flag = wholeWord; i > 0 && isBareFlag(words[i-1]) {
				flag = words[i-1]
			}
		}
		for _, groups := range variable().FindAllStringSubmatch(word, -1) {
			uses[groups[1]] = append(uses[groups[1]], strings.ReplaceAll(strings.TrimLeft(flag, "-"), "_", "-"))
		}
	}
	// A variable may expand those before it.
	for _, outer := range slices.Backward(c.Env) {
		for _, groups := range variable().FindAllStringSubmatch(outer.Value, -1) {
			merged := slices.Concat(uses[groups[1]], uses[outer.Name])
			if suspect(outer.Name) >= certain {
				merged = append(merged, outer.Name)
			}
			slices.Sort(merged)
			uses[groups[1]] = slices.Compact(merged)
		}
	}
	return uses
}

// isCredentialFlag takes a flag without its hyphens, as variableUses gives it.
func isCredentialFlag(flag, value string) bool {
	return isCredential(flag, value) || hidesValueOf("-"+flag, value)
}

// neededFlags are those that the rules read, or that a stand-in cannot start without.
var neededFlags = []string{
	"allow-untagged-cloud", "authentication-kubeconfig", "authorization-kubeconfig", "bind-address", "cloud", "cloud-config", "cloud-provider",
	"cluster-cidr", "configure-cloud-routes", "controllers", "feature-gates", "kubeconfig", "leader-elect-resource-lock",
	"leader-elect-resource-name", "leader-elect-resource-namespace", "secure-port", "use-service-account-credentials",
}

// isNeeded reports whether a command line would lose its meaning without a variable that it expands into these flags.
func isNeeded(v corev1.EnvVar, flags []string) bool {
	if isCredential(v.Name, v.Value) || slices.ContainsFunc(flags, func(flag string) bool { return isCredentialFlag(flag, v.Value) }) {
		return false
	}
	return slices.ContainsFunc(flags, func(flag string) bool {
		return slices.Contains(neededFlags, flag) || strings.HasPrefix(v.Value, "--") || (setting().MatchString(v.Value) && suspect(v.Name) == innocent)
	})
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
	copy(c.Args, words[copy(c.Command, words):])
}

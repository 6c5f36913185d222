package redact

import (
	"iter"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/ccm-repro/ccm-repro/harness/internal/cmdline"
)

// findInWords yields the credentials that only a command line's structure shows, by the index of their word.
// Unlike in text, a flag's value here runs to the end of the word, whatever it holds.
func findInWords(words []string) iter.Seq2[int, span] {
	return func(yield func(int, span) bool) {
		for i, word := range words {
			name, value, joined := strings.Cut(word, "=")
			if i > 0 && isBareFlag(words[i-1]) && !strings.HasPrefix(word, "--") && (!joined || suspect(words[i-1]) == certain) {
				name, value = words[i-1], word
			} else if !joined || !isBareFlag(name) {
				continue
			}
			start := len(word) - len(value)
			if user, password, _ := strings.Cut(value, ":"); (name == "-u" || name == "--user") && !strings.Contains(password, ":") {
				name, value, start = "password", password, start+len(user)+1
			}
			value, _, _ = strings.Cut(value, " --")
			isName := strings.Trim(name, "-") == "secret" && wordsOnly(value)
			if isCredential(name, strings.Trim(value, `"'`)) && !yield(i, span{start: start, end: start + len(value), sort: flagValues, local: isName}) {
				return
			}
		}
	}
}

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
	words := cmdline.Words(&corev1.Container{Command: c.Command, Args: c.Args})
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
			if suspect(outer.Name) == certain {
				merged = append(merged, outer.Name)
			}
			slices.Sort(merged)
			uses[groups[1]] = slices.Compact(merged)
		}
	}
	return uses
}

// neededFlags are those that the rules read, or that a stand-in cannot start without.
var neededFlags = []string{
	"allow-untagged-cloud", "authentication-kubeconfig", "authorization-kubeconfig", "bind-address", "cloud", "cloud-config", "cloud-provider",
	"cluster-cidr", "configure-cloud-routes", "controllers", "feature-gates", "kubeconfig", "leader-elect-resource-lock",
	"leader-elect-resource-name", "leader-elect-resource-namespace", "secure-port", "use-service-account-credentials",
}

// isNeeded reports whether a command line would lose its meaning without a variable that it expands into these flags.
func isNeeded(v corev1.EnvVar, flags []string) bool {
	if isCredential(v.Name, v.Value) || slices.ContainsFunc(flags, func(flag string) bool { return isCredential(flag, v.Value) }) {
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

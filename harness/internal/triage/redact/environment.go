package redact

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/podflags"
	"github.com/ccm-repro/ccm-repro/harness/internal/text/phrase"
)

var variable = phrase.Lazy(`\$[({]?([A-Za-z_][\w.-]*)`)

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
			flag = wholeWord
			if i > 0 && isBareFlag(words[i-1]) {
				flag = words[i-1]
			}
		}
		flag = strings.ReplaceAll(strings.TrimLeft(flag, "-"), "_", "-")
		for _, groups := range variable().FindAllStringSubmatch(word, -1) {
			uses[groups[1]] = append(uses[groups[1]], flag)
		}
	}
	// A variable may expand those before it.
	for _, outer := range slices.Backward(c.Env) {
		for _, groups := range variable().FindAllStringSubmatch(outer.Value, -1) {
			merged := slices.Concat(uses[groups[1]], uses[outer.Name])
			if sensitivityOf(outer.Name) >= certainlySecret {
				merged = append(merged, outer.Name)
			}
			slices.Sort(merged)
			uses[groups[1]] = slices.Compact(merged)
		}
	}
	return uses
}

// feedsCredentialFlag reports whether one of the flags that a variable expands into takes a credential.
// The flags have no hyphens, as variableUses gives them.
func feedsCredentialFlag(v corev1.EnvVar, flags []string) bool {
	return slices.ContainsFunc(flags, func(flag string) bool {
		return isCredential(flag, v.Value) || isSecretShortFlag("-"+flag, v.Value)
	})
}

// neededFlags are those that the rules read, or that a stand-in cannot start without.
var neededFlags = []string{
	"allow-untagged-cloud",
	"authentication-kubeconfig",
	"authorization-kubeconfig",
	"bind-address",
	"cloud",
	"cloud-config",
	"cloud-provider",
	"cluster-cidr",
	"configure-cloud-routes",
	"controllers",
	"feature-gates",
	"kubeconfig",
	"leader-elect-resource-lock",
	"leader-elect-resource-name",
	"leader-elect-resource-namespace",
	"secure-port",
	"use-service-account-credentials",
}

// isNeeded reports whether a command line would lose its meaning without a variable that it expands into these flags.
func isNeeded(v corev1.EnvVar, flags []string) bool {
	if len(flags) == 0 || isCredential(v.Name, v.Value) || feedsCredentialFlag(v, flags) {
		return false
	}
	feedsNeededFlag := slices.ContainsFunc(flags, func(flag string) bool { return slices.Contains(neededFlags, flag) })
	isFlagItself := strings.HasPrefix(v.Value, "--")
	isPlainSetting := setting().MatchString(v.Value) && sensitivityOf(v.Name) == notSecret
	return feedsNeededFlag || isFlagItself || isPlainSetting
}

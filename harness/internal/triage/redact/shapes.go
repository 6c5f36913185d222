package redact

import (
	"regexp"
	"slices"
	"strings"
)

// A shape is a credential that can be told without its name. The pattern's first group that matches is what goes.
type shape struct {
	// hints are plain searches that spare most text the pattern.
	hints   []string
	pattern func() *regexp.Regexp
	sort    string
}

var shapes = []shape{
	{[]string{"!"}, lazy(`\w@\w+![\w.-]+=([\w-]{8,})`), tokens}, // Proxmox's
	// A URL's password may have spaces and quotes, where it cannot be a port or the value is all of a flag's.
	{[]string{"@"}, lazy(`://([\w.%\\-]+:[^\d\s/$@"][^\s/@",]*(?:[ "][^\s/@",:]+){1,5})@[\w\[]|` +
		`^[\w-]+=([\w.-]+:[^\s/@]+(?: [^\s/@=]+)+)@[\w.-]+:\d+$`), urlCredentials},
	{[]string{"%40"}, lazy(`(?i)%3A%2F%2F([\w.-]+%3A[\w.%~+-]+)%40`), urlCredentials},
	{[]string{"hooks.slack.com", "/api/webhooks/"}, lazy(`(?:hooks\.slack\.com/services|/api/webhooks)/([\w/-]{20,})`), urlCredentials},
	{[]string{"earer", "EARER"}, lazy(`(?i)bearer(?: +|%20)([\w.~+/=-]{7,}[\w=])`), tokens},
	{[]string{"Basic "}, lazy(`Basic ([A-Za-z0-9+/]{2,}[A-Z0-9+/][A-Za-z0-9+/]{4,}=*)`), tokens},
	{[]string{"curl ", "wget "},
		lazy(`\b(?:curl|wget)\b[^\n;|&]*? (?:-u|--user|--proxy-user)[ =]["']?([\w.@-]+:[^\s"']+)`), urlCredentials},
	{[]string{" -p", " -a "}, lazy(`(?:sshpass|login\b[^\n;|&]*?) -p ?["']?([^\s"']+)|` +
		`mysql\w*\b[^\n;|&]*? -p["']?([^\s"']+)|redis-cli\b[^\n;|&]*? -a ["']?([^\s"']+)`), namedValues},
	{[]string{"invalid argument "},
		lazy(`(?i)invalid argument \\*"([^"\\]+)\\*" for \\*"(?:-\w, )?--[\w-]*(?:token|password|secret|key)\\*" flag`), flagValues},
	{[]string{"</"}, lazy(`(?i)<\w*(?:password|token|secret|accesskey)>([^<\n]+)</`), namedValues},
	{[]string{"eyJ"}, lazy(`(eyJ[\w-]{8,}(?:\.[\w-]+){1,4})`), tokens},
	{[]string{"AKIA", "ASIA", "AIza", "ya29.", "LTAI", "gAAAAA", "Q~", "K10", "AGE-SECRET"},
		lazy(`((?:AKIA|ASIA)[A-Z0-9]{16}|AIza[\w-]{35}|ya29\.[\w.-]{20,}|` +
			`LTAI[A-Za-z0-9]{12,20}|gAAAAA[\w=-]{40,}|[\w.~-]{3}\dQ~[\w.~-]{31,34}|K10[0-9a-f]{64}::[\w:.-]+|AGE-SECRET-KEY-1\w{50,})`), tokens},
	{[]string{"ghp_", "gho_", "ghu_", "ghs_", "ghr_", "_pat_", "glpat-", "xox", "_v1_", "_live_", "hvs.", "npm_", "tskey-"},
		lazy(`(gh[pousr]_\w{30,}|(?:github|dckr)_pat_[\w-]{20,}|glpat-[\w-]{20,}|xox[abeprs]-[\w-]{10,}|do[opr]_v1_[0-9a-f]{64}|` +
			`[sr]k_live_\w{16,}|hvs\.[\w-]{20,}|npm_[A-Za-z0-9]{36}|tskey-[\w-]{20,})`), tokens},
}

func findShapes(text string) []span {
	var found []span
	for _, s := range shapes {
		if !slices.ContainsFunc(s.hints, func(hint string) bool { return strings.Contains(text, hint) }) {
			continue
		}
		for _, groups := range s.pattern().FindAllStringSubmatchIndex(text, -1) {
			at := groups[2+slices.IndexFunc(groups[2:], func(i int) bool { return i >= 0 }):]
			value := text[at[0]:at[1]]
			if !isHarmless(value) && !isProse(value) {
				found = append(found, span{start: at[0], end: at[1], sort: s.sort})
			}
		}
	}
	return slices.Concat(found, findBootstrapTokens(text), findPrintedVariables(text))
}

var printedVariable = lazy(`EnvVar\{Name:[\w.-]+,Value:(.*?),ValueFrom:`)

// findPrintedVariables finds the environment of a container that the kubelet prints when it cannot start it.
func findPrintedVariables(text string) []span {
	if !strings.Contains(text, "EnvVar{") {
		return nil
	}
	var found []span
	for _, at := range printedVariable().FindAllStringSubmatchIndex(text, -1) {
		found = append(found, span{start: at[2], end: at[3], sort: environment, local: true})
	}
	return found
}

// findBootstrapTokens finds kubeadm's, which are six characters, a dot, and sixteen more.
func findBootstrapTokens(text string) []span {
	const id, secret = 6, 16
	var found []span
	for dot := id; dot+secret < len(text); dot++ {
		start, end := dot-id, dot+1+secret
		if text[dot] != '.' || !standsAlone(text, start, end) || !bootstrapToken().MatchString(text[start:end]) {
			continue
		}
		// An event's name is its object's, a dot, and the time in hexadecimal.
		if tail := text[dot+1 : end]; strings.ContainsAny(tail, "0123456789") && strings.Trim(tail, "0123456789abcdef") != "" {
			found = append(found, span{start: start, end: end, sort: tokens})
		}
	}
	return found
}

var bootstrapToken = lazy(`^[a-z0-9]{6}\.[a-z0-9]{16}$`)

package redact

import (
	"regexp"
	"slices"
	"strings"

	"github.com/ccm-repro/ccm-repro/harness/internal/text/phrase"
)

// A credentialFormat recognises a credential without its name. The first group of the pattern that matches is removed.
type credentialFormat struct {
	// hints are substrings of which a text must have one. They are much cheaper to look for than the pattern.
	hints    []string
	pattern  func() *regexp.Regexp
	category string
}

// Credentials in URLs and on the command lines of common programs.
const (
	// A password may have spaces and quotes where it cannot be a port, or where the URL is the whole value of a flag.
	spacedPasswordInURL  = `://([\w.%\\-]+:[^\d\s/$@"][^\s/@",]*(?:[ "][^\s/@",:]+){1,5})@[\w\[]`
	spacedPasswordInFlag = `^[\w-]+=([\w.-]+:[^\s/@]+(?: [^\s/@=]+)+)@[\w.-]+:\d+$`
	passwordInEncodedURL = `(?i)%3A%2F%2F([\w.-]+%3A[\w.%~+-]+)%40`
	webhookPath          = `(?:hooks\.slack\.com/services|/api/webhooks)/([\w/-]{20,})`
	curlUser             = `\b(?:curl|wget)\b[^\n;|&]*? (?:-u|--user|--proxy-user)[ =]["']?([\w.@-]+:[^\s"']+)`
	loginPassword        = `(?:sshpass|login\b[^\n;|&]*?) -p ?["']?([^\s"']+)`
	mysqlPassword        = `mysql\w*\b[^\n;|&]*? -p["']?([^\s"']+)`
	redisPassword        = `redis-cli\b[^\n;|&]*? -a ["']?([^\s"']+)`
	rejectedFlagValue    = `(?i)invalid argument \\*"([^"\\]+)\\*" for \\*"(?:-\w, )?--[\w-]*(?:token|password|secret|key)\\*" flag`
	xmlCredential        = `(?i)<\w*(?:password|token|secret|accesskey)>([^<\n]+)</`
)

// Tokens in standard formats, and in those of vendors.
const (
	bearerToken  = `(?i)bearer(?: +|%20)([\w.~+/=-]{7,}[\w=])`
	basicAuth    = `Basic ([A-Za-z0-9+/]{2,}[A-Z0-9+/][A-Za-z0-9+/]{4,}=*)`
	jsonWebToken = `(eyJ[\w-]{8,}(?:\.[\w-]+){1,4})`
	proxmoxToken = `\w@\w+![\w.-]+=([\w-]{8,})`

	awsKeyID     = `(?:AKIA|ASIA)[A-Z0-9]{16}`
	googleToken  = `AIza[\w-]{35}|ya29\.[\w.-]{20,}`
	alibabaKeyID = `LTAI[A-Za-z0-9]{12,20}`
	fernetToken  = `gAAAAA[\w=-]{40,}`
	azureSecret  = `[\w.~-]{3}\dQ~[\w.~-]{31,34}`
	k3sToken     = `K10[0-9a-f]{64}::[\w:.-]+`
	ageKey       = `AGE-SECRET-KEY-1\w{50,}`

	gitHubToken       = `gh[pousr]_\w{30,}`
	personalToken     = `(?:github|dckr)_pat_[\w-]{20,}`
	gitLabToken       = `glpat-[\w-]{20,}`
	slackToken        = `xox[abeprs]-[\w-]{10,}`
	digitalOceanToken = `do[opr]_v1_[0-9a-f]{64}`
	stripeKey         = `[sr]k_live_\w{16,}`
	vaultToken        = `hvs\.[\w-]{20,}`
	npmToken          = `npm_[A-Za-z0-9]{36}`
	tailscaleKey      = `tskey-[\w-]{20,}`
)

var credentialFormats = []credentialFormat{
	{[]string{"!"}, phrase.Lazy(proxmoxToken), tokens},
	{[]string{"@"}, phrase.Lazy(spacedPasswordInURL, spacedPasswordInFlag), urlCredentials},
	{[]string{"%40"}, phrase.Lazy(passwordInEncodedURL), urlCredentials},
	{[]string{"hooks.slack.com", "/api/webhooks/"}, phrase.Lazy(webhookPath), urlCredentials},
	{[]string{"earer", "EARER"}, phrase.Lazy(bearerToken), tokens},
	{[]string{"Basic "}, phrase.Lazy(basicAuth), tokens},
	{[]string{"curl ", "wget "}, phrase.Lazy(curlUser), urlCredentials},
	{[]string{" -p", " -a "}, phrase.Lazy(loginPassword, mysqlPassword, redisPassword), namedValues},
	{[]string{"invalid argument "}, phrase.Lazy(rejectedFlagValue), flagValues},
	{[]string{"</"}, phrase.Lazy(xmlCredential), namedValues},
	{[]string{"eyJ"}, phrase.Lazy(jsonWebToken), tokens},
	{
		[]string{"AKIA", "ASIA", "AIza", "ya29.", "LTAI", "gAAAAA", "Q~", "K10", "AGE-SECRET"},
		phrase.Lazy(group(awsKeyID, googleToken, alibabaKeyID, fernetToken, azureSecret, k3sToken, ageKey)),
		tokens,
	},
	{
		[]string{"ghp_", "gho_", "ghu_", "ghs_", "ghr_", "_pat_", "glpat-", "xox", "_v1_", "_live_", "hvs.", "npm_", "tskey-"},
		phrase.Lazy(group(
			gitHubToken,
			personalToken,
			gitLabToken,
			slackToken,
			digitalOceanToken,
			stripeKey,
			vaultToken,
			npmToken,
			tailscaleKey,
		)),
		tokens,
	},
}

func findKnownFormats(text string) []span {
	var found []span
	for _, format := range credentialFormats {
		if !containsAny(text, format.hints) {
			continue
		}
		for _, groups := range format.pattern().FindAllStringSubmatchIndex(text, -1) {
			firstMatched := slices.IndexFunc(groups[2:], func(offset int) bool { return offset >= 0 })
			at := groups[2+firstMatched:]
			value := text[at[0]:at[1]]
			if !isHarmless(value) && !isMessageWord(value) {
				found = append(found, span{start: at[0], end: at[1], category: format.category})
			}
		}
	}
	return slices.Concat(found, findBootstrapTokens(text), findPrintedVariables(text))
}

var printedVariable = phrase.Lazy(`EnvVar\{Name:[\w.-]+,Value:(.*?),ValueFrom:`)

// findPrintedVariables finds the environment of a container that the kubelet prints when it cannot start it.
func findPrintedVariables(text string) []span {
	if !strings.Contains(text, "EnvVar{") {
		return nil
	}
	var found []span
	for _, at := range printedVariable().FindAllStringSubmatchIndex(text, -1) {
		found = append(found, span{start: at[2], end: at[3], category: environment, local: true})
	}
	return found
}

// findBootstrapTokens finds kubeadm's tokens, which are six characters, a dot, and sixteen more.
func findBootstrapTokens(text string) []span {
	const (
		idLength     = 6
		secretLength = 16
	)
	var found []span
	for dot := idLength; dot+secretLength < len(text); dot++ {
		start, end := dot-idLength, dot+1+secretLength
		if text[dot] != '.' || !isWholeWord(text, start, end) || !bootstrapToken().MatchString(text[start:end]) {
			continue
		}
		// An event's name is its object's, a dot, and the time in hexadecimal.
		tail := text[dot+1 : end]
		if strings.ContainsAny(tail, "0123456789") && !isHex(tail) {
			found = append(found, span{start: start, end: end, category: tokens})
		}
	}
	return found
}

var bootstrapToken = phrase.Lazy(`^[a-z0-9]{6}\.[a-z0-9]{16}$`)

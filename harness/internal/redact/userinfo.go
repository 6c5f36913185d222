package redact

import (
	"iter"
	"strings"
)

var (
	// A password with a slash reads like a port and a path, so each pattern has what follows the @ too.
	slashedPassword = lazy(`^://([^\s/:"'\[]*):([^\s@"']*/[^\s@"']*(?:@[^\s/@"']*)*)@([\w-]+[.:/])`)
	withoutScheme   = lazy(`(?:^|[=,(\[{])([\w.@\\-]+):([^:/].*?)@((?:[\w.-]+|\[[\w:]+\]):\d{1,5}\b|(?:[\w-]+\.)+[A-Za-z]{2,}\b/?|\d+(?:\.\d+){3}/?)(?:$|[^@]*$|,)`)
	portAndPath     = lazy(`^(\d{1,5}|\$[({]\w+[)}]|\$[A-Z_]+)[/?#,]`)
	digest          = lazy(`^@sha\d{3}:`)
)

// longestAddress bounds the work for each address.
const longestAddress = 512

// findUserInfo finds the passwords that a URL's syntax does not mark: those with a slash, and those before a bare host.
func findUserInfo(text string) []span {
	var found []span
	for start, word := range wordsWith(text, '@') {
		add := func(offset int, at []int) {
			user, password, host := word[offset+at[2]:offset+at[3]], word[offset+at[4]:offset+at[5]], word[offset+at[6]:offset+at[7]]
			if strings.Contains(password, "://") || pointer().MatchString(password) || isDigest(word[offset+at[5]:]) {
				return
			}
			isHost := strings.Contains(user, ".") && !strings.Contains(user, "@")
			if portAndPath().MatchString(password) && (isHost || !isMixed(password)) {
				return
			}
			// Without a scheme, a port or a path, it may be a label and an e-mail address, as in "user:me@example.com".
			isURL := strings.HasPrefix(word[offset:], "://") || strings.ContainsAny(host, ":/") || strings.Contains(strings.ToLower(word[:at[2]]), "proxy")
			if isURL || isDrawn(password) || (isPasswordLike(password) && (isMixed(password) || strings.ContainsAny(password, symbols))) {
				found = append(found, span{start: start + offset + at[4], end: start + offset + at[5], sort: urlCredentials})
			}
		}
		for i := range len(word) {
			if strings.HasPrefix(word[i:], "://") {
				if at := slashedPassword().FindStringSubmatchIndex(word[i:min(len(word), i+longestAddress)]); at != nil {
					add(i, at)
				}
			}
		}
		if strings.Contains(word, ":") && !strings.Contains(word, "://") {
			for _, at := range withoutScheme().FindAllStringSubmatchIndex(word, -1) {
				add(0, at)
			}
		}
	}
	return found
}

func isDigest(rest string) bool { return digest().MatchString(rest[:min(len(rest), len("@sha256:"))]) }

// wordsWith yields the place and the text of each word that holds b. Spaces and quotes part words.
func wordsWith(text string, b byte) iter.Seq2[int, string] {
	const breaks = " \t\r\n\"'"
	return func(yield func(int, string) bool) {
		for end := 0; ; {
			at := strings.IndexByte(text[end:], b)
			if at < 0 {
				return
			}
			start := strings.LastIndexAny(text[:end+at], breaks) + 1
			if end = len(text); strings.ContainsAny(text[start:], breaks) {
				end = start + strings.IndexAny(text[start:], breaks)
			}
			if !yield(start, text[start:end]) {
				return
			}
		}
	}
}

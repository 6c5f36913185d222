package redact

import (
	"regexp"
	"slices"
	"strings"

	"github.com/ccm-repro/ccm-repro/harness/internal/text/phrase"
)

var (
	// A password may hold any character, so it runs to the last @ that a host follows.
	withScheme    = phrase.Lazy(`^://(.+)@[\w\[$]`)
	withoutScheme = phrase.Lazy(`(?:^|//|[=,(\[{<'\x60])([\w.@\\%+-]+:[^:].*)@[\w\[]`)
	// In these, the @ is a part of a path or a query.
	hostAndPath = phrase.Lazy(`^(?:[^:/?#@]*|(?:[\w-]+(?:\.[\w-]+)+|localhost|\[[\w:]+\]):(?:\d{1,5}|\$[({]?\w+[)}]?))[/?]`)
	// No path has a port after its @.
	atHostAndPort = phrase.Lazy(`^@[\w.-]+:\d{2,5}\b`)
	// An image has its digest after an @, and a Go module its version.
	digestOrVersion = phrase.Lazy(`^@(?:sha\d{3}:|v\d+\.\d+\.\d)`)
	// An e-mail address may follow these, as in "User:me@example.com".
	addressLabels = []string{"User", "Username", "UserName", "Email", "email", "mailto", "serviceAccount"}
	// Go cuts a URL at a #, / or ? in its password, and then quotes the start of that password as a port.
	passwordAsPort = phrase.Lazy(`(?:parse \\*"\w+://([^"\\]+)\\*": )?invalid port \\*":([^"\\]+)\\*" after host`)
)

// longestAddress bounds the work for each address.
const longestAddress = 1 << 10

// findUserInfo finds the user and the password of each URL, with or without a scheme.
func findUserInfo(text string) []span {
	var found []span
	for end := 0; ; {
		at := strings.IndexByte(text[end:], '@')
		if at < 0 {
			return append(found, findPasswordsAsPorts(text)...)
		}
		var start int
		start, end = addressAround(text, end, end+at)
		// Kubernetes quotes a user's name, which may be a prefix and an e-mail address.
		isUserName := strings.HasSuffix(strings.TrimRight(text[:start], `\"`), "User ")
		if isUserName {
			continue
		}
		for _, s := range userInfoIn(text[start:end]) {
			found = append(found, s.movedBy(start))
		}
	}
}

// addressAround returns the bounds of the word that has an @ at text[at], or of the quoted URL. It starts no earlier than from.
func addressAround(text string, from, at int) (start, end int) {
	const (
		wordBreaks  = " \t\r\n\""
		quoteBreaks = "\r\n\""
	)
	from = max(from, at-longestAddress)
	limit := min(len(text), at+longestAddress)
	bounds := func(breaks string) (int, int) {
		first := from + strings.LastIndexAny(text[from:at], breaks) + 1
		length := strings.IndexAny(text[at:limit], breaks)
		if length < 0 {
			return first, limit
		}
		return first, at + length
	}
	start, end = bounds(quoteBreaks)
	isQuoted := strings.HasSuffix(text[:start], `"`) && strings.HasPrefix(text[end:], `"`)
	if isQuoted && isURLWithPassword(text[start:end]) {
		return start, end
	}
	return bounds(wordBreaks)
}

var (
	urlWithPassword = phrase.Lazy(`^\w+://[^\s:/]+:.*@\S+$`)
	urlThenWords    = phrase.Lazy(`^\w+://[^\s:/]+:\d+[/\s:]\S*\s`)
)

// isURLWithPassword reports whether text is one URL, whose password may have spaces.
func isURLWithPassword(text string) bool {
	return urlWithPassword().MatchString(text) && !urlThenWords().MatchString(text)
}

func userInfoIn(address string) []span {
	if !strings.Contains(address, "://") {
		s, has := matchUserInfo(withoutScheme(), address)
		user, _, _ := strings.Cut(address[s.start:s.end], ":")
		// If the user is a credential's name, findPairs removes the whole value and keeps the name.
		if !has || slices.Contains(addressLabels, user) || sensitivityOf(user) >= certainlySecret {
			return nil
		}
		return []span{s}
	}
	var found []span
	urls := schemeMark().FindAllStringIndex(address, -1)
	for i, at := range urls {
		end := len(address)
		if i+1 < len(urls) {
			end = urls[i+1][0]
		}
		s, has := matchUserInfo(withScheme(), address[at[0]:end])
		if has {
			found = append(found, s.movedBy(at[0]))
		}
	}
	return found
}

var schemeMark = phrase.Lazy(`://`)

func matchUserInfo(pattern *regexp.Regexp, address string) (span, bool) {
	at := pattern.FindStringSubmatchIndex(address)
	if at == nil {
		return span{}, false
	}
	userInfo := address[at[2]:at[3]]
	user, password, _ := strings.Cut(userInfo, ":")
	isTemplate := placeholder().MatchString(user) && placeholder().MatchString(password)
	afterUser := address[at[3]:]
	isInPath := hostAndPath().MatchString(userInfo) && (password == "" || !atHostAndPort().MatchString(afterUser))
	isOtherUse := digestOrVersion().MatchString(afterUser) || isInPath
	return span{start: at[2], end: at[3], category: urlCredentials}, !isTemplate && !isOtherUse
}

// findPasswordsAsPorts finds the part of a password that Go quotes in an "invalid port" error.
func findPasswordsAsPorts(text string) []span {
	if !strings.Contains(text, "invalid port") {
		return nil
	}
	var found []span
	for _, at := range passwordAsPort().FindAllStringSubmatchIndex(text, -1) {
		// A mistyped port is kept, because it is what the user has to see to fix it.
		if mistypedPort().MatchString(text[at[4]:at[5]]) {
			continue
		}
		found = append(found, span{start: at[4], end: at[5], category: namedValues})
		if at[2] < 0 {
			continue
		}
		// A URL that has kept the @ after its password is found as any other.
		_, afterUser, _ := strings.Cut(text[at[2]:at[3]], ":")
		if !strings.Contains(afterUser, "@") {
			found = append(found, span{start: at[2], end: at[3], category: urlCredentials})
		}
	}
	return found
}

var mistypedPort = phrase.Lazy(`^(\d{2,5}([\s.,;:')}\]]*|:\d{2,5})|\$[({]\w+[)}]|port|PORT)$`)

package redact

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/ccm-repro/ccm-repro/harness/internal/triage/snapshot"
)

const accountKind = `(?:account|project|subscription|tenant|tenancy|compartment|organi[sz]ation|org|owner|resource[ _-]?group|` +
	`(?:client|application|object|user)[ _-]?id)`

var (
	// The name of a setting, a flag or a label whose value is an account.
	accountSetting = lazy(`(?i)` + accountKind + `(?:[ _.-]?(?:id|name|number))?$`)
	// An account follows its label, or stands in a path.
	labelledAccount = lazy(`(?i)([\w-]*? ?)` + accountKind + `(?:s/|(?:[ _.-]?(?:id|name|number))?(?:\\*["']? ?[=:] ?\\*["']?|` +
		` \\*["']|( )))([a-z0-9][\w.-]*\w)`)
	// These have a form of their own: AWS's accounts and roles, and the ids of OpenStack, Oracle, Google and Azure.
	shapedAccount = lazy(strings.Join([]string{
		`(?:^|[^\w.-])(\d{12})(?:$|[^\w-])`,
		`assumed-role/([\w+=,.@-]+)|:(?:user|role)/([\w+=,.@-]+)`,
		`/v\d[\d.]*/(?:AUTH_)?([0-9a-f]{32})\b`,
		`\bocid1\.(?:tenancy|compartment|user)\.\w+\.[\w-]*\.(\w+)`,
		`@([\w-]+)\.iam\.gserviceaccount\.com`,
		`(?:login\.microsoftonline\.com/|(?i:client|app|application|identifier|directory|principal) \\*["'])([0-9a-f-]{36})`,
	}, "|"))
	emailAddress = lazy(`([A-Za-z0-9][\w.+-]*)(@|%40)((?:[A-Za-z0-9-]+\.)+[A-Za-z]{2,})\b`)
)

// Accounts lists the ids and names of the accounts, projects and subscriptions that s tells of.
// It comes before Snapshot, which removes the settings that show what they are.
func Accounts(s *snapshot.Snapshot) []string {
	found := accountSet{}
	for _, value := range s.Values {
		found.noticeSetting(value.Key, value.Text)
		found.notice(value.Text)
	}
	seen := map[string]bool{}
	walker{found.noticeNode, func(_, text string) string {
		if !seen[text] {
			seen[text] = true
			found.notice(unescaped(text))
		}
		return text
	}}.walk(s)
	return slices.Sorted(maps.Keys(found))
}

type accountSet map[string]bool

func (a accountSet) add(account string) {
	const shortest = 4
	isName := len(account) >= shortest && !strings.ContainsFunc(account, func(r rune) bool { return r > 'z' || !isNamePart(byte(r)) })
	if isName && account != Marker && !isProse(account) && !isHarmless(account) && !tellsOfFailure(strings.SplitN(account, "-", 2)[0]) {
		a[account] = true
	}
}

// isOtherAccount is true of Kubernetes' own service accounts, and of the owner of an object.
func isOtherAccount(label string) bool {
	label = strings.ToLower(label)
	return strings.Contains(label, "service") || strings.HasSuffix(label, "owner") || strings.Contains(label, "owner-name")
}

func (a accountSet) noticeSetting(name, value string) {
	if accountSetting().MatchString(name) && !isOtherAccount(name) {
		a.add(strings.TrimSpace(value))
	}
}

func (a accountSet) noticeNode(_ string, node any) {
	switch n := node.(type) {
	case *corev1.EnvVar:
		a.noticeSetting(n.Name, n.Value)
	case *corev1.Container:
		words := slices.Concat(n.Command, n.Args)
		for i := range words {
			a.noticeSetting(flagAndValue(words, i))
		}
	case *map[string]string:
		for key, value := range *n {
			a.noticeSetting(key, value)
		}
	}
}

func (a accountSet) notice(text string) {
	for _, groups := range shapedAccount().FindAllStringSubmatch(text, -1) {
		a.add(strings.Join(groups[1:], ""))
	}
	if !strings.ContainsAny(text, " /=:") {
		return
	}
	for _, at := range labelledAccount().FindAllStringSubmatchIndex(text, -1) {
		account := text[at[6]:at[7]]
		label := strings.TrimRight(text[at[0]:at[6]], `\"' =:/`)
		// After a mere space, a word is likelier the sentence's next.
		isNextWord := at[4] >= 0 && isLetters(account)
		isDomain := strings.HasSuffix(text[:at[0]], ".") && strings.EqualFold(label, "org")
		if !isOtherAccount(label) && !isNextWord && !isDomain {
			a.add(account)
		}
	}
}

// mailboxes hands out stand-ins for what is before the @ of an e-mail address. What follows it is a domain like any other.
type mailboxes map[string]string

func (m mailboxes) rewrite(text string) string {
	if !strings.Contains(text, "@") && !strings.Contains(text, "%40") {
		return text
	}
	return emailAddress().ReplaceAllStringFunc(text, func(address string) string {
		groups := emailAddress().FindStringSubmatch(address)
		if groups[1] == Marker {
			return address
		}
		key := strings.ToLower(groups[1] + "@" + groups[3])
		if m[key] == "" {
			m[key] = fmt.Sprint("anon-user-", len(m)+1)
		}
		return m[key] + groups[2] + groups[3]
	})
}

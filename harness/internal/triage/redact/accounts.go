package redact

import (
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/ccm-repro/ccm-repro/harness/internal/text/phrase"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/snapshot"
)

const (
	accountKind = `(?:account|project|subscription|tenant|tenancy|compartment|organi[sz]ation|org|owner|resource[ _-]?group|` +
		`(?:client|application|object|user)[ _-]?id)`
	accountSuffix = `(?:[ _.-]?(?:id|name|number))?`
	// A label is followed by = or :, by a quote, or by a space alone, which is captured.
	afterAccountLabel = `(?:\\*["']? ?[=:] ?\\*["']?| \\*["']|( ))`
	accountValue      = `([a-z0-9][\w.-]*\w)`
)

// These accounts are recognised by their format.
const (
	awsAccount       = `(?:^|[^\w.-])(\d{12})(?:$|[^\w-])`
	awsRoleOrUser    = `assumed-role/([\w+=,.@-]+)|:(?:user|role)/([\w+=,.@-]+)`
	openStackProject = `/v\d[\d.]*/(?:AUTH_)?([0-9a-f]{32})\b`
	oracleID         = `\bocid1\.(?:tenancy|compartment|user)\.\w+\.[\w-]*\.(\w+)`
	googleProject    = `@([\w-]+)\.iam\.gserviceaccount\.com`
	azureID          = `(?:login\.microsoftonline\.com/|(?i:client|app|application|identifier|directory|principal) \\*["'])([0-9a-f-]{36})`
)

var (
	// accountSetting matches the name of a setting, a flag or a label whose value is an account.
	accountSetting = phrase.Lazy(`(?i)` + accountKind + accountSuffix + `$`)
	// labelledAccount matches an account after its label, or in a path such as projects/x.
	labelledAccount = phrase.Lazy(`(?i)([\w-]*? ?)` + accountKind + `(?:s/|` + accountSuffix + afterAccountLabel + `)` + accountValue)
	accountFormat   = phrase.Lazy(awsAccount, awsRoleOrUser, openStackProject, oracleID, googleProject, azureID)
)

// Accounts lists the ids and names of the accounts, projects and subscriptions that s mentions.
// Call it before Snapshot, which removes the settings that identify them.
func Accounts(s *snapshot.Snapshot) []string {
	found := accountSet{}
	for _, value := range s.Values {
		found.collectFromSetting(value.Key, value.Text)
		found.collect(value.Text)
	}
	walker{node: found.collectFromNode, text: eachDistinctText(found.collect)}.walk(s)
	return slices.Sorted(maps.Keys(found))
}

type accountSet map[string]bool

func (a accountSet) add(account string) {
	const shortest = 4
	if len(account) < shortest || strings.ContainsFunc(account, isOutsideName) || account == Marker {
		return
	}
	firstWord, _, _ := strings.Cut(account, "-")
	if !isMessageWord(account) && !isHarmless(account) && !hasFailureWord(firstWord) {
		a[account] = true
	}
}

// isOtherAccount is true of Kubernetes' own service accounts, and of the owner of an object.
func isOtherAccount(label string) bool {
	label = strings.ToLower(label)
	return strings.Contains(label, "service") || strings.HasSuffix(label, "owner") || strings.Contains(label, "owner-name")
}

func (a accountSet) collectFromSetting(name, value string) {
	if accountSetting().MatchString(name) && !isOtherAccount(name) {
		a.add(strings.TrimSpace(value))
	}
}

func (a accountSet) collectFromNode(_ string, node any) {
	switch n := node.(type) {
	case *corev1.EnvVar:
		a.collectFromSetting(n.Name, n.Value)
	case *corev1.Container:
		words := slices.Concat(n.Command, n.Args)
		for i := range words {
			a.collectFromSetting(flagAndValue(words, i))
		}
	case *map[string]string:
		for key, value := range *n {
			a.collectFromSetting(key, value)
		}
	}
}

func (a accountSet) collect(text string) {
	for _, groups := range accountFormat().FindAllStringSubmatch(text, -1) {
		a.add(strings.Join(groups[1:], ""))
	}
	if !strings.ContainsAny(text, " /=:") {
		return
	}
	for _, at := range labelledAccount().FindAllStringSubmatchIndex(text, -1) {
		account := text[at[6]:at[7]]
		label := strings.TrimRight(text[at[0]:at[6]], `\"' =:/`)
		// A plain word after nothing but a space is more likely the next word of the sentence.
		isNextWord := at[4] >= 0 && isLetters(account)
		isDomain := strings.HasSuffix(text[:at[0]], ".") && strings.EqualFold(label, "org")
		if !isOtherAccount(label) && !isNextWord && !isDomain {
			a.add(account)
		}
	}
}

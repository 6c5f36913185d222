package redact

import (
	"slices"
	"strings"
	"sync"

	"github.com/ccm-repro/ccm-repro/harness/internal/text/phrase"
)

// commonWords are those that the messages of Kubernetes and providers are made of. After "token:", such a word continues
// a sentence. Where one is a Secret's value, removing it everywhere would hide nothing and destroy the evidence.
var commonWords = sync.OnceValue(func() []string {
	return strings.Fields(`
		a access account address admin already an and any api are argument arguments as at auth authenticate authentication
		authorization available bad basic be bearer because bind but by call can canceled cannot certificate check client
		cloud cluster code command config configmap configmaps configuration connect connection container context controller
		could couldn't create credential credentials deadline default defined delete denied dial did directory disabled do
		does empty enabled endpoint eof err error exceeded exec executable exist expected expired external failed failure
		fatal feature file find flag for forbidden format found from gate get given got has have header host http https
		illegal image in incorrect init initialized instance instances internal invalid is it key kube-system kubelet
		kubernetes lease leases length list lookup malformed manager manifest match may metadata missing must name namespace
		needs network no node nodes not of oauth2 ok only open operation option optional or panic parse password patch
		permission please pod post probe provided provider providers pull put read reference refused request required requires
		resource response route routes rpc scheme secret secrets server service set should signature socket stat status string
		strings such syncing system taint tcp that the this timeout tls to token tokens too type unable unauthorized
		unavailable unexpected uninitialized unknown unreachable unrecognized unset unsupported update use used user username
		valid value volume was watch when while will with x509`)
})

func isCommon(word string) bool { return slices.Contains(commonWords(), strings.ToLower(word)) }

// These are the formats of the error codes of clouds.
const (
	azureErrorCode     = `AADSTS\d+`
	errorCodeBySuffix  = `[\w.]*(Error|Exception|Fail(ed|ure)|NotFound|Denied)`
	errorCodeByPrefix  = `(Invalid|Unauthorized|Expired|Missing|No)([A-Z][A-Za-z]+|[A-Z][A-Za-z]*\d{1,3}([A-Z][a-z]{2,})*)`
	snakeCaseErrorCode = `(invalid|unauthorized|access|expired)(_[a-z]+\d{0,3})+`
)

const (
	// These may start a longer word, as in "failed" and "refusing".
	failureStems = `fail|invalid|refus|denied|error|unauthori|forbidden|reject|incorrect|incomplete|wrong|expired|` +
		`missing|empty|required|mismatch|unable|cannot|timeout|timed out|exceeded|unexpected|unknown|unavailable|malformed|` +
		`too (short|long|many)`
	shortFailureWords = `(not|no|eof|must|bad|40\d)\b`
)

var (
	errorCode   = phrase.Lazy(`^` + group(azureErrorCode, errorCodeBySuffix, errorCodeByPrefix, snakeCaseErrorCode) + `$`)
	failureWord = phrase.Lazy(`(?i)\b` + group(failureStems, shortFailureWords))
)

// hasFailureWord reports whether the start of a text has a word that errors have.
func hasFailureWord(text string) bool {
	const reach = 160
	return failureWord().MatchString(text[:min(len(text), reach)])
}

// isMessageWord reports whether a word is more likely the next word of a sentence than a value.
func isMessageWord(word string) bool {
	word = strings.Trim(word, "().,")
	return isCommon(word) || errorCode().MatchString(word)
}

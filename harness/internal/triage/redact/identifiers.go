package redact

import (
	"slices"
	"strings"

	"github.com/ccm-repro/ccm-repro/harness/internal/text/phrase"
)

const (
	idWord      = `(?:\b|[_-])(?:id|uid|uuid|request-?id|trace-?id|id-2)`
	digestWord  = `sha\d+|md5|\bh1|digest|checksum|fingerprint`
	machineWord = `instance|\bvm`
	camelCaseID = `[a-z](?:ID|Id|UID)`
	// Clouds and runtimes name these resources in hexadecimal.
	resourceWord = `name|hash|commit|revision|version|build|code|image|layer|sandbox|container|pod|node|server|lb|app|` +
		`machine|volume|network|subnet|balancer|project|subscription|tenant|domain|user|account|cluster|request|lease|task|zone`
)

var (
	// Whatever directly follows such a label is an id, in any format.
	idLabel = phrase.Lazy(`(?:(?i:` + anyOf(idWord, digestWord, machineWord) + `)|` + camelCaseID + `)s?[\\"'\s:=\[(]+$`)
	// A providerID has its id after a scheme. Some clouds put that of a request after the error's code, in brackets.
	// The kubelet writes a pod as name_namespace(uid).
	beforeID       = phrase.Lazy(`\w:///?$|\([a-z_]+, $|[a-z0-9]_[a-z0-9-]+\($`)
	resourceLabel  = phrase.Lazy(`(?i)(?:` + resourceWord + `)s?(?: for| with| of)?[\\"'\s:=\[({]+$`)
	credentialWord = phrase.Lazy(`(?i)token|secret|passw|credential|api[ _-]?key|\bkey\b|\bsk\b|hook`)
	// The start of a name such as i-0abc, of a path, or of a host.
	namePrefix = phrase.Lazy(`(\w*)[/._-]$`)
	hostSuffix = phrase.Lazy(`^[.-][a-z0-9]`)
	// Vendors mark their tokens with a few letters and an underscore. Kubernetes and clouds join their names with hyphens.
	vendorPrefix = phrase.Lazy(`(?:^|[\s"'=:])[a-z]{2,6}_(?:[a-z0-9]{2,4}_)?$`)
)

// readsAsIdentifier reports whether the text around a random word shows that it is an id.
func readsAsIdentifier(text string, s span) bool {
	const reach = 80
	word := text[s.start:s.end]
	after := text[s.end:min(len(text), s.end+reach)]
	before := text[max(0, s.start-reach):s.start]
	before = before[strings.LastIndexByte(before, '\n')+1:]
	if idLabel().MatchString(before) || beforeID().MatchString(before) {
		return true
	}
	isUUID := uuid().MatchString(word)
	if !isUUID && (isMixedCase(word) || vendorPrefix().MatchString(before)) {
		return false
	}
	prefix := namePrefix().FindStringSubmatch(before)
	if prefix != nil {
		return !credentialWord().MatchString(prefix[1])
	}
	if resourceLabel().MatchString(before) || hostSuffix().MatchString(after) {
		return true
	}
	// Nearly every UUID is an id, so one is removed only if the words before it mention a credential.
	return isUUID && !credentialWord().MatchString(before)
}

// identifierFields are those in which Kubernetes names things.
var identifierFields = []string{
	enumField,
	"Name",
	"GenerateName",
	"Namespace",
	"NodeName",
	"Hostname",
	"Address",
	"Pod",
	"SecretName",
	"ClaimName",
	"Image",
	"ImageID",
	"ContainerID",
	"ProviderID",
	"MachineID",
	"SystemUUID",
	"BootID",
	"VolumeHandle",
	"VolumeID",
}

var metadataFields = []string{"Labels", "MatchLabels", "NodeSelector", "Annotations"}

// learnIdentifiers records the random words in a field that names something, so that they are kept wherever they appear.
func (r *Redactor) learnIdentifiers(field, text string) {
	if len(text) < shortestRandom || strings.Contains(text, " ") {
		return
	}
	isMetadata := slices.Contains(metadataFields, field)
	if !isMetadata && !slices.Contains(identifierFields, field) {
		return
	}
	// People choose what goes in metadata, where only the hashes that controllers add are known to be harmless.
	if isMetadata && (isMixedCase(text) || strings.ContainsAny(text, `{["`)) {
		return
	}
	for _, word := range runsOf(text, isTokenPart) {
		for _, s := range randomParts(word) {
			r.identifiers[word[s.start:s.end]] = true
		}
	}
}

package redact

import (
	"slices"
	"strings"
)

var (
	// An id may have any form. It follows its label at once.
	idLabel = lazy(`(?:(?i:(?:\b|[_-])(?:id|uid|uuid|request-?id|trace-?id|id-2)|sha\d+|md5|\bh1|digest|checksum|fingerprint|` +
		`instance|\bvm)|[a-z](?:ID|Id|UID))s?[\\"'\s:=\[(]+$`)
	// A providerID has its id after a scheme. Some clouds put that of a request after the error's code, in brackets.
	// The kubelet writes a pod as name_namespace(uid).
	beforeID = lazy(`\w:///?$|\([a-z_]+, $|[a-z0-9]_[a-z0-9-]+\($`)
	// Clouds and runtimes name these things in hexadecimal.
	thingLabel = lazy(`(?i)(?:name|hash|commit|revision|version|build|code|image|layer|sandbox|container|pod|node|server|lb|app|` +
		`machine|volume|network|subnet|balancer|project|subscription|tenant|domain|user|account|cluster|request|lease|task|zone)` +
		`s?(?: for| with| of)?[\\"'\s:=\[({]+$`)
	credentialWord = lazy(`(?i)token|secret|passw|credential|api[ _-]?key|\bkey\b|\bsk\b|hook`)
	// The start of a name such as i-0abc, of a path, or of a host.
	namePrefix = lazy(`(\w*)[/._-]$`)
	hostSuffix = lazy(`^[.-][a-z0-9]`)
	// Vendors mark their tokens with a few letters and an underscore. Kubernetes and clouds join their names with hyphens.
	vendorPrefix = lazy(`(?:^|[\s"'=:])[a-z]{2,6}_(?:[a-z0-9]{2,4}_)?$`)
)

// readsAsIdentifier judges a random word by the text around it.
func readsAsIdentifier(text string, s span) bool {
	const reach = 80
	word, after := text[s.start:s.end], text[s.end:min(len(text), s.end+reach)]
	before := text[max(0, s.start-reach):s.start]
	before = before[strings.LastIndexByte(before, '\n')+1:]
	if idLabel().MatchString(before) || beforeID().MatchString(before) {
		return true
	}
	isUUID := uuid().MatchString(word)
	if !isUUID && (isMixed(word) || vendorPrefix().MatchString(before)) {
		return false
	}
	prefix := namePrefix().FindStringSubmatch(before)
	if prefix != nil {
		return !credentialWord().MatchString(prefix[1])
	}
	if thingLabel().MatchString(before) || hostSuffix().MatchString(after) {
		return true
	}
	// Nearly every UUID is an id, so one goes only where a credential is being spoken of.
	return isUUID && !credentialWord().MatchString(before)
}

// identifierFields are those in which Kubernetes names things.
var identifierFields = []string{
	enum, "Name", "GenerateName", "Namespace", "NodeName", "Hostname", "Address", "Pod", "SecretName", "ClaimName",
	"Image", "ImageID", "ContainerID", "ProviderID", "MachineID", "SystemUUID", "BootID", "VolumeHandle", "VolumeID",
}

// learnIdentifiers notes the random words in a field that names something, so that they stay wherever they turn up.
func (r *Redactor) learnIdentifiers(field, text string) {
	isMetadata := field == "Labels" || field == "MatchLabels" || field == "NodeSelector" || field == "Annotations"
	if len(text) < shortestRandom || strings.Contains(text, " ") || (!isMetadata && !slices.Contains(identifierFields, field)) {
		return
	}
	// People choose what goes in metadata, where only the hashes that controllers add are known to be harmless.
	if isMetadata && (isMixed(text) || strings.ContainsAny(text, `{["`)) {
		return
	}
	for _, word := range runsOf(text, isTokenPart) {
		for _, s := range randomParts(word) {
			r.identifiers[word[s.start:s.end]] = true
		}
	}
}

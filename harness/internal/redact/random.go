package redact

import (
	"iter"
	"slices"
	"strings"
)

// The least lengths at which a word goes for its looks alone. A word in one case has less to tell it from a name.
const (
	shortestMixedCase = 16
	shortestOneCase   = 20
)

// findRandom finds the long words that look random, unless they are known to be identifiers.
func (r *Redactor) findRandom(text string) []span {
	found := findStrongPasswords(text)
	for start, word := range runsOf(text, isTokenPart) {
		if len(word) < shortestMixedCase {
			continue
		}
		for _, s := range slices.Concat(mixedCaseParts(word), oneCaseParts(word), uuidsIn(word)) {
			s = s.movedBy(start)
			if r.identifiers[text[s.start:s.end]] || readsAsIdentifier(text, s) {
				continue
			}
			s.sort, s.local = randomWords, true
			for s.end < len(text) && text[s.end] == '=' && standsAlone(text, 0, s.end+1) {
				s.end++
			}
			found = append(found, s)
		}
	}
	return found
}

var barePassword = lazy(`^[A-Za-z0-9][\w!@#$%^&*?-]{7,}$`)

// findStrongPasswords finds the words that meet the usual rule for passwords, such as Winter2024!
func findStrongPasswords(text string) []span {
	var found []span
	for start, word := range runsOf(text, func(b byte) bool { return b > ' ' && b != '"' && b != '\'' && b != '\\' }) {
		if !strings.ContainsAny(word, symbols) {
			continue
		}
		word = strings.TrimRight(word, ".,:;)")
		if barePassword().MatchString(word) && isStrongPassword(word) && escapesIn(word) == nil {
			found = append(found, span{start: start, end: start + len(word), sort: randomWords, local: true})
		}
	}
	return found
}

// isTokenPart takes the alphabets of base64, and the marks that generators of passwords add.
func isTokenPart(b byte) bool { return isAlphanumeric(b) || strings.IndexByte("+/_-~.!#$^*", b) >= 0 }

// runsOf yields the place and the text of each longest run of the bytes that belong.
func runsOf(text string, belongs func(byte) bool) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for start := 0; start < len(text); start++ {
			if isEscape(text, start-1) {
				continue
			}
			end := start
			for end < len(text) && belongs(text[end]) {
				end++
			}
			if end > start && !yield(start, text[start:end]) {
				return
			}
			start = end
		}
	}
}

// mixedCaseParts finds the stretches of a word, which may be a whole path, between the parts of it that read as names.
func mixedCaseParts(word string) []span {
	if !isMixed(word) {
		return nil
	}
	var found []span
	var stretch span
	noise := 0
	endStretch := func() {
		length := stretch.end - stretch.start
		isMostlyNoise := length >= shortestMixedCase && noise*3 >= length*2
		if isMostlyNoise || noise >= shortestMixedCase {
			found = append(found, stretch)
		}
		stretch, noise = span{}, 0
	}
	for start, run := range runsOf(word, isAlphanumeric) {
		if isPlainName(run) {
			endStretch()
			continue
		}
		if stretch.end == 0 {
			stretch.start = start
		}
		stretch.end = start + len(run)
		if isNoise(run) {
			noise += len(run)
		}
	}
	endStretch()
	return found
}

var (
	plainName = lazy(`^([a-z0-9]+|[A-Z]?[a-z]+([A-Z][a-z]+)*)$`)
	wordPart  = lazy(`[A-Z]?[a-z]{2,}`)
	// A word has a vowel, and no long row of consonants or of rare letters.
	unspeakable = lazy(`(?i)^[^aeiouy]+$|[^aeiouy]{5}|q[^u]|[jqxz]{2}|[^aeioubdn]j|j[^aeiou]|^[^aeiouy]{4}`)
)

// isPlainName is strict with short runs, since a random word has some in one case by chance.
func isPlainName(run string) bool {
	const shortest, shortestWord, shortestUnspeakable = 4, 5, 7
	isHex := strings.Trim(run, "0123456789abcdef") == ""
	isWord := len(run) >= shortestWord && isLetters(run) && !unspeakable().MatchString(run)
	return len(run) >= shortest && plainName().MatchString(run) && !isNoise(run) && (isHex || isWord || len(run) >= shortestUnspeakable)
}

// isNoise reports whether a run of letters and digits has both cases, and less than half of it can be read as words.
func isNoise(run string) bool {
	if !isMixed(run) {
		return false
	}
	readable := 0
	for _, word := range wordPart().FindAllString(run, -1) {
		const shortestWord = 4
		if isCommon(word) || (len(word) >= shortestWord && !unspeakable().MatchString(word)) {
			readable += len(word)
		}
	}
	return readable*2 < len(run)
}

// oneCaseParts finds hexadecimal and the like, where digits and letters take turns, and letters that nobody could pronounce.
func oneCaseParts(word string) []span {
	var found []span
	for start, run := range runsOf(word, isAlphanumeric) {
		const fewestChanges = 4
		if len(run) >= shortestOneCase && !isMixed(run) && (changesOfClass(run) >= fewestChanges || lacksVowels(run)) {
			found = append(found, span{start: start, end: start + len(run)})
		}
	}
	return found
}

var (
	consonantRow = lazy(`(?i)[b-df-hj-np-tv-xz]{5}`)
	vowel        = lazy(`(?i)[aeiouy]`)
)

// lacksVowels tells random letters from words run together, of which a third or more are vowels.
func lacksVowels(run string) bool {
	return consonantRow().MatchString(run) && len(vowel().FindAllString(run, -1))*3 < len(run)
}

// changesOfClass counts how often a run goes from one of digits, capitals and small letters to another.
func changesOfClass(run string) int {
	const classSize = 32 // Each class has a block of ASCII to itself.
	changes := 0
	for i := 1; i < len(run); i++ {
		if run[i]/classSize != run[i-1]/classSize {
			changes++
		}
	}
	return changes
}

func uuidsIn(word string) []span {
	if strings.Count(word, "-") < 4 {
		return nil
	}
	var found []span
	for _, at := range uuid().FindAllStringIndex(word, -1) {
		found = append(found, span{start: at[0], end: at[1]})
	}
	return found
}

var (
	// An id may have any form. It follows its label at once.
	idLabel = lazy(`(?:(?i:(?:\b|[_-])(?:id|uid|uuid|request-?id|trace-?id|id-2)|sha\d+|digest|checksum|fingerprint|code|instance|` +
		`\bvm)|[a-z](?:ID|Id|UID))s?[\\"'\s:=\[(]+$`)
	// A providerID has its id after a scheme. Some clouds put that of a request after the error's code, in brackets.
	beforeID = lazy(`\w:///?$|\([a-z_]+, $`)
	// Clouds and runtimes name these things in hexadecimal.
	thingLabel = lazy(`(?i)(?:name|hash|commit|revision|version|image|layer|sandbox|container|pod|node|server|lb|app|machine|` +
		`volume|network|subnet|` +
		`balancer|project|tenant|domain|user|account|cluster|request|lease|task|zone)s?(?: for| with| of)?[\\"'\s:=\[({]+$`)
	credentialWord = lazy(`(?i)(?:token|secret|passw|credential|api[ _-]?key|\bkey\b|\bsk\b)`)
	// The start of a name such as i-0abc, of a path, or of a host.
	namePrefix = lazy(`(\w*)[/._-]$`)
	hostSuffix = lazy(`^[.-]\w`)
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
	if isMixed(word) && !uuid().MatchString(word) {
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
	return uuid().MatchString(word) && !credentialWord().MatchString(before)
}

// identifierFields are those in which Kubernetes names things.
var identifierFields = []string{
	enum, "Name", "GenerateName", "Namespace", "NodeName", "Hostname", "Address", "Pod", "SecretName", "ClaimName",
	"Image", "ImageID", "ContainerID", "ProviderID", "MachineID", "SystemUUID", "BootID", "VolumeHandle", "VolumeID",
}

// learnIdentifiers notes the random words in a field that names something, so that they stay wherever they turn up.
func (r *Redactor) learnIdentifiers(field, text string) {
	isMetadata := field == "Labels" || field == "MatchLabels" || field == "NodeSelector" || field == "Annotations"
	if len(text) < shortestMixedCase || strings.Contains(text, " ") || (!isMetadata && !slices.Contains(identifierFields, field)) {
		return
	}
	// People choose what goes in metadata, where only the hashes that controllers add are known to be harmless.
	if isMetadata && (isMixed(text) || strings.ContainsAny(text, `{["`)) {
		return
	}
	for _, word := range runsOf(text, isTokenPart) {
		for _, s := range slices.Concat(mixedCaseParts(word), oneCaseParts(word), uuidsIn(word)) {
			r.identifiers[word[s.start:s.end]] = true
		}
	}
}

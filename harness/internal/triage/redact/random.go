package redact

import (
	"net/url"
	"slices"
	"strings"

	"github.com/ccm-repro/ccm-repro/harness/internal/text/phrase"
)

// A word is removed only for looking random if it has at least shortestRandom characters.
// A run in a single case that is part of a longer name needs shortestInName.
const (
	shortestRandom = 16
	shortestInName = 20
)

// findRandom finds the long words that look random, unless they are known to be identifiers.
func (r *Redactor) findRandom(text string) []span {
	found := findStrongPasswords(text)
	for start, word := range runsOf(text, isTokenPart) {
		if len(word) < shortestRandom {
			continue
		}
		for _, s := range randomParts(word) {
			s = s.movedBy(start)
			if r.identifiers[text[s.start:s.end]] || readsAsIdentifier(text, s) {
				continue
			}
			s.category = randomWords
			s.local = true
			for s.end < len(text) && text[s.end] == '=' && isWholeWord(text, 0, s.end+1) {
				s.end++
			}
			found = append(found, s)
		}
	}
	return found
}

var barePassword = phrase.Lazy(`^([A-Za-z0-9]|[\w!@#$%^&*?-]{9})[\w!@#$%^&*?-]{7,}$`)

// findStrongPasswords finds the words that meet the usual rule for passwords, such as Winter2024!
func findStrongPasswords(text string) []span {
	var found []span
	for start, word := range runsOf(text, isPasswordPart) {
		if !strings.ContainsAny(word, symbols) {
			continue
		}
		// Of a single name=value, judge the value. Several pairs are a query, where & is not a password's symbol.
		name, value, isPair := strings.Cut(word, "=")
		if isPair && !strings.ContainsAny(name, symbols) {
			start += len(name + "=")
			word = value
		}
		word = strings.TrimRight(word, ".,:;")
		isStrong := isStrongPassword(word) || (len(word) >= shortestRandom && isRandomStretch(word))
		if !isStrong || !barePassword().MatchString(word) {
			continue
		}
		if !isURLEncoded(word) && !emailAddress().MatchString(word) {
			found = append(found, span{start: start, end: start + len(word), category: randomWords, local: true})
		}
	}
	return found
}

func isPasswordPart(b byte) bool { return b > ' ' && strings.IndexByte("\"'`\\()[]", b) < 0 }

// isURLEncoded reports whether a word has escapes, and no % besides.
func isURLEncoded(word string) bool {
	decoded, err := url.PathUnescape(word)
	return err == nil && decoded != word
}

// isTokenPart takes the alphabets of base64, and the marks that generators of passwords add.
func isTokenPart(b byte) bool { return isAlphanumeric(b) || strings.IndexByte("+/_-~.!#$^*", b) >= 0 }

// randomParts finds what looks random in a word, which may be a whole path.
func randomParts(word string) []span {
	return slices.Concat(mixedCaseParts(word), oneCaseParts(word), uuidsIn(word))
}

// mixedCaseParts finds the random stretches of a word, between the parts of it that read as names.
func mixedCaseParts(word string) []span {
	if !isMixedCase(word) {
		return nil
	}
	var stretches []span
	from := 0
	for start, run := range runsOf(word, isAlphanumeric) {
		if isPlainName(run) {
			// The mark on each side of a name stays with it.
			stretches = append(stretches, span{start: from, end: start - 1})
			from = start + len(run) + 1
		}
	}
	stretches = append(stretches, span{start: from, end: len(strings.TrimRight(word, ".!"))})

	var found []span
	for _, s := range stretches {
		if s.end-s.start >= shortestRandom && isRandomStretch(word[s.start:s.end]) {
			// Slashes at the start are those of a path or a URL.
			s.start = s.end - len(strings.TrimLeft(word[s.start:s.end], "/"))
			found = append(found, s)
		}
	}
	return found
}

// isRandomStretch reports whether enough of the runs of a stretch look random on their own.
// A row of short names, such as k8s/v1/CSI, is unreadable as a whole too, and is not random.
func isRandomStretch(stretch string) bool {
	noise := 0
	for _, run := range runsOf(stretch, isAlphanumeric) {
		if isUnreadable(run) {
			noise += len(run)
		}
	}
	return noise >= shortestRandom || (noise*2 >= len(stretch) && isUnreadable(stretch))
}

var plainName = phrase.Lazy(`^([a-z0-9]+|[A-Z]?[a-z]+([A-Z][a-z]+)*)$`)

// isPlainName reports whether a run reads as a word or a name.
// It is strict with short runs, since a random word has some in one case by chance.
func isPlainName(run string) bool {
	const (
		shortestWord         = 5
		shortestHex          = 8
		shortestOfAnyLetters = 10
	)
	if len(run) < shortestWord || !plainName().MatchString(run) || isUnreadable(run) {
		return false
	}
	isHexID := isHex(run) && len(run) >= shortestHex
	return isPronounceable(run) || isHexID || len(run) >= shortestOfAnyLetters
}

func isHex(run string) bool { return strings.Trim(strings.ToLower(run), "0123456789abcdef") == "" }

var wordPart = phrase.Lazy(`[A-Z]?[a-z]{2,}`)

// isUnreadable reports whether a text has both cases, and less than half of it can be read as words.
func isUnreadable(text string) bool {
	const shortestWord = 4
	if !isMixedCase(text) {
		return false
	}
	readable := 0
	for _, word := range wordPart().FindAllString(text, -1) {
		if isCommon(word) || (len(word) >= shortestWord && isPronounceable(word)) {
			readable += len(word)
		}
	}
	// Abbreviations, as in HTTPProxy, are not words, but they change case less often than chance does.
	const charactersPerChange = 4
	hasFewChanges := changesOfClass(text)*charactersPerChange < len(text)
	if hasFewChanges {
		return readable*4 < len(text)
	}
	return readable*2 < len(text)
}

// oneCaseParts finds hexadecimal and the like, where digits and letters alternate, and letters that nobody could pronounce.
func oneCaseParts(word string) []span {
	const fewestChanges = 4
	var found []span
	for start, run := range runsOf(word, isAlphanumeric) {
		// A short run in a longer name is more likely an id, and so is short hexadecimal.
		isAlone := run == strings.TrimRight(word, ".!") && !isHex(run)
		isLong := len(run) >= shortestInName || (len(run) >= shortestRandom && isAlone)
		if !isLong || isMixedCase(run) || strings.Trim(run, "0123456789") == "" {
			continue
		}
		if changesOfClass(run) >= fewestChanges || rarePairs(run)*3 >= len(run) {
			found = append(found, span{start: start, end: start + len(run)})
		}
	}
	return found
}

// usualAfter has, for each of a to z, the letters that usually follow it in the words of programs and their messages.
// These are fewer than half of all pairs, so random letters soon have one that is not here.
var usualAfter = [26]string{
	"bcdfgiklmnprstuvxyz", "aeijlorsuy", "acehiklorstuy", "adeilmorsuy", "abcdefgilmnpqrstuvwxy", "aefilorstuy", "aeghilnorsuv",
	"aeiortuy", "abcdefglmnoprstvxz", "eo", "eisu", "adeilopstuvy", "abeimopsu", "acdefgiklmnoprstuvy", "abcdfgiklmnoprstuvwxy",
	"aehiloprstuy", "u", "acdefgiklmnoprstuvy", "acehiklmopstuvy", "acefhiloprstuwy", "abcdefgilmnprst", "aeio", "aehinors",
	"aceipty", "ceilmnpst", "aeio",
}

// rarePairs counts the pairs of letters in a run that few words have.
func rarePairs(run string) int {
	run = strings.ToLower(run)
	rare := 0
	for i := 1; i < len(run); i++ {
		first, second := run[i-1], run[i]
		if !isDigit(first) && !isDigit(second) && strings.IndexByte(usualAfter[first-'a'], second) < 0 {
			rare++
		}
	}
	return rare
}

// isPronounceable reports whether a run is of letters, with no more rare pairs than a word or a product's name has.
func isPronounceable(run string) bool {
	const lettersPerRarePair = 6
	return isLetters(run) && rarePairs(run) <= len(run)/lettersPerRarePair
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

package redact

import (
	"strings"

	"github.com/ccm-repro/ccm-repro/harness/internal/text/phrase"
)

var (
	// What may stand between a name and its value in flags, JSON, YAML, INI, queries and Go's %+v.
	assignment = phrase.Lazy(`^(\\*["']|%22)?\]?[ \t]*(=>|:=|[=:]|%3[AaDd]|\\u003d)[ \t]*`)
	// A flag's value may also be the next word of a script, or the next item of a list.
	nextWord = phrase.Lazy(`^(\\*["'],\s*|["']?\r?\n[ \t]*- +|[ \t]*\\\r?\n[ \t]*|["']?[ \t]+)`)
	// A variable's name and value are two fields in a pod's spec, and in a chart's values.
	valueField = phrase.Lazy(`^\\*["']?(,|\\n|\s|:\s|:\\n|: ?\{)+\\*"?[Vv]alue\\*"?: ?`)
	opening    = phrase.Lazy(`^(\[|\[\]string\{|b)?(\\*["'\x60])`)
	scheme     = phrase.Lazy(`^(?i:bearer|basic|token|digest|negotiate|apikey) +`)
	// YAML puts a value on the lines below its name, with or without a mark.
	blockStart = phrase.Lazy(`^(?:[|>][+-]?\r?\n([ \t]+)|\r?\n([ \t]+)[^\s:]+\r?(?:\n|$))`)
	// Go's %v prints a slice of bytes as numbers.
	byteList = phrase.Lazy(`^(\[\d{1,3}( \d{1,3}){3,}\]?|\[\](?:byte|uint8)\{[0-9a-fx, ]+\}?)`)
	// An unquoted value ends at a space, a quote, a written-out line break, or the next pair.
	unquotedEnd = phrase.Lazy(`\\+[nr"']|["'\x60]($|[,:;)\]}])|,\\*"|([,;&]|\\u0026)[\w.-]+[=:]`)
	nextField   = phrase.Lazy(`^([A-Z][A-Za-z]+:|&?[\w.]*\{)`)
	objectRef   = phrase.Lazy(`^[a-z0-9./-]+$`)
	hostAndPort = phrase.Lazy(`^[a-z0-9.-]+:(80|\d?443|[589]\d{3})$`)
	// An error names what it could not get, and goes on with a status or a count.
	numberInSentence = phrase.Lazy(`^\d{1,3} [A-Za-z]`)
)

// These bound the work for each name, so that a long line costs no more than its length.
const (
	lookahead       = 1 << 13
	separatorLength = 128
)

// A name is a word of a text that may have a credential for its value.
type name struct {
	text       string
	start, end int
	level      sensitivity
}

// findPairs finds the values that stand under a credential's name.
func findPairs(text string) []span {
	var found []span
	done := 0
	for start, word := range runsOf(text, isNamePart) {
		n := name{text: text, start: start, end: start + len(word)}
		if start < done || n.end == len(text) {
			continue
		}
		n.level = sensitivityOf(word)
		if n.level == notSecret {
			continue
		}
		s, has := n.objectValue()
		if has {
			found = append(found, s) // The pairs within it are still read, so that their values are traced.
			continue
		}
		s, has = n.value()
		if has && n.level.isCredentialValue(text[s.start:s.end]) {
			s.local = n.mayBeOrdinaryName(text[s.start:s.end])
			found = append(found, s)
			done = s.end
			continue
		}
		s, has = n.valueInSentence()
		if has {
			found = append(found, s)
		}
	}
	return found
}

// mayBeOrdinaryName reports whether a value could be a Secret's name or a word of a help text, and so is harmless elsewhere.
func (n name) mayBeOrdinaryName(value string) bool {
	if n.level == likelySecret {
		return naturalWord().MatchString(value)
	}
	isOfSecret := strings.EqualFold(strings.Trim(n.word(), "-"), "secret")
	return isOfSecret && objectRef().MatchString(value) && !isRandom(value)
}

func (n name) word() string { return n.text[n.start:n.end] }

func (n name) isFlag() bool { return n.text[n.start] == '-' }

// A separator is what stands between a name and its value.
type separator struct {
	text string
	// isField means that the name and the value are two fields of an object.
	isField bool
	// isSpace means that the value is the word after a flag.
	isSpace bool
}

func (s separator) endsInSpace() bool { return strings.TrimRight(s.text, " \t") != s.text }

func (n name) separator() separator {
	// Matching takes time in proportion to the input, even with an anchored pattern.
	head := n.text[n.end:min(len(n.text), n.end+separatorLength)]
	field := valueField().FindString(head)
	if field != "" {
		return separator{text: field, isField: true}
	}
	assigned := assignment().FindString(head)
	if assigned != "" || !n.isFlag() {
		return separator{text: assigned}
	}
	return separator{text: nextWord().FindString(head), isSpace: true}
}

// value reads the value that the syntax gives a name.
func (n name) value() (span, bool) {
	between := n.separator()
	at := n.end + len(between.text)
	rest := n.text[at:min(len(n.text), at+lookahead)]
	// Without a space, a colon also divides images, users' names and addresses.
	dividesName := between.text == ":" && n.start > 0 && strings.IndexByte("/:@", n.text[n.start-1]) >= 0
	if between.text == "" || rest == "" || dividesName {
		return span{}, false
	}
	s, has := n.valueIn(rest, between)
	s.category = namedValues
	return s.movedBy(at), has
}

func (n name) valueIn(rest string, between separator) (span, bool) {
	block := blockStart().FindStringSubmatchIndex(rest)
	if block != nil {
		from, to := matchedGroup(block, 1, 2)
		return span{start: to, end: blockEnd(rest, to, rest[from:to])}, true
	}
	list := byteList().FindString(rest)
	if list != "" {
		return span{end: len(list)}, true
	}
	quote := opening().FindStringSubmatch(rest)
	if quote == nil {
		return n.unquotedValue(rest, between)
	}
	from := len(quote[0])
	// In "--token=" and in 'token: ', the quote closes what came before.
	closes := quote[1] == "" && strings.HasSuffix(n.text[:n.start], quote[2]) && !strings.Contains(between.text, quote[2])
	nothingFollows := from == len(rest) || strings.IndexByte(" ,]}\n", rest[from]) >= 0
	if closes && nothingFollows {
		return span{}, false
	}
	s := span{start: from, end: from + quotedLength(rest[from:], quote[2])}
	s.start += len(scheme().FindString(rest[s.start:s.end]))
	return s, !between.isSpace || !strings.HasPrefix(rest[from:], "-")
}

func (n name) unquotedValue(rest string, between separator) (span, bool) {
	skipped := len(rest) - len(strings.TrimPrefix(rest, "["))
	// Go prints the values of a header in brackets.
	closing := strings.IndexAny(rest, "]\n")
	if skipped > 0 && closing > 0 && rest[closing] == ']' {
		skipped += len(scheme().FindString(rest[skipped:closing]))
		return span{start: skipped, end: closing}, true
	}
	// In "invalid token: token is expired", the second "token" starts the reason, and is not a scheme.
	repeatsName := strings.HasPrefix(rest[skipped:], n.word()+" ")
	if n.level != userPassword && !repeatsName {
		skipped += len(scheme().FindString(rest[skipped:]))
	}
	rest = rest[skipped:]
	value := unquotedWord(rest)
	if value == "" || value == Marker || n.isNotValue(value, rest, between) {
		return span{}, false
	}
	switch {
	case between.isSpace || isRandom(value) || isHarmless(value):
	case between.endsInSpace() && (between.isField || startsLine(n.text, n.start)):
		// As in a YAML or INI file, the value has the rest of the line.
		restOfLine := strings.TrimRight(firstLine(rest), " \t\r\\,")
		value = rest[:max(len(value), len(restOfLine))]
	case n.level >= certainlySecret:
		value = n.phrase(rest, len(value))
	}
	return span{start: skipped, end: skipped + len(value)}, true
}

// unquotedWord returns the unquoted value at the start of rest, without the punctuation that follows it.
func unquotedWord(rest string) string {
	space := strings.IndexAny(rest, " \t\r\n")
	if space >= 0 {
		rest = rest[:space]
	}
	end := unquotedEnd().FindStringIndex(rest)
	if end != nil {
		rest = rest[:end[0]]
	}
	if strings.HasPrefix(rest, "${") || strings.HasPrefix(rest, "$(") {
		return strings.TrimRight(rest, ",;")
	}
	return strings.TrimRight(rest, ",;:.)]}")
}

// quotedLength finds the closing quote, which is escaped as deeply as the opening one. A line may be cut before it.
func quotedLength(rest, quote string) int {
	for i := 0; i < len(rest); i++ {
		isEscaped := i > 0 && rest[i-1] == '\\'
		switch {
		case quote == "'" && strings.HasPrefix(rest[i:], "''") && i > 0: // YAML doubles a quote to escape it.
			i++
		case rest[i] == '\n' || (strings.HasPrefix(rest[i:], quote) && !isEscaped):
			return i
		}
	}
	return len(rest)
}

// blockEnd finds the end of a YAML block whose first line starts at from.
func blockEnd(rest string, from int, indent string) int {
	for {
		length := strings.IndexByte(rest[from:], '\n')
		if length < 0 {
			return len(rest)
		}
		from += length + 1
		if !strings.HasPrefix(rest[from:], indent) {
			return from - 1
		}
	}
}

func firstLine(text string) string {
	text, _, _ = strings.Cut(text, "\n")
	text, _, _ = strings.Cut(text, `\n`)
	return text
}

func startsLine(text string, at int) bool {
	before := strings.TrimRight(text[:at], " \t")
	return before == "" || before[len(before)-1] == '\n' || isEscape(before, len(before)-2)
}

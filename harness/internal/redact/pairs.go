package redact

import "strings"

var (
	// What may stand between a name and its value in flags, JSON, YAML, INI, queries and Go's %+v.
	assignment = lazy(`^(\\*["'])?\]?[ \t]*(=>|:=|[=:])[ \t]*`)
	// A flag's value may also be the next word of a script, or the next item of a list.
	nextWord = lazy(`^(\\*["'],\s*|["']?\r?\n[ \t]*- +|[ \t]*\\\r?\n[ \t]*|["']?[ \t]+)`)
	// A variable's name and value are two fields in a pod's spec.
	valueField = lazy(`^\\*["']?(,|\\n|\s)+\\*"?[Vv]alue\\*"?: ?`)
	opening    = lazy(`^(\[|\[\]string\{|b)?(\\*["'])`)
	scheme     = lazy(`^(?i:bearer|basic|token|digest|negotiate|apikey) +`)
	blockStart = lazy(`^[|>][+-]?\r?\n([ \t]+)`)
	// A bare value ends at a space, a quote, a written-out line break, or the next pair.
	bareEnd   = lazy(`\\+[nr"']|["'\x60]($|[,:;)\]}])|([,;&]|\\u0026)[\w.-]+[=:]`)
	nextField = lazy(`^([A-Z][A-Za-z]+:|&?[\w.]*\{)`)
	objectRef = lazy(`^[a-z0-9./-]+$`)
)

// These bound the work for each name, so that a long line costs no more than its length.
const lookahead, separatorLength = 1 << 13, 128

// findPairs finds the values that go under a credential's name.
func findPairs(text string) []span {
	var found []span
	for start := 0; start < len(text); {
		if isEscape(text, start) {
			start += 2
			continue
		}
		end := start
		for end < len(text) && (isAlphanumeric(text[end]) || text[end] == '_' || text[end] == '-' || text[end] == '.') {
			end++
		}
		if end > start && end < len(text) && mayHaveValue(text, start, end) {
			if level := suspect(text[start:end]); level != innocent {
				if s, has := valueAfter(text, start, end); has && level.condemns(text[s.start:s.end]) {
					// In Kubernetes' own logs, this is the name of a Secret.
					s.local = strings.EqualFold(strings.Trim(text[start:end], "-"), "secret") && objectRef().MatchString(text[s.start:s.end]) && !isRandom(text[s.start:s.end])
					found, start = append(found, s), max(s.end, end)
					continue
				}
			}
		}
		if end > start && end < len(text) && text[end] == ' ' && isAlphanumeric(text[start]) && suspect(text[start:end]) >= possible {
			if s, has := toldAfter(text, start, end); has {
				found = append(found, s)
			}
		}
		start = max(end, start+1)
	}
	return found
}

func mayHaveValue(text string, start, end int) bool {
	rest := strings.TrimLeft(text[end:], " \t")
	return rest != "" && (text[start] == '-' || strings.IndexByte("=:\"'\\],\r\n", rest[0]) >= 0 || strings.HasPrefix(rest, "Value:"))
}

// valueAfter reads the value of the name at text[start:end].
func valueAfter(text string, start, end int) (span, bool) {
	rest := text[end:min(len(text), end+lookahead)]
	isFlag := text[start] == '-'
	// A pattern costs by the length of its input, even where it is anchored.
	head := rest[:min(len(rest), separatorLength)]
	separator := valueField().FindString(head)
	isField := separator != ""
	if !isField {
		separator = assignment().FindString(head)
	}
	spaced := separator == "" && isFlag
	if spaced {
		separator = nextWord().FindString(head)
	}
	if separator == "" || separator == rest {
		return span{}, false
	}
	at, rest := end+len(separator), rest[len(separator):]
	// Without a space, a colon also divides images, users' names and addresses.
	if separator == ":" && start > 0 && strings.IndexByte("/:@", text[start-1]) >= 0 {
		return span{}, false
	}
	if block := blockStart().FindStringSubmatch(rest); block != nil {
		return span{start: at + len(block[0]), end: at + blockEnd(rest, len(block[0]), block[1]), sort: namedValues}, true
	}
	if quote := opening().FindStringSubmatch(rest); quote != nil {
		from := len(quote[0])
		// In "--token=" and in 'token: ', the quote closes what came before.
		closes := quote[1] == "" && strings.HasSuffix(text[:start], quote[2]) && !strings.Contains(separator, quote[2])
		if closes && (from == len(rest) || strings.IndexByte(" ,]}\n", rest[from]) >= 0) {
			return span{}, false
		}
		s := span{start: at + from, end: at + from + quotedLength(rest[from:], quote[2]), sort: namedValues}
		s.start += len(scheme().FindString(text[s.start:s.end]))
		return s, !spaced || !strings.HasPrefix(rest[from:], "-")
	}
	skipped := len(rest) - len(strings.TrimPrefix(rest, "["))
	skipped += len(scheme().FindString(rest[skipped:]))
	at, rest = at+skipped, rest[skipped:]
	value := bare(rest)
	gap := strings.HasSuffix(separator, " ") || strings.HasSuffix(separator, "\t")
	switch {
	case value == "" || value[0] == '=' || strings.Contains(value, "://"):
		return span{}, false
	case (spaced || (gap && isFlag) || strings.HasPrefix(separator, "= ")) && (value[0] == '-' || isProse(value) || (!spaced && strings.Contains(strings.TrimRight(value, "="), "="))):
		return span{}, false
	case !spaced && strings.Contains(separator, ":") && nextField().MatchString(rest) && !isRandom(value):
		return span{}, false
	case spaced || !gap || isField:
	case isHarmless(value) || ((isProse(value) || strings.HasPrefix(rest[len(value):], ":")) && strings.Contains(separator, ":") && !isRandom(value)) || errorCode().MatchString(value):
		return span{}, false
	case startsLine(text, start): // As in a YAML or INI file, where a value may have spaces.
		if line := strings.TrimRight(firstLine(rest), " \t\r\\,"); !isRandom(value) && len(line) > len(value) {
			value = line
		}
	case strings.Contains(separator, ":") && wordy().MatchString(value) && strings.HasPrefix(rest[len(value):], " "):
		return span{}, false // A sentence goes on.
	}
	return span{start: at, end: at + len(value), sort: namedValues}, true
}

func bare(rest string) string {
	if space := strings.IndexAny(rest, " \t\r\n"); space >= 0 {
		rest = rest[:space]
	}
	if end := bareEnd().FindStringIndex(rest); end != nil {
		rest = rest[:end[0]]
	}
	if strings.HasPrefix(rest, "${") || strings.HasPrefix(rest, "$(") {
		return strings.TrimRight(rest, ",;")
	}
	return strings.TrimRight(rest, ",;:.)]}")
}

// quotedLength finds the closing quote, which is escaped as deeply as the opening one. A line may be cut before it.
func quotedLength(rest, quote string) int {
	for i := range len(rest) {
		if rest[i] == '\n' || (strings.HasPrefix(rest[i:], quote) && (i == 0 || rest[i-1] != '\\')) {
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
		if from += length + 1; !strings.HasPrefix(rest[from:], indent) {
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

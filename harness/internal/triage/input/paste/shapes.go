package paste

import (
	"slices"
	"strings"
	"unicode"

	"github.com/ccm-repro/ccm-repro/harness/internal/text/phrase"
	"github.com/ccm-repro/ccm-repro/harness/internal/text/plain"
)

// These patterns tell what a line is from its start alone, because a narrow terminal leaves no more of it.

const age = `(?:(?:\d+[ydhms])+|<unknown>|<invalid>)`

var (
	logStart = phrase.Lazy(`^[\s"\x60]*(?:` + strings.Join([]string{
		`(?:.{0,160}?\s)?[IWEF]\d{4} \d\d:\d\d:\d\d`,
		`\[?(?:\d{4}[-/]\d\d[-/]\d\d[T ]|[A-Z][a-z]{2} +\d+ )\d\d:\d\d`,
		`(?:time|ts|level)=\S`,
		`(?:\S+: )?\{"(?:level|ts|time|severity|log|msg|message|caller|_\w+)":`,
		`(?:INFO|WARN|ERRO|FATA)[A-Z]*(?:\t|\[\d)`,
		`(?:[a-z0-9-]+ )?[a-z0-9.-]+-[b-df-hj-np-tv-z24-9]{5} [a-z][a-z0-9-]+(?: \S|$)`, // stern
		`\[pod/|(?:\S+ )?[\w.-]+\[\d+\]: `,
	}, "|") + `)`)
	eventStart = phrase.Lazy(`^\s*(?:Warning|Normal)\s+[A-Z]\w+(?:\s|$)`,
		`^\s*(?:[a-z0-9-]+\s+)?`+age+`(?: \(x\d+ over \S+\))?\s+(?:Warning|Normal)\b`)
	// errorStart is how a line without a header begins. The same words are also found in the middle of one.
	errorStart = phrase.Lazy(`^[\s"\x60]*(?:` + strings.Join([]string{
		`(?:[Ee]rror|panic|fatal error|caused by):`,
		`Error from server`,
		`(?:[Ff]ailed|[Uu]nable) to |(?:cannot|could not|couldn't|error) \w`,
		`(?:exec|open|read|stat|listen|dial) \S+(?: \S+)?: `,
		`(?:Get|Post|Put|Patch|Delete) "?https?://`,
		`unknown (?:shorthand )?flag|flag provided but|invalid argument "`,
		`\d+/\d+ nodes are available|MountVolume\.|Cloud provider could not|\(combined from similar`,
	}, "|") + `)`)
	commandStart = phrase.Lazy(`^\s*(?:[$#❯] |(?:\(\S+\) )?\[?[\w.-]+@[\w.-]+[^$#%]{0,60}[$#%](?: |$)|` +
		`(?:sudo|kubectl|helm|journalctl|systemctl|talosctl|crictl|curl) [a-z-])`)
	// otherStart is a line that no log line goes on with.
	otherStart = phrase.Lazy(`^\t`, `^\s*(?:`+strings.Join([]string{
		`Usage(?: of \S+)?:$|goroutine \d+ \[|caused by: |\S+\.go:\d+(?: \+0x\w+)?$|[\w./-]+\.[\w.*()]+\([0-9a-fx{}?,. ]*\)$`,
		`\[signal SIG[A-Z]+: `,
		`NAME(?:SPACE)?\s\s|LAST SEEN\s|Name:\s+\S+$|Events:|apiVersion: |kind: \w+$|Taints:\s`,
		`(?:\.\.\.+|…|\[\.\.\.\]|\(\.\.\.\)|<snip>|-{3,}.*|={3,}.*)$|==> |-- [A-Z]|[*+-] [A-Za-z]|#+ |\*\*|(?:TASK|PLAY) `,
	}, "|")+`)`)

	objectStart    = phrase.Lazy(`^\s*(?:(Name):(?:\s|$)|apiVersion: |kind: \w+$)`)
	describedField = phrase.Lazy(`^\s*[A-Z][\w -]*:\s{2,}\S`)
	describedKey   = phrase.Lazy(`^[A-Z][\w-]*(?: [\w-]+){0,8}:(?:\s|$)`)
	yamlKey        = phrase.Lazy(`^[a-z]\w*:(?:\s|$)`)

	personal      = phrase.Lazy(`(?:^|\s)(?:I|I'm|I've|I'd|[Mm]y|[Ww]e|[Oo]ur) [a-zA-Z]`, `[a-z]\?$`, `^\s*(?i:thanks|thank you)\b`)
	sentenceStart = phrase.Lazy(`^\s*[A-Z][a-z']+(?:,? [A-Za-z]|[.!:]$)`)
	plainWords    = phrase.Lazy(`^\s*(?:[A-Za-z']+,? ){3,}[A-Za-z']+[.!:]?$`)
	setting       = phrase.Lazy(`^\s*[\w.-]+ ?[:=] ?(?:[^\s"]+|"[^"]*")$`)

	errorEnd = phrase.Lazy(`(?i)(?:timeout|timed out|refused|denied|forbidden|unauthorized|failed|found|no such \w+|exceeded|` +
		`requeuing|directory|in use|permitted|unreachable|EOF)\W*$`)
	// openEnd is how no whole message ends.
	openEnd = phrase.Lazy(`[:,=(\[{/-]$`, `\.go:\d+\]$`,
		`\s(?:the|an|to|of|for|from|in|on|at|by|with|over|and|or|but|that|is|was|be|not|no|has|had|does|cannot|could|such|i/o)$`)
	// closingStart is how no line begins.
	closingStart = phrase.Lazy(`^(?:[:,;)\]}=]|\\?"(?:[:,)\s]|\\?"|$))`)
	// closedEnd is how a whole message may end, and connective how it goes on after that.
	closedEnd  = phrase.Lazy(`["'.)\]}>]$`)
	connective = phrase.Lazy(`^\s*(?:(?:in|at|on|to|for|from|with|by|as|and|because|is|not|cannot|does|after|while) |` +
		`\w+=|[(\[{"/-]|\w+\W*$)`)
	// gluesOn is an end that no space follows, and clauseEnd one that a space follows.
	gluesOn      = phrase.Lazy(`[/=_@(\[{\\]$`, `(?:^|[\s=])\\*"$`, `(?:^|\s)"?[\w.-]+:[\w.:-]*[a-z]:$`)
	clauseEnd    = phrase.Lazy(`(?:(?:^|\s)[A-Za-z]+|["')\]]):$`, `,$`)
	absolutePath = phrase.Lazy(`^/(?:etc|var|usr|bin|run|opt|tmp|root|home)/`)
	machineWords = phrase.Lazy(`\S: \S|="|"\S+"|\w/\w|\d\.\d+\.\d|\w\(s\)|\{\S`)
)

// startsLine reports whether a line begins as no rest of another line does.
func startsLine(line string) bool {
	return logStart().MatchString(line) ||
		eventStart().MatchString(line) ||
		commandStart().MatchString(line) ||
		otherStart().MatchString(line) ||
		installerPrefixLength(line) > 0 ||
		isResultLine(line)
}

func isResultLine(line string) bool {
	return strings.Contains(line, " =>") && ansibleResult().MatchString(line)
}

func isFence(line string) bool {
	text := line[plain.Indent(line):]
	return strings.HasPrefix(text, fence) || strings.HasPrefix(text, "~~~")
}

// isProse reports whether a line reads as a person's words.
func isProse(line string) bool {
	return personal().MatchString(line) || sentenceStart().MatchString(line) || plainWords().MatchString(line)
}

// startAlike reports whether two lines begin in the same way but for their digits, as those of one log or one table do.
func startAlike(a, b string) bool {
	const compared = 10
	a, b = a[plain.Indent(a):], b[plain.Indent(b):]
	if len(a) < compared || len(b) < compared {
		return false
	}
	for i := range compared {
		areDigits := unicode.IsDigit(rune(a[i])) && unicode.IsDigit(rune(b[i]))
		if a[i] != b[i] && !areDigits {
			return false
		}
	}
	return true
}

func startsLower(line string) bool { return unicode.IsLower(rune(line[plain.Indent(line)])) }

// closesBracket reports whether the next line closes a bracket that a line has left open.
func closesBracket(line, next string) bool {
	return slices.ContainsFunc([]string{"()", "[]", "{}"}, func(pair string) bool {
		depthOf := func(text string) int { return strings.Count(text, pair[:1]) - strings.Count(text, pair[1:]) }
		return depthOf(line) > 0 && depthOf(next) < 0
	})
}

// countQuotes counts the quotation marks that are not escaped.
func countQuotes(text string) int { return strings.Count(text, `"`) - strings.Count(text, `\"`) }

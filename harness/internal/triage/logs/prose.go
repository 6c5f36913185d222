package logs

import (
	"strings"

	"github.com/ccm-repro/ccm-repro/harness/internal/text/phrase"
)

const (
	level     = `(?:TRACE|DEBUG|INFO|WARN|WARNING|ERROR|FATAL|PANIC|trace|debug|info|warn|warning|error|fatal|panic)`
	timestamp = `\[?` + anyTime + `\S*`
	// failure is how the errors of Go programs begin.
	failure = `(?:(?:Error|error|panic|fatal error|caused by): |(?:failed|unable) to .*: |(?:cannot|could not|couldn't|error) .*: |` +
		`(?:exec|open|read|stat|listen|dial) \S+(?: \S+)?: |(?:Get|Post|Put|Patch|Delete) "https?://|` +
		`unknown (?:shorthand )?flag: |flag provided but not defined: |invalid argument "|Usage of \S+:$|Error from server)`
)

// otherFormats count only at the start of a line, or after the tag of a pod or a container.
var otherFormats = phrase.Lazy(`^[\s"\x60]*(?:\[[\w./ :-]+\] )?(` + strings.Join([]string{
	`(?:\w+=(?:"[^"]*"|\S+) ){0,3}level=\w+ `,
	`\{.*"(?:level|ts|time|severity|@timestamp)":.*"(?:msg|message)":`,
	`\{.*"(?:msg|message)":.*"(?:level|ts|time|severity|@timestamp)":`,
	`\[?` + level + `\]?:? ` + timestamp,
	timestamp + `\s+(?:\[?` + level + `\b|` + failure + `)`,
	`(?:INFO|WARN|ERRO|FATA)[A-Z]*(?:\t|\[\d)`,
	failure,
	// A stack trace.
	`goroutine \d+ \[|\S+\.go:\d+(?: \+0x\w+)?$|[\w./-]+\.[\w.*()]+\((?:[0-9a-fx{}?,. ]*)\)$`,
	// What kubectl shows of an event, and of a node's taints.
	`(?:Warning|Normal)\s+[A-Z]\w+\s+[\d<]|\d+/\d+ nodes are available|Taints:\s`,
}, "|") + `)`)

// LoggedPart returns the part of a line that a program has logged, and whether there is one.
func LoggedPart(line string) (string, bool) {
	start := startOf(line)
	if start < 0 {
		return "", false
	}
	before, logged := line[:start], line[start:]
	// A person may begin as an error does: "cannot get it to work: my login is ...".
	if startsAsFailure().MatchString(logged) && firstPerson().MatchString(logged) {
		return "", false
	}
	if strings.TrimSpace(before) == "" {
		return line, true
	}
	return untilClosed(before, logged), true
}

// untilClosed cuts text where the code span or the quotation ends that the words before it have opened.
func untilClosed(before, text string) string {
	if strings.Count(before, "`")%2 == 1 {
		text, _, _ = strings.Cut(text, "`")
	}
	isClosed := strings.Count(text, `"`)%2 == 1
	if strings.HasSuffix(before, ` "`) && isClosed {
		return text[:strings.LastIndexByte(text, '"')]
	}
	return text
}

var (
	startsAsFailure = phrase.Lazy(`^` + failure)
	sentenceStart   = phrase.Lazy(`^(I|[A-Z][a-z']+),? [A-Za-z]`)
	anyFailure      = phrase.Lazy(`\b` + failure)
	firstPerson     = phrase.Lazy(`(?:^|\s)(?:I|I'm|I've|[Mm]y|[Ww]e|[Oo]ur) [a-zA-Z]`)
	// A reporter's own words go on after a full stop, or after a comma and a conjunction.
	clauseEnd = phrase.Lazy(`\. (?:I|My|We|Our|Any|Thanks)\b|, (?:and|but|although) `)
)

// QuotesError reports whether a line in no known format has a Go program's error in it, and is not a person speaking.
func QuotesError(line string) bool {
	return startOf(line) < 0 && anyFailure().MatchString(line) && !firstPerson().MatchString(line)
}

// WithoutProse returns the error or the log line that a person's sentence quotes. Any other line comes back as it is.
func WithoutProse(line string) string {
	start := startOf(line)
	isLogLine := start >= 0
	if !isLogLine {
		at := anyFailure().FindStringIndex(line)
		if at == nil {
			return line
		}
		start = at[0]
	}
	before, quoted := line[:start], line[start:]
	// A program in an unknown format also has words before its error, but ends them with a colon.
	isSentence := sentenceStart().MatchString(before) && (isLogLine || !strings.Contains(before, ": "))
	introducesQuote := isSentence && leadsIn().MatchString(before)
	if !introducesQuote && !firstPerson().MatchString(before) {
		return line
	}
	quoted = untilClosed(before, quoted)
	end := clauseEnd().FindStringIndex(quoted)
	if end != nil && !isLogLine {
		return quoted[:end[0]]
	}
	return quoted
}

// leadsIn is how a sentence ends its own words before those that it quotes.
var leadsIn = phrase.Lazy(`(?:[\x60"]|\b(?:says|logs|shows|prints|reports|with):? )$`)

func startOf(line string) int {
	at := otherFormats().FindStringSubmatchIndex(line)
	if at != nil {
		return at[2]
	}
	at = klogHeader().FindStringIndex(line)
	if at != nil {
		return at[0]
	}
	return -1
}

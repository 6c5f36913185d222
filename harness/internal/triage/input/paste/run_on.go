package paste

import (
	"regexp"
	"strings"

	"github.com/ccm-repro/ccm-repro/harness/internal/text/phrase"
	"github.com/ccm-repro/ccm-repro/harness/internal/text/plain"
)

var (
	klogHeader     = phrase.Lazy(`[IWEF]\d{4} \d\d:\d\d:\d\d\.\d+\s+\d+ \S+:\d+\] `)
	startsWithKlog = phrase.Lazy(`^[\s\x60]*[IWEF]\d{4} \d\d:`)
	prefixEnd      = phrase.Lazy(`^\s*"?$`, `[:|] $`, `\x60$`, `^\[\S+\] $`)
	// openField ends inside a string of JSON or logfmt.
	openField = phrase.Lazy(`(?:=|":\s*\[?)"(?:[^"\\]|\\.)*$`)
)

// splitRunOn gives each line of a log its own line again, where inline code or an e-mail has turned the newlines into spaces.
func splitRunOn(lines []string) []string {
	split := make([]string, 0, len(lines))
	for _, line := range lines {
		split = append(split, splitAtHeaders(line)...)
	}
	return split
}

// runsOn reports whether a piece has the end of a message before the next header, as where such a log was wrapped afterwards.
func runsOn(first, piece string) bool {
	at := klogHeader().FindStringIndex(piece)
	if at == nil || at[0] == 0 || !startsWithKlog().MatchString(first) {
		return false
	}
	before := piece[:at[0]]
	isPrefix := startsLine(before) || prefixEnd().MatchString(before)
	return !isPrefix && !isProse(before)
}

func splitAtHeaders(line string) []string {
	if strings.Count(line, "] ") < 2 { // This is faster than the pattern.
		return []string{line}
	}
	headers := klogHeader().FindAllStringIndex(line, -1)
	if len(headers) < 2 {
		return []string{line}
	}
	lead := line[:headers[0][0]]
	if openField().MatchString(lead) || eventStart().MatchString(lead) || describedField().MatchString(lead) {
		return []string{line}
	}

	pieces := cutAt(line, startsOfLines(line, headers))
	if len(pieces) == 1 {
		return pieces
	}
	pieces = withClosingWordsApart(pieces, lead)
	margin := line[:min(plain.Indent(line), widestPadding)]
	for i, piece := range pieces {
		pieces[i] = margin + strings.TrimSpace(piece)
	}
	return pieces
}

// startsOfLines returns where each line but the first begins. A header that a message quotes begins none.
func startsOfLines(line string, headers [][]int) []int {
	prefix := prefixLike(line[:headers[0][0]])
	var starts []int
	quotes := 0
	for i := 1; i < len(headers); i++ {
		start := headers[i][0]
		between := line[headers[i-1][1]:start]
		quotes += countQuotes(between)
		if quotes%2 != 0 {
			continue
		}
		repeated := prefix.FindString(between)
		switch {
		case repeated != "":
			starts = append(starts, start-len(repeated))
		case !introducesQuote(between):
			starts = append(starts, start)
		}
	}
	return starts
}

// prefixLike matches, at the end of a text, what a journal or kubectl has put before the first line and so before each.
func prefixLike(lead string) *regexp.Regexp {
	const longest = 200
	prefix := strings.TrimLeft(lead[strings.LastIndex(lead, "`")+1:], " \t\"")
	prefix = strings.ToValidUTF8(prefix[:min(len(prefix), longest)], "")
	return regexp.MustCompile(digits().ReplaceAllString(regexp.QuoteMeta(prefix), `\d+`) + `$`)
}

// introducesQuote reports whether a message leads up to what follows it, as "stderr: " does.
func introducesQuote(message string) bool {
	for _, end := range []string{": ", "=", "=< ", "'", "(", "[", `\n`, `\"`} {
		if strings.HasSuffix(message, end) {
			return true
		}
	}
	return false
}

func cutAt(line string, starts []int) []string {
	var pieces []string
	from := 0
	for _, start := range starts {
		pieces = append(pieces, line[from:start])
		from = start
	}
	return append(pieces, line[from:])
}

// withClosingWordsApart ends the last piece where the span or quotation ends that the lead has opened. A person's words follow it.
func withClosingWordsApart(pieces []string, lead string) []string {
	last := len(pieces) - 1
	end := -1
	switch {
	case strings.Contains(lead, "`"):
		end = strings.Index(pieces[last], "`")
	case strings.HasSuffix(lead, `"`) && countQuotes(pieces[last])%2 != 0:
		end = strings.LastIndex(pieces[last], `"`)
	}
	if end < 0 {
		return pieces
	}
	logged := pieces[last][:end]
	words := strings.TrimLeft(pieces[last][end:], "`\"")
	pieces[last] = logged
	if words == "" {
		return pieces
	}
	return append(pieces, words)
}

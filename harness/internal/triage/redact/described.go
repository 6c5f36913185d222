package redact

import (
	"slices"
	"strings"

	"github.com/ccm-repro/ccm-repro/harness/internal/text/phrase"
)

var (
	dataKey   = phrase.Lazy(`^[\w.-]+:$`)
	secretRow = phrase.Lazy(`^[\w.-]+:(?:\s{2,}(\S.*)|\s(\S+))$`)
	dataSize  = phrase.Lazy(`^\d+ bytes$`)
	// Pasted text has lost its prompts and code fences, so only a line like these shows where the data ends.
	afterData = phrase.Lazy(`^(Events:|Name:\s|\$ |\x60{3}|[IWEF]\d{4} \d\d:|(Warning|Normal)\s+[A-Z]\w+\s|Error from server)`)
	dataWord  = phrase.Lazy(`[\w+/-]{16,}=*`)
)

// findDescribed finds the values under "Data" in what 'kubectl describe' prints of a ConfigMap or a Secret.
func findDescribed(text string) []span {
	if !strings.Contains(text, "====") || !strings.Contains(text, "Data") {
		return nil
	}
	var lines []line
	var sections []int
	at := 0
	for whole := range strings.Lines(text) {
		if trimmed := strings.TrimSpace(whole); trimmed != "" {
			followsHeading := len(lines) > 0 && lines[len(lines)-1].text == "Data"
			if trimmed == "====" && followsHeading {
				sections = append(sections, len(lines)+1)
			}
			lines = append(lines, line{at + strings.Index(whole, trimmed), trimmed})
		}
		at += len(whole)
	}
	var found []span
	for i, first := range sections {
		section := lines[first:]
		if i+1 < len(sections) {
			section = lines[first : sections[i+1]-2]
		}
		if startsEntry(section) {
			found = append(found, configMapData(text, section)...)
		} else {
			found = append(found, secretData(section)...)
		}
	}
	return found
}

func startsEntry(lines []line) bool {
	return len(lines) > 1 && lines[1].text == "----" && dataKey().MatchString(lines[0].text)
}

func configMapData(text string, lines []line) []span {
	end := slices.IndexFunc(lines, func(l line) bool { return l.text == "BinaryData" })
	if end < 0 {
		end = slices.IndexFunc(lines, func(l line) bool { return afterData().MatchString(l.text) })
	}
	if end >= 0 {
		lines = lines[:end]
	}
	var found []span
	for len(lines) > 2 {
		key := lines[0].text
		lines = lines[2:]
		length := 0
		for length < len(lines) && !startsEntry(lines[length:]) {
			length++
		}
		if length > 0 {
			start, end := lines[0].start, lines[length-1].end()
			found = append(found, span{start: start, end: end, category: describedData, local: !isCredential(key, text[start:end])})
			// Generated-looking words in the value are removed from other text too.
			for _, at := range dataWord().FindAllStringIndex(text[start:end], -1) {
				word := text[start+at[0] : start+at[1]]
				if looksGenerated(word) && isMixedCase(word) {
					found = append(found, span{start: start + at[0], end: start + at[1], category: describedData})
				}
			}
		}
		lines = lines[length:]
	}
	return found
}

func secretData(lines []line) []span {
	var found []span
	for _, l := range lines {
		row := secretRow().FindStringSubmatch(l.text)
		if row == nil || afterData().MatchString(l.text) {
			_, size, _ := strings.Cut(l.text, ": ")
			if dataSize().MatchString(size) {
				continue
			}
			break
		}
		value := row[1] + row[2]
		if !dataSize().MatchString(value) {
			found = append(found, span{start: l.end() - len(value), end: l.end(), category: describedData, local: !isRandom(value)})
		}
	}
	return found
}

package paste

import (
	"strings"

	"github.com/ccm-repro/ccm-repro/harness/internal/text/phrase"
	"github.com/ccm-repro/ccm-repro/harness/internal/text/plain"
)

var (
	yamlObjectStart = phrase.Lazy(`^\s*(?:apiVersion: +\S+|kind: +\w+|items:|metadata:)$`)
	jsonObjectStart = phrase.Lazy(`^\s*(?:\[\s*)?\{\s*"(?:apiVersion|kind|items|metadata)"\s*:`)
)

// outsideObjects applies a step to all but Kubernetes' own objects. Their strings may hold logs, JSON and HTML, and have to stay strings.
func outsideObjects(lines []string, step func([]string) []string) []string {
	changed := make([]string, 0, len(lines))
	start := 0
	for i := 0; i < len(lines); {
		size := objectSize(lines[i:])
		if size == 0 {
			i += max(1, resultSize(lines[i:]))
			continue
		}
		changed = append(changed, step(lines[start:i])...)
		changed = append(changed, lines[i:i+size]...)
		i += size
		start = i
	}
	return append(changed, step(lines[start:])...)
}

// resultSize counts the lines of a result of Ansible's, in which an object is only quoted.
func resultSize(lines []string) int {
	if !isResultLine(lines[0]) {
		return 0
	}
	return indentedSize(lines, func(string) bool { return false })
}

// objectSize counts the lines of the object that starts on the first, if one does.
func objectSize(lines []string) int {
	text := lines[0][plain.Indent(lines[0]):]
	opensJSON := text == "{" && len(lines) > 1 && jsonObjectStart().MatchString(text+lines[1])
	switch {
	case opensJSON, jsonObjectStart().MatchString(text):
		return indentedSize(lines, func(line string) bool { return strings.HasPrefix(line, "}") })
	case yamlObjectStart().MatchString(text):
		return indentedSize(lines, func(line string) bool {
			return (yamlKey().MatchString(line) && !isResultLine(line)) || strings.HasPrefix(line, "- ")
		})
	}
	return 0
}

// indentedSize counts the first line and those below it. belongs picks the lines that count although they are not indented further.
func indentedSize(lines []string, belongs func(string) bool) int {
	margin := plain.Indent(lines[0])
	for i, line := range lines[1:] {
		indent := plain.Indent(line)
		if line != "" && indent <= margin && (indent < margin || !belongs(line[indent:])) {
			return i + 1
		}
	}
	return len(lines)
}

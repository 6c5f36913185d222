package yamledit

import (
	"strings"

	"go.yaml.in/yaml/v3"
)

// isSpread reports whether a collection in brackets has its entries on lines of their own.
func (e *editor) isSpread(n *node) bool { return e.startsLine(n.last().start) }

func (e *editor) insertInFlow(n *node, index int, key string, value any) []splice {
	neighbour := n.entries[max(index-1, 0)]
	s := e.styleBeside(n, neighbour)
	lines := s.flow(value)
	if n.kind == yaml.MappingNode {
		lines[0] = s.key(key) + s.colon + lines[0]
	}
	margin := e.margin(neighbour.start)
	text := lines[0] + e.below(neighbour.start, margin, lines[1:])
	separator := s.comma
	if e.isSpread(n) {
		separator = "," + e.below(neighbour.start, "", []string{""}) + margin
	}
	if index == 0 {
		return []splice{{neighbour.start, neighbour.start, text + separator}}
	}
	end := neighbour.value.end
	afterComma := skipPast(e.text, end, ",")
	if !e.isSpread(n) || !e.endsLine(afterComma) {
		return []splice{{end, end, separator + text}}
	}
	// The new entry goes below any comment on its neighbour's line.
	at := lineEnd(e.text, afterComma)
	text = strings.TrimPrefix(separator, ",") + text
	if afterComma > end {
		return []splice{{at, at, text + ","}}
	}
	return []splice{{end, end, ","}, {at, at, text}}
}

func (e *editor) removeFromFlow(n *node, index int) []splice {
	en := n.entries[index]
	end := skipPast(e.text, en.value.end, ",")
	hasComma := end > en.value.end
	hasOwnLines := e.startsLine(en.start) && e.endsLine(end)
	removal := splice{start: en.start, end: end}
	switch {
	case hasOwnLines:
		removal = e.removeLines(en.start, end)
	case hasComma && !e.endsLine(end):
		removal.end = skipSpace(e.text, end)
	case !e.startsLine(en.start):
		removal.start = len(strings.TrimRight(e.text[:en.start], " \t"))
	}
	if hasComma {
		return []splice{removal}
	}
	// It was the last, so the comma before it goes too.
	afterComma := skipPast(e.text, n.entries[index-1].value.end, ",")
	return []splice{{start: afterComma - 1, end: afterComma}, removal}
}

func (e *editor) replaceInFlow(parent *node, en entry, value any) []splice {
	lines := e.styleBeside(parent, en).flow(value)
	text := lines[0] + e.below(en.start, e.margin(en.start), lines[1:])
	old := en.value
	if old.outer == old.end { // The value was left out.
		text = " " + text
	}
	return []splice{{old.outer, old.end, text}}
}

// flow writes a value in brackets, with a line for each entry unless the style is inline.
func (s style) flow(value any) []string {
	if s.inline || !hasEntries(value) {
		return []string{s.oneLine(value)}
	}
	opening, closing, entries := s.flowEntries(value)
	lines := []string{opening}
	for i, en := range entries {
		if i < len(entries)-1 || s.trailingComma {
			en[len(en)-1] += ","
		}
		lines = append(lines, indented(s.indent, en)...)
	}
	return append(lines, closing)
}

func (s style) oneLine(value any) string {
	s.inline = true
	opening, closing, entries := s.flowEntries(value)
	if opening == "" {
		return s.scalar(value)
	}
	texts := make([]string, len(entries))
	for i, en := range entries {
		texts[i] = en[0]
	}
	return opening + strings.Join(texts, s.comma) + closing
}

// flowEntries returns the brackets of a collection and the lines of each entry, and nothing for a scalar.
func (s style) flowEntries(value any) (opening, closing string, entries [][]string) {
	s.inBrackets = true
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			entries = append(entries, s.flow(item))
		}
		return "[", "]", entries
	case map[string]any:
		for _, key := range s.sortedKeys(value) {
			lines := s.flow(value[key])
			lines[0] = s.key(key) + s.colon + lines[0]
			entries = append(entries, lines)
		}
		return "{", "}", entries
	}
	return "", "", nil
}

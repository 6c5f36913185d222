package yamledit

import (
	"strings"

	"go.yaml.in/yaml/v3"
)

func (e *editor) insertInBlock(n *node, index int, key string, value any) []splice {
	neighbour := n.entries[max(index-1, 0)]
	column := e.column(neighbour.start)
	s := e.styleBeside(n, neighbour)
	lines := s.item(value)
	if n.kind == yaml.MappingNode {
		lines = s.field(key, value)
	}
	if index == 0 {
		at := neighbour.start
		text := lines[0] + e.below(at, spaces(column), lines[1:]) + e.below(at, "", []string{""}) + spaces(column)
		return []splice{{at, at, text}}
	}
	at := e.endOfComments(neighbour.value.end, column)
	return []splice{{at, at, e.below(at, spaces(column), lines)}}
}

// endOfComments finds the end of an entry's last line, or of the comments below it that are indented as a part of it.
func (e *editor) endOfComments(offset, column int) int {
	end := lineEnd(e.text, offset)
	for {
		next := skipSpace(e.text, end)
		if !strings.HasPrefix(e.text[next:], "#") || e.column(next) <= column {
			return end
		}
		end = lineEnd(e.text, next)
	}
}

func (e *editor) removeFromBlock(n *node, index int) []splice {
	en := n.entries[index]
	end := lineEnd(e.text, en.value.end)
	if !e.startsLine(en.start) { // It shares its line with a dash, so what follows moves up.
		return []splice{{start: en.start, end: skipSpace(e.text, end)}}
	}
	comments := e.commentLines(en)
	if len(comments) == 0 {
		return []splice{e.removeLines(en.start, end)}
	}
	return []splice{{lineStart(e.text, en.start), end, comments[0] + e.below(en.start, "", comments[1:])}}
}

// commentLines returns the lines within an entry that hold only a comment.
func (e *editor) commentLines(en entry) []string {
	isInScalar := func(offset int) bool {
		holds := func(n *node) bool { return n.kind == yaml.ScalarNode && n.start <= offset && offset < n.end }
		found := holds(en.value)
		walk(en.value, func(_ *node, inner entry) { found = found || holds(inner.value) })
		return found
	}
	var lines []string
	for start := nextLine(e.text, en.start); start < en.value.end; start = nextLine(e.text, start) {
		line := e.text[start:lineEnd(e.text, start)]
		if strings.HasPrefix(strings.TrimSpace(line), "#") && !isInScalar(start) {
			lines = append(lines, line)
		}
	}
	return lines
}

// replaceInBlock keeps a comment on the line where it is.
func (e *editor) replaceInBlock(parent *node, en entry, value any) []splice {
	s := e.styleBeside(parent, en)
	lines := s.afterColon(value)
	if parent.kind == yaml.SequenceNode {
		lines = s.item(value)
		lines[0] = strings.TrimPrefix(lines[0], "-")
	}
	end := lineEnd(e.text, en.value.end)
	rest := splice{end, end, e.below(end, spaces(e.column(en.start)), lines[1:])}
	old := en.value
	keepsPlace := old.kind == yaml.ScalarNode && old.value != nil && old.style&yaml.TaggedStyle == 0 && !hasEntries(value)
	if keepsPlace { // So does its anchor, and the space that aligns it.
		return []splice{{old.start, old.end, strings.TrimLeft(lines[0], " ")}, rest}
	}
	return []splice{{en.indicator, old.end, lines[0]}, rest}
}

// block writes a mapping or a list that has entries, from the first column on.
func (s style) block(value any) []string {
	var lines []string
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			lines = append(lines, s.item(item)...)
		}
	case map[string]any:
		for _, key := range s.sortedKeys(value) {
			lines = append(lines, s.field(key, value[key])...)
		}
	}
	return lines
}

func (s style) field(key string, value any) []string {
	lines := s.afterColon(value)
	lines[0] = s.key(key) + ":" + lines[0]
	return lines
}

// afterColon writes the rest of a key's line, and the lines below it.
func (s style) afterColon(value any) []string {
	text, _ := value.(string)
	_, isList := value.([]any)
	switch {
	case strings.Contains(text, "\n") && fitsLiteral(text):
		return append([]string{" |-"}, indented(s.indent, strings.Split(text, "\n"))...)
	case !hasEntries(value) || s.inline:
		return []string{" " + s.oneLine(value)}
	case isList:
		return append([]string{""}, indented(s.dashIndent, s.block(value))...)
	}
	return append([]string{""}, indented(s.indent, s.block(value))...)
}

func (s style) item(value any) []string {
	if !hasEntries(value) || s.inline {
		return []string{"-" + s.afterDash + s.oneLine(value)}
	}
	lines := indented(" "+s.afterDash, s.block(value))
	lines[0] = "-" + lines[0][1:]
	return lines
}

package manifest

import (
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

var (
	goAction  = regexp.MustCompile(`(?s)\{\{-?\s*/\*.*?\*/\s*-?\}\}|\{\{.*?\}\}`)
	keyedLine = regexp.MustCompile(`^("[^"]*"|'[^']*'|[^"'\[{].*?):(?:\s+(.*))?$`)
)

// A row is a line of a template that has text of its own.
type row struct {
	line, indent int
	text         string
}

func (r row) isItem() bool { return r.text == "-" || strings.HasPrefix(r.text, "- ") }

// outlines builds a rough tree of each document of a Go template from its indentation, since no YAML parser
// reads one. Actions become placeholders, and both branches of a condition stay.
func outlines(template []byte) []*yaml.Node {
	text := goAction.ReplaceAllStringFunc(string(template), func(action string) string {
		return placeholder + strings.Repeat("\n", strings.Count(action, "\n"))
	})
	var roots []*yaml.Node
	var rows []row
	for i, line := range strings.Split(text+"\n---", "\n") {
		line = comment.ReplaceAllString(line, "")
		trimmed := strings.TrimSpace(line)
		isSeparator := strings.HasPrefix(line, "---")
		switch {
		case isSeparator && len(rows) > 0:
			roots = append(roots, outline(rows))
			rows = nil
		case !isSeparator && strings.Trim(trimmed, placeholder+" ") != "":
			rows = append(rows, row{i + 1, len(line) - len(strings.TrimLeft(line, " ")), trimmed})
		}
	}
	return roots
}

func outline(rows []row) *yaml.Node {
	first := rows[0]
	node := &yaml.Node{Kind: yaml.MappingNode, Line: first.line}
	if first.isItem() {
		node.Kind = yaml.SequenceNode
	} else if len(rows) == 1 && !keyedLine.MatchString(first.text) {
		return scalar(first.text, first.line)
	}
	for len(rows) > 0 {
		head := rows[0]
		rest := rows[1:]
		end := slices.IndexFunc(rest, func(r row) bool { return r.indent <= first.indent && r.isItem() == first.isItem() })
		if end < 0 {
			end = len(rest)
		}
		below := rest[:end]
		rows = rest[end:]
		if first.isItem() {
			text := strings.TrimLeft(head.text[1:], " ")
			if text != "" || len(below) == 0 {
				below = slices.Concat([]row{{head.line, head.indent + len(head.text) - len(text), text}}, below)
			}
			node.Content = append(node.Content, outline(below))
		} else if parts := keyedLine.FindStringSubmatch(head.text); parts != nil {
			value := scalar(parts[2], head.line)
			if len(below) > 0 && !blockStart.MatchString(parts[2]) {
				value = outline(below)
			}
			node.Content = append(node.Content, scalar(parts[1], head.line), value)
		}
	}
	return node
}

func scalar(text string, line int) *yaml.Node {
	if text == "" {
		text = placeholder // An action on the next line gives the value.
	}
	return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: strings.Trim(text, `"'`), Line: line}
}

package yamledit

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"github.com/ccm-repro/ccm-repro/harness/internal/text/yamlnode"
)

const blockScalar = yaml.LiteralStyle | yaml.FoldedStyle

var (
	// lineBreak has all that the parser counts as one.
	lineBreak    = regexp.MustCompile(`\r\n|[\r\n\x{85}\x{2028}\x{2029}]`)
	properties   = regexp.MustCompile(`^[&!][^\s,\]}]*(?:[ \t]+[&!][^\s,\]}]*)?`)
	doubleQuoted = regexp.MustCompile(`(?s)^"(?:[^"\\]|\\.)*"`)
	singleQuoted = regexp.MustCompile(`^'(?:[^']|'')*'`)
	blockHeader  = regexp.MustCompile(`^[|>][-+0-9]*`)
)

// A measurer finds where each node ends. The parser only says where it starts.
type measurer struct {
	text       string
	lineStarts []int
	anchored   map[*yaml.Node]*node
}

func parseYAML(text string) ([]*node, error) {
	parsed, err := yamlnode.Roots([]byte(text))
	if err != nil {
		return nil, err
	}
	m := measurer{text: text, lineStarts: []int{0}, anchored: map[*yaml.Node]*node{}}
	for _, span := range lineBreak.FindAllStringIndex(text, -1) {
		m.lineStarts = append(m.lineStarts, span[1])
	}
	roots := make([]*node, len(parsed))
	for i, root := range parsed {
		roots[i], err = m.measure(root, 0)
		if err != nil {
			return nil, err
		}
	}
	return roots, nil
}

func (m measurer) offset(parsed *yaml.Node) int {
	if parsed.Line > len(m.lineStarts) {
		return len(m.text)
	}
	offset := m.lineStarts[parsed.Line-1]
	for range parsed.Column - 1 {
		_, size := utf8.DecodeRuneInString(m.text[offset:])
		offset += size
	}
	return offset
}

// measure takes the offset after the node's colon or dash, which is the place of a value that is left out.
func (m measurer) measure(parsed *yaml.Node, indicator int) (*node, error) {
	n := &node{kind: parsed.Kind, style: parsed.Style, anchor: parsed.Anchor, outer: m.offset(parsed)}
	afterProperties := n.outer + len(properties.FindString(m.text[n.outer:]))
	n.start = skipBlank(m.text, afterProperties)
	isLeftOut := parsed.Kind == yaml.ScalarNode && parsed.Value == "" && parsed.Style&^yaml.TaggedStyle == 0
	hasProperties := parsed.Anchor != "" || parsed.Style&yaml.TaggedStyle != 0
	var err error
	switch {
	case isLeftOut && hasProperties:
		n.start, n.end = afterProperties, afterProperties
		n.value, err = scalarValue(parsed)
	case isLeftOut:
		n.outer, n.start, n.end = indicator, indicator, indicator
	case parsed.Kind == yaml.ScalarNode:
		n.end = m.scalarEnd(parsed, n.start)
		n.value, err = scalarValue(parsed)
	case parsed.Kind == yaml.AliasNode:
		target, hasEnded := m.anchored[parsed.Alias]
		if !hasEnded {
			return nil, fmt.Errorf("the alias *%s is inside its own anchor", parsed.Value)
		}
		n.anchor, n.value = parsed.Value, target.value
		n.end = n.start + len("*") + len(parsed.Value)
	default:
		err = m.measureCollection(parsed, n)
	}
	if parsed.Anchor != "" {
		m.anchored[parsed] = n
	}
	return n, err
}

func (m measurer) measureCollection(parsed *yaml.Node, n *node) error {
	partsOfEntry := 1
	if n.kind == yaml.MappingNode {
		partsOfEntry = 2
	}
	// One pair in a list in brackets needs no braces.
	isBarePair := n.kind == yaml.MappingNode && !strings.HasPrefix(m.text[n.start:], "{")
	hasBrackets := n.isFlow() && !isBarePair
	n.end = n.start
	if hasBrackets {
		n.end++
	}
	for parts := range slices.Chunk(parsed.Content, partsOfEntry) {
		en, err := m.measureEntry(n, parts)
		if err != nil {
			return err
		}
		n.entries = append(n.entries, en)
		n.end = en.value.end
	}
	if hasBrackets {
		closing := skipBlank(m.text, skipPast(m.text, n.end, ","))
		n.end = min(closing+1, len(m.text))
	}
	n.value = n.collect()
	return nil
}

// measureEntry measures the entry that follows those which the collection has so far.
func (m measurer) measureEntry(collection *node, parts []*yaml.Node) (en entry, err error) {
	switch {
	case collection.kind == yaml.MappingNode:
		en.key, err = m.measure(parts[0], collection.end)
		if err != nil {
			return en, err
		}
		en.start = en.key.outer
		en.indicator = skipPast(m.text, en.key.end, ":")
	case collection.isFlow():
		en.start = m.offset(parts[0])
		en.indicator = en.start
	default:
		en.start = skipBlank(m.text, collection.end)
		en.indicator = skipPast(m.text, en.start, "-")
	}
	en.value, err = m.measure(parts[len(parts)-1], en.indicator)
	return en, err
}

func (m measurer) scalarEnd(parsed *yaml.Node, start int) int {
	switch {
	case parsed.Style&yaml.DoubleQuotedStyle != 0:
		return start + len(doubleQuoted.FindString(m.text[start:]))
	case parsed.Style&yaml.SingleQuotedStyle != 0:
		return start + len(singleQuoted.FindString(m.text[start:]))
	case parsed.Style&blockScalar == 0:
		end, _ := follow(m.text, start, parsed.Value)
		return end
	case strings.TrimSpace(parsed.Value) == "":
		return start + len(blockHeader.FindString(m.text[start:]))
	}
	end, _ := follow(m.text, lineEnd(m.text, start), parsed.Value)
	end = lineEnd(m.text, end)
	// With the header |+ the blank lines that follow are part of the value.
	trailing := parsed.Value[len(strings.TrimRight(parsed.Value, blanks)):]
	for range strings.Count(trailing, "\n") - 1 {
		end = lineEnd(m.text, nextLine(m.text, end))
	}
	return end
}

// follow walks along a scalar's text, which may differ from its value in white space alone.
// It returns the offset after the value's last visible byte, and whether all of it was there.
func follow(text string, start int, value string) (end int, matches bool) {
	end = start
	for _, visible := range []byte(value) {
		if isBlank(visible) {
			continue
		}
		next := skipSpace(text, end)
		if next == len(text) || text[next] != visible {
			return end, false
		}
		end = next + 1
	}
	return end, true
}

func scalarValue(parsed *yaml.Node) (any, error) {
	switch parsed.ShortTag() {
	case "!!null":
		return nil, nil
	case "!!bool":
		var value bool
		err := parsed.Decode(&value)
		return value, err
	case "!!int", "!!float":
		var whole int64
		if parsed.ShortTag() == "!!int" && parsed.Decode(&whole) == nil {
			return whole, nil
		}
		var value float64
		err := parsed.Decode(&value)
		return value, err
	}
	return parsed.Value, nil
}

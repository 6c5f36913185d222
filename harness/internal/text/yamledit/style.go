package yamledit

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

const quoteStyles = yaml.SingleQuotedStyle | yaml.DoubleQuotedStyle

// A style says how to write new text so that it looks like that around it.
type style struct {
	// indent is one level, dashIndent is between a key and the dashes of its list, and afterDash follows each of those.
	indent, dashIndent, afterDash string
	comma, colon                  string
	quotes, keyQuotes             yaml.Style
	// firstKeys come before the others, which are sorted.
	firstKeys []string
	// inline puts a collection in brackets on one line.
	inline        bool
	inBrackets    bool
	trailingComma bool
	isJSON        bool
}

func defaultStyle() style {
	return style{indent: "  ", afterDash: " ", comma: ", ", colon: ": ", firstKeys: []string{"name", "key", "operator"}}
}

func (s style) sortedKeys(mapping map[string]any) []string {
	rank := func(key string) int {
		if i := slices.Index(s.firstKeys, key); i >= 0 {
			return i
		}
		return len(s.firstKeys)
	}
	return slices.SortedFunc(maps.Keys(mapping), func(a, b string) int { return cmp.Or(rank(a)-rank(b), strings.Compare(a, b)) })
}

// styleBeside is the style for an entry of a collection, next to one that it has.
func (e *editor) styleBeside(n *node, neighbour entry) style {
	s := e.documentStyle()
	model := n
	if n.kind == yaml.SequenceNode {
		model = neighbour.value
		s.inline = model.isFlow() && len(model.entries) > 0 && (e.isOneLine(model) || !n.isFlow())
		s.afterDash = cmp.Or(e.spaceAfterDash(n, neighbour), s.afterDash)
	}
	s.quotes = sharedQuotes(model)
	if model.kind == yaml.MappingNode && len(model.entries) > 0 {
		s.keyQuotes = model.entries[0].key.style & quoteStyles
	}
	if model.kind == yaml.MappingNode && model != n {
		var names []string
		for _, en := range model.entries {
			names = append(names, en.name())
		}
		s.firstKeys = append(names, s.firstKeys...)
	}
	if n.isFlow() {
		s.inBrackets = true
		s.inline = s.inline || !e.isSpread(n)
		s.trailingComma = skipPast(e.text, n.last().value.end, ",") > n.last().value.end
	}
	return s
}

// documentStyle has the indentation that is commonest in the document.
func (e *editor) documentStyle() style {
	indents, dashIndents, afterDashes := tally{}, tally{}, tally{}
	walk(e.root, func(n *node, en entry) {
		afterDashes.add(e.spaceAfterDash(n, en))
		inner := en.value
		if len(inner.entries) == 0 || !e.startsLine(inner.entries[0].start) {
			return
		}
		first := inner.entries[0].start
		switch {
		case inner.isFlow():
			indents.add(strings.TrimPrefix(e.margin(first), e.margin(en.start)))
		case n.kind == yaml.MappingNode && inner.kind == yaml.MappingNode:
			indents.add(spaces(e.column(first) - e.column(en.start)))
		case n.kind == yaml.MappingNode:
			dashIndents[spaces(e.column(first)-e.column(en.start))]++
		}
	})
	s := defaultStyle()
	s.indent = cmp.Or(indents.commonest(), s.indent)
	s.afterDash = cmp.Or(afterDashes.commonest(), s.afterDash)
	s.dashIndent = dashIndents.commonest()
	s.isJSON = e.root.isJSON
	first := e.root.entries[0]
	if s.isJSON && first.key != nil && first.indicator == first.value.start {
		s.comma, s.colon = ",", ":"
	}
	return s
}

// spaceAfterDash is empty unless the entry is an item that starts on the line of its dash.
func (e *editor) spaceAfterDash(n *node, en entry) string {
	if n.kind != yaml.SequenceNode || n.isFlow() || en.value.outer > lineEnd(e.text, en.start) {
		return ""
	}
	return spaces(en.value.outer - en.indicator)
}

// sharedQuotes returns the quotes that every text in a node has, if they all have the same.
func sharedQuotes(n *node) yaml.Style {
	found := map[yaml.Style]bool{}
	note := func(n *node) {
		if text, _ := n.value.(string); text != "" && n.kind == yaml.ScalarNode {
			found[n.style&quoteStyles] = true
		}
	}
	note(n)
	walk(n, func(_ *node, en entry) { note(en.value) })
	if len(found) != 1 {
		return 0
	}
	return slices.Collect(maps.Keys(found))[0]
}

func walk(n *node, visit func(*node, entry)) {
	for _, en := range n.entries {
		visit(n, en)
		walk(en.value, visit)
	}
}

// A tally counts how often each run of white space is used.
type tally map[string]int

// add counts any but the empty one.
func (t tally) add(space string) {
	if space != "" {
		t[space]++
	}
}

func (t tally) commonest() string {
	best := ""
	for _, space := range slices.Sorted(maps.Keys(t)) {
		if t[space] > t[best] {
			best = space
		}
	}
	return best
}

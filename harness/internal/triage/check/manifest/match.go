package manifest

import (
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"
)

// hole stands for a template's action, which may render as any text. No manifest holds it.
const hole = "\x00"

// identical is above the score of any partial match.
const identical = 1 << 16

// likeness scores how surely a written scalar became a rendered one. Zero means that it did not.
func likeness(written, rendered string) int {
	if written == rendered {
		return identical
	}
	if !strings.Contains(written, hole) {
		return 0
	}
	pattern, err := regexp.Compile("(?s)^" + strings.ReplaceAll(regexp.QuoteMeta(written), hole, ".*") + "$")
	if err != nil || !pattern.MatchString(rendered) {
		return 0
	}
	return 1 + len(strings.ReplaceAll(written, hole, ""))
}

// itemLikeness is likeness for a list's items, which patches and templates move about.
func itemLikeness(written, rendered *yaml.Node) int {
	if is(written, yaml.ScalarNode) && is(rendered, yaml.ScalarNode) {
		return likeness(resolve(written).Value, resolve(rendered).Value)
	}
	if name := textAt(written, "name"); name != "" {
		return likeness(name, textAt(rendered, "name"))
	}
	// A template's branches may give one key several values.
	scores := map[string]int{}
	for _, entry := range fields(written) {
		if other := descend(rendered, entry.Key.Value); other != nil {
			scores[entry.Key.Value] = max(scores[entry.Key.Value], nodeLikeness(entry.Value, other))
		}
	}
	total := 0
	for _, score := range scores {
		if score == 0 {
			return 0
		}
		total += score
	}
	return total
}

func nodeLikeness(written, rendered *yaml.Node) int {
	if is(written, yaml.ScalarNode) && is(rendered, yaml.ScalarNode) {
		return itemLikeness(written, rendered)
	}
	return 1 + max(itemLikeness(written, rendered), itemLikeness(descend(written, 0), descend(rendered, 0)))
}

// A trail is how far a path in a rendered object can be followed in what was written.
type trail struct {
	line, depth int
	// likeness is that of the values, where the trail reaches the path's end.
	likeness int
}

func (t trail) beats(other trail) bool {
	return t.depth > other.depth || (t.depth == other.depth && t.likeness > other.likeness)
}

func follow(written, rendered *yaml.Node, path []any) trail {
	return trail{line: written.Line}.extend(written, rendered, path)
}

func (t trail) extend(written, rendered *yaml.Node, path []any) trail {
	if len(path) == 0 {
		t.likeness = nodeLikeness(written, rendered)
		return t
	}
	next := descend(rendered, path[0])
	if next == nil {
		return t
	}
	best := t
	try := func(node *yaml.Node, line int) {
		if longer := (trail{line: line, depth: t.depth + 1}).extend(node, next, path[1:]); longer.beats(best) {
			best = longer
		}
	}
	for _, entry := range fields(written) {
		if key, ok := path[0].(string); ok && entry.Key.Value == key {
			try(entry.Value, entry.Key.Line)
		}
	}
	if _, ok := path[0].(int); ok {
		if item := mostAlike(items(written), func(item *yaml.Node) int { return itemLikeness(item, next) }); item != nil {
			try(item, item.Line)
		}
	}
	return best
}

// mostAlike gives the first node with the highest score above zero, or nil.
func mostAlike(nodes []*yaml.Node, score func(*yaml.Node) int) *yaml.Node {
	var best *yaml.Node
	highest := 0
	for _, node := range nodes {
		if s := score(node); s > highest {
			best, highest = node, s
		}
	}
	return best
}

// writtenAs picks the document that became a rendered object, or nil.
func writtenAs(roots []*yaml.Node, rendered *yaml.Node) *yaml.Node {
	return mostAlike(flatten(roots), func(written *yaml.Node) int {
		if follow(written, rendered, []any{"kind"}).likeness == 0 {
			return 0
		}
		namespace := follow(written, rendered, []any{"metadata", "namespace"}).likeness / identical
		return 1 + 2*nameLikeness(written, rendered) + namespace
	})
}

// nameLikeness allows for kustomize's prefixes and suffixes.
func nameLikeness(written, rendered *yaml.Node) int {
	name, final := textAt(written, "metadata", "name"), textAt(rendered, "metadata", "name")
	if name != final && strings.Contains(final, name) {
		return len(name)
	}
	return likeness(name, final)
}

// flatten replaces each List with its items.
func flatten(nodes []*yaml.Node) []*yaml.Node {
	var all []*yaml.Node
	for _, node := range nodes {
		if isList(node) {
			all = append(all, flatten(items(descend(node, "items")))...)
		} else {
			all = append(all, node)
		}
	}
	return all
}

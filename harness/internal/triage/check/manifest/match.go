package manifest

import (
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"
)

// placeholder stands for a template's action, which may render as any text. No manifest holds it.
const placeholder = "\x00"

// identical is above the score of any partial match.
const identical = 1 << 16

// similarity scores how surely a written scalar became a rendered one. Zero means that it did not.
func similarity(written, rendered string) int {
	if written == rendered {
		return identical
	}
	if !strings.Contains(written, placeholder) {
		return 0
	}
	withWildcards := strings.ReplaceAll(regexp.QuoteMeta(written), placeholder, ".*")
	pattern, err := regexp.Compile("(?s)^" + withWildcards + "$")
	if err != nil || !pattern.MatchString(rendered) {
		return 0
	}
	return 1 + len(strings.ReplaceAll(written, placeholder, ""))
}

// itemSimilarity is similarity for a list's items, which patches and templates move about.
func itemSimilarity(written, rendered *yaml.Node) int {
	if is(written, yaml.ScalarNode) && is(rendered, yaml.ScalarNode) {
		return similarity(resolve(written).Value, resolve(rendered).Value)
	}
	if name := textAt(written, "name"); name != "" {
		return similarity(name, textAt(rendered, "name"))
	}
	// A template's branches may give one key several values.
	scores := map[string]int{}
	for _, entry := range fields(written) {
		if other := nodeAt(rendered, entry.Key.Value); other != nil {
			scores[entry.Key.Value] = max(scores[entry.Key.Value], nodeSimilarity(entry.Value, other))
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

func nodeSimilarity(written, rendered *yaml.Node) int {
	if is(written, yaml.ScalarNode) && is(rendered, yaml.ScalarNode) {
		return itemSimilarity(written, rendered)
	}
	asMappings := itemSimilarity(written, rendered)
	asLists := itemSimilarity(nodeAt(written, 0), nodeAt(rendered, 0))
	return 1 + max(asMappings, asLists)
}

// A pathMatch is how far a path in a rendered object can be followed in what was written.
type pathMatch struct {
	line, depth int
	// similarity is that of the values, where the match reaches the path's end.
	similarity int
}

func (m pathMatch) betterThan(other pathMatch) bool {
	return m.depth > other.depth || (m.depth == other.depth && m.similarity > other.similarity)
}

func matchPath(written, rendered *yaml.Node, path []any) pathMatch {
	return pathMatch{line: written.Line}.extend(written, rendered, path)
}

func (m pathMatch) extend(written, rendered *yaml.Node, path []any) pathMatch {
	if len(path) == 0 {
		m.similarity = nodeSimilarity(written, rendered)
		return m
	}
	next := nodeAt(rendered, path[0])
	if next == nil {
		return m
	}
	best := m
	try := func(node *yaml.Node, line int) {
		step := pathMatch{line: line, depth: m.depth + 1}
		longer := step.extend(node, next, path[1:])
		if longer.betterThan(best) {
			best = longer
		}
	}
	for _, entry := range fields(written) {
		if key, ok := path[0].(string); ok && entry.Key.Value == key {
			try(entry.Value, entry.Key.Line)
		}
	}
	if _, ok := path[0].(int); ok {
		score := func(item *yaml.Node) int { return itemSimilarity(item, next) }
		if item := mostSimilar(items(written), score); item != nil {
			try(item, item.Line)
		}
	}
	return best
}

// mostSimilar gives the first node with the highest score above zero, or nil.
func mostSimilar(nodes []*yaml.Node, score func(*yaml.Node) int) *yaml.Node {
	var best *yaml.Node
	highest := 0
	for _, node := range nodes {
		s := score(node)
		if s > highest {
			best = node
			highest = s
		}
	}
	return best
}

// sourceDocument picks the document that became a rendered object, or nil.
func sourceDocument(roots []*yaml.Node, rendered *yaml.Node) *yaml.Node {
	return mostSimilar(flatten(roots), func(written *yaml.Node) int {
		if matchPath(written, rendered, []any{"kind"}).similarity == 0 {
			return 0
		}
		namespace := matchPath(written, rendered, []any{"metadata", "namespace"}).similarity / identical
		return 1 + 2*nameSimilarity(written, rendered) + namespace
	})
}

// nameSimilarity allows for kustomize's prefixes and suffixes.
func nameSimilarity(written, rendered *yaml.Node) int {
	name := textAt(written, "metadata", "name")
	final := textAt(rendered, "metadata", "name")
	if name != final && strings.Contains(final, name) {
		return len(name)
	}
	return similarity(name, final)
}

// flatten replaces each List with its items.
func flatten(nodes []*yaml.Node) []*yaml.Node {
	var all []*yaml.Node
	for _, node := range nodes {
		if isList(node) {
			all = append(all, flatten(items(nodeAt(node, "items")))...)
		} else {
			all = append(all, node)
		}
	}
	return all
}

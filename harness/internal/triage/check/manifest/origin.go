package manifest

import (
	"slices"
	"unique"

	"go.yaml.in/yaml/v3"

	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
)

// An origin is a file, a template or a kustomization. It makes the locator of an object that came from it.
type origin func(object *yaml.Node) locator

// A locator says where a path within one object was written.
type locator func(path []any) cause.Position

// inFile is the origin of objects that are written out in a file. Its locators do not keep the parser's tree.
func inFile(file string) origin {
	return func(object *yaml.Node) locator {
		lines := newLineTree(object, object.Line)
		return func(path []any) cause.Position { return cause.Position{File: file, Line: lines.find(path)} }
	}
}

// A lineTree has the line of each key and list item of a node, in a small part of the node's memory.
type lineTree struct {
	line int
	// key is the zero value for the item of a list.
	key      unique.Handle[string]
	children []lineTree
}

func newLineTree(node *yaml.Node, line int) lineTree {
	entries := fields(node)
	list := items(node)
	tree := lineTree{line: line, children: make([]lineTree, 0, len(entries)+len(list))}
	for _, entry := range entries {
		value := newLineTree(entry.Value, entry.Key.Line)
		value.key = unique.Make(resolve(entry.Key).Value)
		tree.children = append(tree.children, value)
	}
	for _, item := range list {
		tree.children = append(tree.children, newLineTree(item, item.Line))
	}
	return tree
}

// find gives the line of the deepest part of a path that exists.
func (t lineTree) find(path []any) int {
	if len(path) == 0 {
		return t.line
	}
	// Of two entries with one key, the later counts.
	for i, child := range slices.Backward(t.children) {
		var step any = i
		if child.key != (unique.Handle[string]{}) {
			step = child.key.Value()
		}
		if step == path[0] {
			return child.find(path[1:])
		}
	}
	return t.line
}

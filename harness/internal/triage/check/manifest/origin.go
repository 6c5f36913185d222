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
		lines := newLineIndex(object)
		return func(path []any) cause.Position { return cause.Position{File: file, Line: lines.find(path)} }
	}
}

// A lineIndex has the line of an object, and of each key and list item in it, in a small part of the memory of its tree.
// It is flat: each entry is followed by those of everything inside it.
type lineIndex []lineEntry

type lineEntry struct {
	// key is the zero value for the item of a list.
	key  unique.Handle[string]
	line int32
	// size is the number of entries that this one spans, itself included.
	size int32
}

var noKey unique.Handle[string]

func newLineIndex(object *yaml.Node) lineIndex {
	var index lineIndex
	index.add(object, noKey, object.Line)
	return slices.Clone(index) // The copy has no spare capacity.
}

func (x *lineIndex) add(node *yaml.Node, key unique.Handle[string], line int) {
	start := len(*x)
	*x = append(*x, lineEntry{key: key, line: int32(line)})
	for _, entry := range fields(node) {
		x.add(entry.Value, unique.Make(resolve(entry.Key).Value), entry.Key.Line)
	}
	for _, item := range items(node) {
		x.add(item, noKey, item.Line)
	}
	(*x)[start].size = int32(len(*x) - start)
}

// find gives the line of the deepest part of a path that exists.
func (x lineIndex) find(path []any) int {
	for _, step := range path {
		inner := x.child(step)
		if inner == nil {
			break
		}
		x = inner
	}
	return int(x[0].line)
}

// child gives the index of one key or list item, or nil. Of two entries with one key, the later counts.
func (x lineIndex) child(step any) lineIndex {
	var found lineIndex
	rest := x[1:]
	for position := 0; len(rest) > 0; position++ {
		entry := rest[0]
		var name any = position
		if entry.key != noKey {
			name = entry.key.Value()
		}
		if name == step {
			found = rest[:entry.size]
		}
		rest = rest[entry.size:]
	}
	return found
}

package manifest

import (
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/ccm-repro/ccm-repro/harness/internal/text/yamlnode"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
)

func resolve(node *yaml.Node) *yaml.Node {
	if node != nil && node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}

func is(node *yaml.Node, kind yaml.Kind) bool { return node != nil && resolve(node).Kind == kind }

// fields lists a mapping, and gives nothing for any other node.
func fields(node *yaml.Node) []yamlnode.Entry {
	if !is(node, yaml.MappingNode) {
		return nil
	}
	return yamlnode.Entries(node)
}

// items lists a sequence, and gives nothing for any other node.
func items(node *yaml.Node) []*yaml.Node {
	if !is(node, yaml.SequenceNode) {
		return nil
	}
	return resolve(node).Content
}

// child takes one step of a path. It gives nil where there is no such key or index.
func child(node *yaml.Node, step any) (found *yaml.Node, line int) {
	switch step := step.(type) {
	case string:
		for _, entry := range slices.Backward(fields(node)) {
			if resolve(entry.Key).Value == step {
				return resolve(entry.Value), entry.Key.Line
			}
		}
	case int:
		if all := items(node); step >= 0 && step < len(all) {
			return resolve(all[step]), all[step].Line
		}
	}
	return nil, 0
}

func descend(node *yaml.Node, path ...any) *yaml.Node {
	for _, step := range path {
		node, _ = child(node, step)
	}
	return node
}

// textAt gives the scalar at a path, or no text.
func textAt(node *yaml.Node, path ...any) string {
	if node = descend(node, path...); node == nil || node.ShortTag() == "!!null" {
		return ""
	}
	return node.Value
}

// inFile is the origin of objects that stand in a file just as they are.
func inFile(file string) origin {
	return func(node *yaml.Node, path []any) cause.Position {
		at := cause.Position{File: file, Line: node.Line}
		for _, step := range path {
			var line int
			if node, line = child(node, step); node == nil {
				break
			}
			at.Line = line
		}
		return at
	}
}

// A flaw is a mistake at a path within an object. Only the object's origin can give it a line.
type flaw struct {
	path    []any
	message string
}

func flawf(path []any, format string, args ...any) *flaw {
	return &flaw{path, fmt.Sprintf(format, args...)}
}

func (f *flaw) under(step any) *flaw { return &flaw{slices.Insert(f.path, 0, step), f.message} }

func (f *flaw) in(node *yaml.Node, from origin) error {
	return fmt.Errorf("%s: %s", from(node, f.path), f.message)
}

// spell writes a path as spec.containers[0].image.
func spell(path []any) string {
	var text strings.Builder
	for _, step := range path {
		if index, ok := step.(int); ok {
			fmt.Fprintf(&text, "[%d]", index)
		} else {
			fmt.Fprintf(&text, ".%s", step)
		}
	}
	return strings.TrimPrefix(text.String(), ".")
}

package manifest

import (
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/ccm-repro/ccm-repro/harness/internal/text/yamlnode"
)

// resolve follows an alias.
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
		all := items(node)
		if step >= 0 && step < len(all) {
			return resolve(all[step]), all[step].Line
		}
	}
	return nil, 0
}

// nodeAt follows a path. It gives nil where that does not exist.
func nodeAt(node *yaml.Node, path ...any) *yaml.Node {
	for _, step := range path {
		node, _ = child(node, step)
	}
	return node
}

// textAt gives the scalar at a path, or no text.
func textAt(node *yaml.Node, path ...any) string {
	node = nodeAt(node, path...)
	if node == nil || node.ShortTag() == "!!null" {
		return ""
	}
	return node.Value
}

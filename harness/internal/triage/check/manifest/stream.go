package manifest

import (
	"go.yaml.in/yaml/v3"
)

// A parser's tree takes many times the memory of its text. So a file is parsed one document at a time,
// and a list one item at a time, and each tree is dropped before the next is built.

// A visitor takes the tree of one document.
type visitor func(root *yaml.Node)

// An itemParser parses the items that were left out of a document's tree, one by one.
type itemParser func(visit visitor) error

// streamDocuments visits each document of a file. It gives a list as an empty list, and then as a list of one for each item.
// It may fail on a file that is valid, and its errors do not say why: documents does.
func streamDocuments(file string, text []byte, visit visitor) error {
	if jsonStart.Match(text) {
		return streamJSON(file, text, visit)
	}
	return streamYAML(file, text, visit)
}

// visitWithItems visits a document whose top-level "items" were left out of its tree.
func visitWithItems(root *yaml.Node, parseItems itemParser, visit visitor) error {
	if isList(root) && runsAtInstall(root) {
		visit(root)
		return parseItems(func(item *yaml.Node) { visit(listOfOne(root, item)) })
	}
	// It is some other object with a field of that name, so it needs them back.
	sequence := nodeAt(root, "items")
	*sequence = yaml.Node{Kind: yaml.SequenceNode, Line: sequence.Line}
	err := parseItems(func(item *yaml.Node) { sequence.Content = append(sequence.Content, item) })
	if err != nil {
		return err
	}
	visit(root)
	return nil
}

func listOfOne(list, item *yaml.Node) *yaml.Node {
	text := func(value string) *yaml.Node { return stringNode(value, list.Line) }
	sequence := &yaml.Node{Kind: yaml.SequenceNode, Line: item.Line, Content: []*yaml.Node{item}}
	return &yaml.Node{
		Kind: yaml.MappingNode,
		Line: list.Line,
		Content: []*yaml.Node{
			text("apiVersion"), text(textAt(list, "apiVersion")),
			text("kind"), text(textAt(list, "kind")),
			text("items"), sequence,
		},
	}
}

func stringNode(value string, line int) *yaml.Node {
	return &yaml.Node{Kind: yaml.ScalarNode, Style: yaml.DoubleQuotedStyle, Tag: "!!str", Value: value, Line: line}
}

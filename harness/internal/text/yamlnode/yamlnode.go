// Package yamlnode reads YAML as trees that know their lines.
package yamlnode

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"
	"regexp"
	"slices"
	"strconv"

	"go.yaml.in/yaml/v3"
)

// Documents yields the root of each document that is not empty, and parses the next only when it is asked for.
// Aliases are neither expanded nor checked. An error is the parser's own, and ends the sequence.
func Documents(content []byte) iter.Seq2[*yaml.Node, error] {
	return func(yield func(*yaml.Node, error) bool) {
		decoder := yaml.NewDecoder(bytes.NewReader(content))
		for {
			var node yaml.Node
			err := decoder.Decode(&node)
			if errors.Is(err, io.EOF) {
				return
			}
			if err != nil {
				yield(nil, err)
				return
			}
			root := node.Content[0]
			if root.ShortTag() != "!!null" && !yield(root, nil) {
				return
			}
		}
	}
}

// Roots returns all that Documents yields.
func Roots(content []byte) ([]*yaml.Node, error) {
	var roots []*yaml.Node
	for root, err := range Documents(content) {
		if err != nil {
			return nil, err
		}
		roots = append(roots, root)
	}
	return roots, nil
}

var position = regexp.MustCompile(`(?s)^yaml: (?:unmarshal errors:\s*)?(?:line (\d+): )?(.*)`)

// SplitError splits the parser's "yaml: line 3: …" in two. The line is 0 where it names none.
func SplitError(err error) (line int, problem string) {
	parts := position.FindStringSubmatch(err.Error())
	if parts == nil {
		return 0, err.Error()
	}
	line, _ = strconv.Atoi(parts[1])
	return line, parts[2]
}

// SyntaxError rewrites the parser's "yaml: line 3: …" as "file:3: …".
func SyntaxError(file string, err error) error {
	line, problem := SplitError(err)
	switch {
	case problem == err.Error():
		return fmt.Errorf("%s: %w", file, err)
	case line == 0:
		return fmt.Errorf("%s: not valid YAML: %s", file, problem)
	}
	return fmt.Errorf("%s:%d: not valid YAML: %s", file, line, problem)
}

// Entry is one key of a mapping, with its value.
type Entry struct{ Key, Value *yaml.Node }

// Entries lists a mapping, with what "<<" merges into it. Of two with one key, kubectl takes the later.
func Entries(mapping *yaml.Node) []Entry {
	var all []Entry
	switch mapping.Kind {
	case yaml.AliasNode:
		return Entries(mapping.Alias)
	case yaml.SequenceNode:
		for _, item := range slices.Backward(mapping.Content) {
			all = append(all, Entries(item)...)
		}
	default:
		all = make([]Entry, 0, len(mapping.Content)/2)
		for pair := range slices.Chunk(mapping.Content, 2) {
			if pair[0].ShortTag() == "!!merge" {
				all = append(all, Entries(pair[1])...)
			} else {
				all = append(all, Entry{pair[0], pair[1]})
			}
		}
	}
	return all
}

// Describe says what a node holds, to follow "found".
func Describe(node *yaml.Node) string {
	switch {
	case node.Kind == yaml.MappingNode:
		return "a mapping"
	case node.Kind == yaml.SequenceNode:
		return "a list"
	case node.ShortTag() == "!!null":
		return "nothing"
	}
	return fmt.Sprintf("%q", node.Value)
}

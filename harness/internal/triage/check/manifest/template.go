package manifest

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"

	"go.yaml.in/yaml/v3"
)

const unrenderedMessage = "this is an unrendered template: give the chart's folder if it is Helm's, or render it first and give the result"

// A templateError is for a template that is not even valid YAML.
type templateError struct {
	file string
	line int
}

func (e templateError) Error() string {
	return fmt.Sprintf("%s:%d: %s", e.file, e.line, unrenderedMessage)
}

var (
	action = regexp.MustCompile(`\{\{.*\}\}|\{%.*%\}`)
	// No manifest has these where a key or a value begins.
	bareAction = regexp.MustCompile(`^\s*(?:- +)*(?:[^\s"'][^"']*: +)?\{[{%#]`)
	comment    = regexp.MustCompile(`(?:^|\s)#.*`)
	blockStart = regexp.MustCompile(`^( *(?:- +)*)(.*: +)?[|>][-+\d]*\s*$`)
)

// templateBefore looks for a template's action that explains why the last of the lines is broken.
// Comments and block scalars, such as scripts, may hold anything.
func templateBefore(lines [][]byte) (number int, found bool) {
	const outside = -1
	block := outside // the indentation that a block scalar's lines exceed
	for i, line := range lines {
		indent := indentOf(line)
		inBlock := block != outside && indent > block
		if inBlock || len(bytes.TrimSpace(line)) == 0 {
			continue
		}
		line = comment.ReplaceAll(line, nil)
		if bareAction.Match(line) || (i == len(lines)-1 && action.Match(line)) {
			return i + 1, true
		}
		block = outside
		if parts := blockStart.FindSubmatch(line); parts != nil {
			block = indent
			if len(parts[2]) > 0 {
				block = len(parts[1])
			}
		}
	}
	return 0, false
}

// isAction recognises {{ x }}, which YAML reads as a mapping whose key is a mapping.
func isAction(node *yaml.Node) bool {
	inBraces := node.Kind == yaml.MappingNode && node.Style&yaml.FlowStyle != 0
	return inBraces && len(node.Content) > 0 && node.Content[0].Kind == yaml.MappingNode
}

// The fields below are names or selectors, where braces are never ordinary text. "*" is every item or key.
var (
	objectNames = [][]any{
		{"apiVersion"},
		{"kind"},
		{"metadata", "name"},
		{"metadata", "generateName"},
		{"metadata", "namespace"},
	}
	podNames = [][]any{
		{"containers", "*", "image"},
		{"containers", "*", "name"},
		{"initContainers", "*", "image"},
		{"initContainers", "*", "name"},
		{"serviceAccountName"},
		{"priorityClassName"},
		{"nodeSelector", "*"},
		{"tolerations", "*", "*"},
	}
)

// findAction looks for a template's action in text at each of the patterns below prefix.
func findAction(object *yaml.Node, prefix []any, patterns [][]any) *fieldError {
	for _, pattern := range patterns {
		if found := actionAt(object, slices.Concat(prefix, pattern)); found != nil {
			return found
		}
	}
	return nil
}

func actionAt(node *yaml.Node, pattern []any) *fieldError {
	if node == nil {
		return nil
	}
	if len(pattern) == 0 {
		if action.MatchString(resolve(node).Value) {
			return &fieldError{message: unrenderedMessage}
		}
		return nil
	}
	if pattern[0] != "*" {
		if found := actionAt(nodeAt(node, pattern[0]), pattern[1:]); found != nil {
			return found.under(pattern[0])
		}
		return nil
	}
	for i, item := range items(node) {
		if found := actionAt(item, pattern[1:]); found != nil {
			return found.under(i)
		}
	}
	for _, entry := range fields(node) {
		if found := actionAt(entry.Value, pattern[1:]); found != nil {
			return found.under(entry.Key.Value)
		}
	}
	return nil
}

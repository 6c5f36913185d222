package manifest

import (
	"fmt"
	"math"
	"reflect"
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/ccm-repro/ccm-repro/harness/internal/text/yamlnode"
)

// yaml11Booleans are not text to kubectl, which reads YAML 1.1.
var yaml11Booleans = map[string]bool{
	"y": true, "Y": true, "yes": true, "Yes": true, "YES": true, "on": true, "On": true, "ON": true,
	"n": false, "N": false, "no": false, "No": false, "NO": false, "off": false, "Off": false, "OFF": false,
}

// valueOf gives what kubectl would send for a node, without parsing the text a second time.
func valueOf(node *yaml.Node) (any, *fieldError) {
	node = resolve(node)
	switch node.Kind {
	case yaml.MappingNode:
		return mappingOf(node)
	case yaml.SequenceNode:
		list := make([]any, len(node.Content))
		for i, item := range node.Content {
			value, problem := valueOf(item)
			if problem != nil {
				return nil, problem.under(i)
			}
			list[i] = value
		}
		return list, nil
	}
	return scalarOf(node)
}

func mappingOf(node *yaml.Node) (map[string]any, *fieldError) {
	if problem := checkKeys(node); problem != nil {
		return nil, problem
	}
	mapping := make(map[string]any, len(node.Content)/2)
	for _, entry := range yamlnode.Entries(node) {
		key, problem := scalarOf(resolve(entry.Key))
		if problem != nil {
			return nil, problem
		}
		name, isText := key.(string)
		if !isText {
			name = fmt.Sprint(key)
		}
		value, problem := valueOf(entry.Value)
		if problem != nil {
			return nil, problem.under(resolve(entry.Key).Value)
		}
		mapping[name] = value
	}
	return mapping, nil
}

func checkKeys(mapping *yaml.Node) *fieldError {
	if isAction(mapping) {
		return &fieldError{message: unrenderedMessage}
	}
	seen := make(map[string]*yaml.Node, len(mapping.Content)/2)
	for pair := range slices.Chunk(mapping.Content, 2) {
		key := resolve(pair[0])
		value := pair[1]
		path := []any{key.Value}
		first, isRepeated := seen[key.Value]
		switch {
		case isAction(key):
			return &fieldError{path, unrenderedMessage}
		case key.Kind != yaml.ScalarNode:
			return fieldErrorf(path, "a key here is %s: write it as text", yamlnode.Describe(key))
		case key.ShortTag() == "!!merge":
			if !is(value, yaml.MappingNode) && !is(nodeAt(value, 0), yaml.MappingNode) {
				return fieldErrorf(nil, "<< merges mappings, found %s: give it an alias such as *defaults",
					yamlnode.Describe(resolve(value)))
			}
		case isRepeated && (key.Value == "apiVersion" || key.Value == "kind"):
			return fieldErrorf(path, "the key %q is repeated: put a line of --- between two objects, or keep one of the keys", key.Value)
		case isRepeated && !haveSameValue(first, value):
			return fieldErrorf(path, "the key %q is repeated, so its first value would be lost: join the two, or keep one", key.Value)
		default:
			seen[key.Value] = value
		}
	}
	return nil
}

func haveSameValue(a, b *yaml.Node) bool {
	first, firstProblem := valueOf(a)
	second, secondProblem := valueOf(b)
	return firstProblem == nil && secondProblem == nil && reflect.DeepEqual(first, second)
}

func scalarOf(node *yaml.Node) (any, *fieldError) {
	tag := node.ShortTag()
	boolean, isBoolean := yaml11Booleans[node.Value]
	if isBoolean && (node.Style == 0 || tag == "!!bool") {
		return boolean, nil
	}
	if tag == "!!str" || tag == "!!timestamp" {
		return node.Value, nil
	}
	var value any
	if err := node.Decode(&value); err != nil {
		return nil, fieldErrorf(nil, "%q is not a valid %s: correct it, or remove the tag", node.Value, tag)
	}
	switch number := value.(type) {
	case int:
		return int64(number), nil
	case uint64:
		return float64(number), nil
	case float64:
		if math.IsInf(number, 0) || math.IsNaN(number) {
			return nil, fieldErrorf(nil, "%s is not a number that Kubernetes takes: put it in quotes if it is text", node.Value)
		}
		// On its way through JSON, 1.0 becomes 1.
		if number == math.Trunc(number) && math.Abs(number) < math.MaxInt64 {
			return int64(number), nil
		}
	}
	return value, nil
}

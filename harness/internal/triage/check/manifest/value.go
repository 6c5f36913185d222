package manifest

import (
	"fmt"
	"math"
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/ccm-repro/ccm-repro/harness/internal/text/yamlnode"
)

// kubectl reads YAML 1.1, where these are not text.
var oldBooleans = map[string]bool{
	"y": true, "Y": true, "yes": true, "Yes": true, "YES": true, "on": true, "On": true, "ON": true,
	"n": false, "N": false, "no": false, "No": false, "NO": false, "off": false, "Off": false, "OFF": false,
}

// valueOf gives what kubectl would send for a node, without parsing the text a second time.
func valueOf(node *yaml.Node) (any, *flaw) {
	switch node = resolve(node); node.Kind {
	case yaml.MappingNode:
		return mappingOf(node)
	case yaml.SequenceNode:
		list := make([]any, len(node.Content))
		for i, item := range node.Content {
			var problem *flaw
			if list[i], problem = valueOf(item); problem != nil {
				return nil, problem.under(i)
			}
		}
		return list, nil
	}
	return scalarOf(node)
}

func mappingOf(node *yaml.Node) (map[string]any, *flaw) {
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
		if mapping[name], problem = valueOf(entry.Value); problem != nil {
			return nil, problem.under(resolve(entry.Key).Value)
		}
	}
	return mapping, nil
}

func checkKeys(mapping *yaml.Node) *flaw {
	if isAction(mapping) {
		return &flaw{message: unrendered}
	}
	seen := make(map[string]bool, len(mapping.Content)/2)
	for pair := range slices.Chunk(mapping.Content, 2) {
		switch key, value := resolve(pair[0]), pair[1]; {
		case isAction(key):
			return &flaw{[]any{key.Value}, unrendered}
		case key.Kind != yaml.ScalarNode:
			return flawf([]any{key.Value}, "a key here is %s: write it as text", yamlnode.Describe(key))
		case key.ShortTag() == "!!merge":
			if !is(value, yaml.MappingNode) && !is(descend(value, 0), yaml.MappingNode) {
				return flawf(nil, "<< merges mappings, found %s: give it an alias such as *defaults", yamlnode.Describe(resolve(value)))
			}
		case seen[key.Value] && (key.Value == "apiVersion" || key.Value == "kind"):
			return flawf([]any{key.Value}, "the key %q is repeated: put a line of --- between two objects, or keep one of the keys", key.Value)
		case seen[key.Value]:
			return flawf([]any{key.Value}, "the key %q is repeated, so its first value would be lost: join the two, or keep one", key.Value)
		default:
			seen[key.Value] = true
		}
	}
	return nil
}

func scalarOf(node *yaml.Node) (any, *flaw) {
	tag := node.ShortTag()
	if truth, ok := oldBooleans[node.Value]; ok && (node.Style == 0 || tag == "!!bool") {
		return truth, nil
	}
	if tag == "!!str" || tag == "!!timestamp" {
		return node.Value, nil
	}
	var value any
	if err := node.Decode(&value); err != nil {
		return nil, flawf(nil, "%q is not a valid %s: correct it, or remove the tag", node.Value, tag)
	}
	switch number := value.(type) {
	case int:
		return int64(number), nil
	case uint64:
		return float64(number), nil
	case float64:
		if math.IsInf(number, 0) || math.IsNaN(number) {
			return nil, flawf(nil, "%s is not a number that Kubernetes takes: put it in quotes if it is text", node.Value)
		}
		// On its way through JSON, 1.0 becomes 1.
		if number == math.Trunc(number) && math.Abs(number) < math.MaxInt64 {
			return int64(number), nil
		}
	}
	return value, nil
}

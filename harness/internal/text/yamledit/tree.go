package yamledit

import (
	"encoding/json"
	"io"
	"regexp"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"go.yaml.in/yaml/v3"
	kubejson "k8s.io/apimachinery/pkg/util/json"
)

// A node is a value, with the bytes that it was written in.
type node struct {
	kind  yaml.Kind
	style yaml.Style
	value any
	// anchor is the node's own, or the one that an alias stands for.
	anchor string
	isJSON bool
	// outer is where the node starts with its anchor and tag, and start is where it does without them.
	outer, start, end int
	entries           []entry
}

// An entry is a key with its value, or the item of a list.
type entry struct {
	// start is where the key or the dash is, and indicator is just after the colon or the dash.
	start, indicator int
	// key is nil in a list.
	key, value *node
}

func (n *node) isFlow() bool { return n.style&yaml.FlowStyle != 0 }

func (n *node) last() entry { return n.entries[len(n.entries)-1] }

func (en entry) name() string {
	if name, isText := en.key.value.(string); isText {
		return name
	}
	name, _ := json.Marshal(en.key.value) // Every value is one of JSON.
	return string(name)
}

func valuesOf(nodes []*node) []any {
	values := make([]any, len(nodes))
	for i, n := range nodes {
		values[i] = n.value
	}
	return values
}

var jsonStart = regexp.MustCompile(`^\s*[{\[]`)

// parse prefers the parser of JSON, since that of YAML refuses some of it.
func parse(text string) ([]*node, error) {
	if jsonStart.MatchString(text) {
		if roots, err := parseJSON(text); err == nil {
			return roots, nil
		}
	}
	return parseYAML(text)
}

func parseJSON(text string) ([]*node, error) {
	decoder := jsontext.NewDecoder(strings.NewReader(text))
	var roots []*node
	for {
		root, err := readJSON(decoder)
		if err == io.EOF { //nolint:errorlint // A wrapped one is an early end.
			return roots, nil
		}
		if err != nil {
			return nil, err
		}
		roots = append(roots, root)
	}
}

func readJSON(decoder *jsontext.Decoder) (*node, error) {
	opening := decoder.PeekKind()
	if opening != '{' && opening != '[' {
		return readJSONScalar(decoder)
	}
	if _, err := decoder.ReadToken(); err != nil {
		return nil, err
	}
	start := int(decoder.InputOffset()) - 1
	n := &node{kind: yaml.SequenceNode, style: yaml.FlowStyle, isJSON: true, outer: start, start: start}
	if opening == '{' {
		n.kind = yaml.MappingNode
	}
	for decoder.PeekKind() != '}' && decoder.PeekKind() != ']' {
		first, err := readJSON(decoder)
		if err != nil {
			return nil, err
		}
		en := entry{start: first.start, indicator: first.start, value: first}
		if n.kind == yaml.MappingNode {
			en.key = first
			en.value, err = readJSON(decoder)
			if err != nil {
				return nil, err
			}
			en.indicator = first.end + 1
		}
		n.entries = append(n.entries, en)
	}
	_, err := decoder.ReadToken()
	n.end = int(decoder.InputOffset())
	n.value = n.collect()
	return n, err
}

func readJSONScalar(decoder *jsontext.Decoder) (*node, error) {
	written, err := decoder.ReadValue()
	if err != nil {
		return nil, err
	}
	end := int(decoder.InputOffset())
	start := end - len(written)
	n := &node{kind: yaml.ScalarNode, isJSON: true, outer: start, start: start, end: end}
	if written.Kind() == '"' {
		n.style = yaml.DoubleQuotedStyle
	}
	return n, kubejson.Unmarshal(written, &n.value)
}

// collect makes the value of a list or a mapping from those of its entries.
func (n *node) collect() any {
	if n.kind == yaml.SequenceNode {
		list := make([]any, len(n.entries))
		for i, en := range n.entries {
			list[i] = en.value.value
		}
		return list
	}
	mapping := map[string]any{}
	for _, en := range n.entries {
		if en.isMerge() {
			merge(mapping, en.value.value)
		} else {
			mapping[en.name()] = en.value.value
		}
	}
	return mapping
}

func (en entry) isMerge() bool { return en.key.value == "<<" && en.key.style == 0 }

// merge adds the keys that a mapping lacks from another, or from a list of others.
func merge(mapping map[string]any, from any) {
	switch from := from.(type) {
	case []any:
		for _, item := range from {
			merge(mapping, item)
		}
	case map[string]any:
		for key, value := range from {
			if _, has := mapping[key]; !has {
				mapping[key] = value
			}
		}
	}
}

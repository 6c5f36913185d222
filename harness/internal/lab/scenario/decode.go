package scenario

import (
	"encoding"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/ccm-repro/ccm-repro/harness/internal/text/suggest"
	"github.com/ccm-repro/ccm-repro/harness/internal/text/yamlnode"
)

// document checks YAML against Go types, and remembers each value's line for later complaints.
type document struct {
	file     string
	lines    map[string]int // by path, such as faults[0].cause
	problems []error
}

// complain reports at the line of path, or of its nearest ancestor that the file has.
func (d *document) complain(path, format string, args ...any) {
	at := path
	for d.lines[at] == 0 && at != "" {
		at = at[:max(0, strings.LastIndexAny(at, ".["))]
	}
	message := fmt.Sprintf(format, args...)
	if path != "" {
		message = path + ": " + message
	}
	d.problems = append(d.problems, fmt.Errorf("%s:%d: %s", d.file, max(1, d.lines[at]), message))
}

func (d *document) err() error { return errors.Join(d.problems...) }

// documents returns the root of each YAML document that is not empty.
func documents(file string, content []byte) ([]*yaml.Node, error) {
	roots, err := yamlnode.Roots(content)
	if err != nil {
		return nil, yamlnode.SyntaxError(file, err)
	}
	for _, root := range roots {
		// Decoding finds repeated keys and runaway aliases.
		if err := root.Decode(new(any)); err != nil {
			return nil, yamlnode.SyntaxError(file, err)
		}
	}
	return roots, nil
}

func (d *document) check(node *yaml.Node, want reflect.Type, path string) {
	if d.lines[path] == 0 {
		d.lines[path] = node.Line
	}
	if node.Kind == yaml.AliasNode {
		node = node.Alias
	}
	if want.Kind() == reflect.Pointer {
		want = want.Elem()
	}
	text, isText := reflect.New(want).Interface().(encoding.TextUnmarshaler)
	kind := want.Kind()
	if isText {
		kind = reflect.String
	}
	if !fits(node, kind) {
		d.complain(path, "want %s, found %s", kindNames[kind], yamlnode.Describe(node))
		return
	}
	switch {
	case isText:
		if err := text.UnmarshalText([]byte(node.Value)); err != nil {
			d.complain(path, "%v", err)
		}
	case kind == reflect.Struct:
		d.checkFields(node, want, path)
	case kind == reflect.Slice:
		for i, item := range node.Content {
			d.check(item, want.Elem(), fmt.Sprintf("%s[%d]", path, i))
		}
	case kind == reflect.Map:
		for _, entry := range yamlnode.Entries(node) {
			d.check(entry.Value, want.Elem(), path+"."+entry.Key.Value)
		}
	}
}

func (d *document) checkFields(node *yaml.Node, want reflect.Type, path string) {
	var names []string
	fields := map[string]reflect.StructField{}
	for _, field := range reflect.VisibleFields(want) {
		if name, _, _ := strings.Cut(field.Tag.Get("yaml"), ","); name != "" && name != "-" {
			names, fields[name] = append(names, name), field
		}
	}
	child := func(name string) string { return strings.TrimPrefix(path+"."+name, ".") }
	for _, entry := range yamlnode.Entries(node) {
		name := entry.Key.Value
		d.lines[child(name)] = entry.Key.Line
		field, known := fields[name]
		if !known {
			d.complain(child(name), "unknown field; %s", suggest.Hint(name, names))
			continue
		}
		d.check(entry.Value, field.Type, child(name))
		var word string
		if choices := strings.Fields(field.Tag.Get("oneOf")); len(choices) > 0 && entry.Value.Decode(&word) == nil && !slices.Contains(choices, word) {
			d.complain(child(name), "unknown value %q; %s", word, suggest.Hint(word, choices))
		}
	}
	for _, name := range names {
		if fields[name].Tag.Get("required") != "" && d.lines[child(name)] == 0 {
			d.complain(path, "%s is missing", name)
		}
	}
}

var kindNames = map[reflect.Kind]string{
	reflect.String: "text", reflect.Bool: "true or false", reflect.Uint: "a whole number, 0 or more",
	reflect.Slice: "a list", reflect.Map: "a mapping", reflect.Struct: "a mapping",
}

func fits(node *yaml.Node, kind reflect.Kind) bool {
	switch kind {
	case reflect.Struct, reflect.Map:
		return node.Kind == yaml.MappingNode
	case reflect.Slice:
		return node.Kind == yaml.SequenceNode
	case reflect.Bool:
		return node.ShortTag() == "!!bool"
	case reflect.Uint:
		return node.ShortTag() == "!!int" && node.Decode(new(uint)) == nil
	default:
		return node.Kind == yaml.ScalarNode && node.ShortTag() != "!!null"
	}
}

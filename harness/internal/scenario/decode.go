package scenario

import (
	"bytes"
	"encoding"
	"errors"
	"fmt"
	"io"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/ccm-repro/ccm-repro/harness/internal/suggest"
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

var yamlPosition = regexp.MustCompile(`(?s)^yaml: (?:unmarshal errors:\s*)?(?:line (\d+): )?(.*)`)

// syntaxError rewrites the parser's "yaml: line 3: …" as "file:3: …".
func syntaxError(file string, err error) error {
	parts := yamlPosition.FindStringSubmatch(err.Error())
	switch {
	case parts == nil:
		return fmt.Errorf("%s: %w", file, err)
	case parts[1] == "":
		return fmt.Errorf("%s: not valid YAML: %s", file, parts[2])
	}
	return fmt.Errorf("%s:%s: not valid YAML: %s", file, parts[1], parts[2])
}

// documents returns the root of each YAML document that is not empty.
func documents(file string, content []byte) ([]*yaml.Node, error) {
	var roots []*yaml.Node
	decoder := yaml.NewDecoder(bytes.NewReader(content))
	for {
		var node yaml.Node
		if err := decoder.Decode(&node); errors.Is(err, io.EOF) {
			return roots, nil
		} else if err != nil {
			return nil, syntaxError(file, err)
		}
		// Decoding finds repeated keys and runaway aliases.
		if err := node.Decode(new(any)); err != nil {
			return nil, syntaxError(file, err)
		}
		if root := node.Content[0]; root.ShortTag() != "!!null" {
			roots = append(roots, root)
		}
	}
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
		d.complain(path, "want %s, found %s", kindNames[kind], describe(node))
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
		for _, entry := range entries(node) {
			d.check(entry.value, want.Elem(), path+"."+entry.key.Value)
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
	for _, entry := range entries(node) {
		name := entry.key.Value
		d.lines[child(name)] = entry.key.Line
		field, known := fields[name]
		if !known {
			d.complain(child(name), "unknown field; %s", suggest.Hint(name, names))
			continue
		}
		d.check(entry.value, field.Type, child(name))
		var word string
		if choices := strings.Fields(field.Tag.Get("oneOf")); len(choices) > 0 && entry.value.Decode(&word) == nil && !slices.Contains(choices, word) {
			d.complain(child(name), "unknown value %q; %s", word, suggest.Hint(word, choices))
		}
	}
	for _, name := range names {
		if fields[name].Tag.Get("required") != "" && d.lines[child(name)] == 0 {
			d.complain(path, "%s is missing", name)
		}
	}
}

type entry struct{ key, value *yaml.Node }

// entries lists a mapping, with what "<<" merges into it.
func entries(mapping *yaml.Node) []entry {
	var all []entry
	switch mapping.Kind {
	case yaml.AliasNode:
		return entries(mapping.Alias)
	case yaml.SequenceNode:
		for _, item := range mapping.Content {
			all = append(all, entries(item)...)
		}
	default:
		for pair := range slices.Chunk(mapping.Content, 2) {
			if pair[0].ShortTag() == "!!merge" {
				all = append(all, entries(pair[1])...)
			} else {
				all = append(all, entry{pair[0], pair[1]})
			}
		}
	}
	return all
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

func describe(node *yaml.Node) string {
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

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

// document checks YAML against Go types, and remembers each value's line so that later problems can name it.
type document struct {
	file     string
	lines    map[string]int // by path, such as faults[0].cause
	problems []error
	// moved maps a part of the scenario that --real runs, such as faults, to where the file has it, such as real.faults.
	moved map[string]string
}

// addProblem records a problem at the line of path, or of its nearest ancestor that the file has.
func (d *document) addProblem(path, format string, args ...any) {
	path = d.asWritten(path)
	at := path
	for d.lines[at] == 0 && at != "" {
		parentEnd := max(0, strings.LastIndexAny(at, ".["))
		at = at[:parentEnd]
	}
	message := fmt.Sprintf(format, args...)
	if path != "" {
		message = path + ": " + message
	}
	d.problems = append(d.problems, fmt.Errorf("%s:%d: %s", d.file, max(1, d.lines[at]), message))
}

func (d *document) asWritten(path string) string {
	for part, written := range d.moved {
		isInPart := path == part || strings.HasPrefix(path, part+".") || strings.HasPrefix(path, part+"[")
		if isInPart {
			return written + strings.TrimPrefix(path, part)
		}
	}
	return path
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
		d.addProblem(path, "want %s, found %s", kindNames[kind], yamlnode.Describe(node))
		return
	}
	switch {
	case isText:
		if err := text.UnmarshalText([]byte(node.Value)); err != nil {
			d.addProblem(path, "%v", err)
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
	names, fields := yamlFields(want)
	child := func(name string) string { return strings.TrimPrefix(path+"."+name, ".") }
	for _, entry := range yamlnode.Entries(node) {
		name := entry.Key.Value
		d.lines[child(name)] = entry.Key.Line
		field, known := fields[name]
		if !known {
			d.addProblem(child(name), "unknown field; %s", suggest.Hint(name, names))
			continue
		}
		d.check(entry.Value, field.Type, child(name))
		d.checkChoice(entry.Value, choicesOf(field), child(name))
	}
	for _, name := range names {
		if isRequired(fields[name]) && d.lines[child(name)] == 0 {
			d.addProblem(path, "%s is missing", name)
		}
	}
}

func (d *document) checkChoice(node *yaml.Node, choices []string, path string) {
	if len(choices) == 0 {
		return
	}
	var word string
	if err := node.Decode(&word); err != nil {
		return // check has reported that it is not text.
	}
	if !slices.Contains(choices, word) {
		d.addProblem(path, "unknown value %q; %s", word, suggest.Hint(word, choices))
	}
}

// yamlFields returns the YAML names of a struct's fields in order, and the field of each name.
func yamlFields(t reflect.Type) (names []string, fields map[string]reflect.StructField) {
	fields = map[string]reflect.StructField{}
	for _, field := range reflect.VisibleFields(t) {
		name, _, _ := strings.Cut(field.Tag.Get("yaml"), ",")
		if name != "" && name != "-" {
			names = append(names, name)
			fields[name] = field
		}
	}
	return names, fields
}

func choicesOf(field reflect.StructField) []string { return strings.Fields(field.Tag.Get("oneOf")) }

func isRequired(field reflect.StructField) bool { return field.Tag.Get("required") != "" }

var kindNames = map[reflect.Kind]string{
	reflect.String: "text",
	reflect.Bool:   "true or false",
	reflect.Uint:   "a whole number, 0 or more",
	reflect.Slice:  "a list",
	reflect.Map:    "a mapping",
	reflect.Struct: "a mapping",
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

package scenario

import (
	_ "embed" // The types' comments are the schema's descriptions.
	"encoding"
	"encoding/json"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"reflect"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/remedy"
)

//go:embed scenario.go
var typesSource string

// Schema returns the JSON Schema of scenario.yaml. It is of draft 7, which editors know best.
func Schema() ([]byte, error) {
	comments, err := typeComments()
	if err != nil {
		return nil, err
	}
	g := &schemaGenerator{comments: comments, definitions: map[string]*jsonschema.Schema{}}
	root := g.object(reflect.TypeFor[Scenario]())
	if g.err != nil {
		return nil, g.err
	}
	root.Schema = "http://json-schema.org/draft-07/schema#"
	root.Title = fileName
	root.Definitions = g.definitions
	root.Comment = "Generated from repro's types."
	text, err := json.MarshalIndent(root, "", "  ")
	return append(text, '\n'), err
}

// schemaGenerator reads the types as document.check does. The library's own reflection knows only json tags.
type schemaGenerator struct {
	comments    map[string]string
	definitions map[string]*jsonschema.Schema
	err         error
}

func (g *schemaGenerator) value(t reflect.Type) *jsonschema.Schema {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if _, isText := reflect.New(t).Interface().(encoding.TextUnmarshaler); isText {
		return textSchema(t)
	}
	switch t.Kind() {
	case reflect.String:
		return textSchema(t)
	case reflect.Bool:
		return &jsonschema.Schema{Type: "boolean"}
	case reflect.Uint:
		return &jsonschema.Schema{Type: "integer", Minimum: new(0.0)}
	case reflect.Slice:
		return &jsonschema.Schema{Type: "array", Items: g.value(t.Elem())}
	case reflect.Map:
		return &jsonschema.Schema{Type: "object", AdditionalProperties: g.value(t.Elem())}
	case reflect.Struct:
		g.definitions[t.Name()] = g.object(t)
		return &jsonschema.Schema{Ref: "#/definitions/" + t.Name()}
	}
	g.err = errors.Join(g.err, fmt.Errorf("the schema has no form for %s; add one to schemaGenerator.value", t))
	return &jsonschema.Schema{}
}

func textSchema(t reflect.Type) *jsonschema.Schema {
	switch t {
	case reflect.TypeFor[Ref]():
		return &jsonschema.Schema{
			Type:     "string",
			Pattern:  `^[A-Z]\w* ([^/\s]+/)?[^/\s]+$`,
			Examples: []any{"Deployment kube-system/coredns", "Node node-1"},
		}
	case reflect.TypeFor[Duration]():
		return &jsonschema.Schema{
			Types:    []string{"string", "integer"},
			Minimum:  new(0.0),
			Maximum:  new(0.0), // Only 0 needs no unit.
			Pattern:  `^\+?(0|(([0-9]+\.?[0-9]*|\.[0-9]+)(ns|us|µs|μs|ms|s|m|h))+)$`,
			Examples: []any{"30s"},
		}
	case reflect.TypeFor[JSONPath]():
		return &jsonschema.Schema{Type: "string", Pattern: `\{[^}]*\}`, Examples: []any{"{.status.phase}"}}
	}
	// The loader takes an unquoted 3 or true for text.
	return &jsonschema.Schema{Types: []string{"string", "number", "boolean"}}
}

func (g *schemaGenerator) object(t reflect.Type) *jsonschema.Schema {
	s := &jsonschema.Schema{
		Type:                 "object",
		Description:          g.comments[t.Name()],
		Properties:           map[string]*jsonschema.Schema{},
		AdditionalProperties: &jsonschema.Schema{Not: &jsonschema.Schema{}},
	}
	names, fields := yamlFields(t)
	s.PropertyOrder = names
	for _, name := range names {
		field := fields[name]
		property := g.value(field.Type)
		if choices := choicesOf(field); len(choices) > 0 {
			property = enum(choices...)
		}
		property.Description = g.comments[t.Name()+"."+field.Name]
		s.Properties[name] = property
		if isRequired(field) {
			s.Required = append(s.Required, name)
		}
	}
	constrain(t, s)
	return s
}

// constrain adds those of the validator's rules that an editor can apply.
func constrain(t reflect.Type, s *jsonschema.Schema) {
	switch t {
	case reflect.TypeFor[Scenario]():
		s.Properties["apiVersion"] = enum(APIVersion)
	case reflect.TypeFor[Cloud]():
		s.Properties["provider"].Pattern = providerName.String()
	case reflect.TypeFor[Image]():
		isPublished := &jsonschema.Schema{
			Required:   []string{"published"},
			Properties: map[string]*jsonschema.Schema{"published": {Enum: []any{true}}},
		}
		s.OneOf = append(eachRequired([]string{"program", "archive", "module"}), isPublished)
	case reflect.TypeFor[Fault]():
		s.Properties["cause"] = enum(diagnose.IDs()...)
		s.Properties["symptom"].MinItems = new(1)
		s.Properties["fix"].Enum = enum(remedy.FixIDs()...).Enum
	case reflect.TypeFor[Real]():
		s.Properties["images"].MinItems = new(1)
	case reflect.TypeFor[Step]():
		actions := slices.DeleteFunc(slices.Clone(s.PropertyOrder), func(name string) bool { return name == "nodes" })
		s.OneOf = eachRequired(actions)
		s.DependencyStrings = map[string][]string{"nodes": {"run"}}
	case reflect.TypeFor[Check]():
		s.OneOf = eachRequired(s.PropertyOrder)
		s.Properties["pendingPods"].Minimum = new(1.0)
	}
}

func enum(choices ...string) *jsonschema.Schema {
	s := &jsonschema.Schema{Type: "string"}
	for _, choice := range choices {
		s.Enum = append(s.Enum, choice)
	}
	return s
}

func eachRequired(names []string) []*jsonschema.Schema {
	schemas := make([]*jsonschema.Schema, len(names))
	for i, name := range names {
		schemas[i] = &jsonschema.Schema{Required: []string{name}}
	}
	return schemas
}

// typeComments maps "Type" and "Type.Field" to their comments.
func typeComments() (map[string]string, error) {
	file, err := parser.ParseFile(token.NewFileSet(), "scenario.go", typesSource, parser.ParseComments|parser.SkipObjectResolution)
	if err != nil {
		return nil, err
	}
	comments := map[string]string{}
	note := func(name, text string) { comments[name] = strings.Join(strings.Fields(text), " ") }
	for _, declaration := range file.Decls {
		types, isGeneral := declaration.(*ast.GenDecl)
		if !isGeneral || types.Tok != token.TYPE {
			continue
		}
		for _, spec := range types.Specs {
			name := spec.(*ast.TypeSpec).Name.Name
			note(name, types.Doc.Text())
			for node := range ast.Preorder(spec) {
				if field, isField := node.(*ast.Field); isField && len(field.Names) > 0 {
					note(name+"."+field.Names[0].Name, field.Doc.Text()+field.Comment.Text())
				}
			}
		}
	}
	return comments, nil
}

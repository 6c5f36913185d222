package manifest

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/go-json-experiment/json/jsontext"
	"go.yaml.in/yaml/v3"
)

// A jsonReader builds the same trees as the YAML parser. That parser refuses some JSON: values one after
// another, leading tabs, and escapes such as \/ and surrogate pairs.
type jsonReader struct {
	decoder *jsontext.Decoder
	content []byte
	// line is the number of the line that holds the byte at offset.
	offset int64
	line   int

	// If cutItems is set, the "items" of a top-level object are left out of its tree, and items parses them.
	cutItems bool
	items    itemParser
}

func newJSONReader(content []byte, firstLine int) *jsonReader {
	content = bytes.TrimRight(content, " \t\r\n") // An early end is then reported on a line that exists.
	// Repeated keys are found later, as they are in YAML.
	decoder := jsontext.NewDecoder(bytes.NewBuffer(content), jsontext.AllowDuplicateNames(true))
	return &jsonReader{decoder: decoder, content: content, line: firstLine}
}

func jsonRoots(file string, content []byte) ([]*yaml.Node, error) {
	r := newJSONReader(content, 1)
	var roots []*yaml.Node
	for {
		root, err := r.value()
		if err != nil {
			return roots, r.explain(file, err)
		}
		roots = append(roots, root)
	}
}

func streamJSON(file string, content []byte, visit visitor) error {
	r := newJSONReader(content, 1)
	r.cutItems = true
	for {
		r.items = nil
		root, err := r.value()
		if err != nil {
			return r.explain(file, err)
		}
		if r.items == nil {
			visit(root)
			continue
		}
		if err := visitWithItems(root, r.items, visit); err != nil {
			return err
		}
	}
}

// explain gives an error its line. It returns nil for the end of the input.
func (r *jsonReader) explain(file string, err error) error {
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		r.advance(syntax.ByteOffset)
		err = syntax.Err
	} else if errors.Is(err, io.EOF) {
		return nil
	}
	return fmt.Errorf("%s:%d: not valid JSON: %w; check the commas, quotes and brackets here and just above", file, r.line, err)
}

func (r *jsonReader) advance(offset int64) {
	offset = min(max(offset, r.offset), int64(len(r.content)))
	r.line += bytes.Count(r.content[r.offset:offset], []byte("\n"))
	r.offset = offset
}

func (r *jsonReader) value() (*yaml.Node, error) {
	token, err := r.decoder.ReadToken()
	if err != nil {
		return nil, err
	}
	r.advance(r.decoder.InputOffset())
	node := &yaml.Node{Kind: yaml.ScalarNode, Line: r.line}
	switch token.Kind() {
	case '{':
		node.Kind = yaml.MappingNode
	case '[':
		node.Kind = yaml.SequenceNode
	case '"':
		return stringNode(token.String(), r.line), nil
	default:
		node.Value = token.String()
		return node, nil
	}
	for r.decoder.PeekKind() != '}' && r.decoder.PeekKind() != ']' {
		part, err := r.nextPart(node)
		if err != nil {
			return nil, err
		}
		node.Content = append(node.Content, part)
	}
	_, err = r.decoder.ReadToken()
	return node, err
}

// nextPart reads the next key or value of an object, or the next item of an array.
func (r *jsonReader) nextPart(parent *yaml.Node) (*yaml.Node, error) {
	parts := len(parent.Content)
	isTopLevelValue := r.decoder.StackDepth() == 1 && parent.Kind == yaml.MappingNode && parts%2 == 1
	isItems := isTopLevelValue && parent.Content[parts-1].Value == "items" && r.decoder.PeekKind() == '['
	if !r.cutItems || !isItems {
		return r.value()
	}
	array, err := r.decoder.ReadValue()
	if err != nil {
		return nil, err
	}
	end := r.decoder.InputOffset()
	start := end - int64(len(array))
	r.advance(start)
	r.items = newJSONReader(r.content[start:end], r.line).eachItem
	return &yaml.Node{Kind: yaml.SequenceNode, Line: r.line}, nil
}

// eachItem visits the items of the array that is the reader's content.
func (r *jsonReader) eachItem(visit visitor) error {
	if _, err := r.decoder.ReadToken(); err != nil {
		return err
	}
	for r.decoder.PeekKind() != ']' {
		item, err := r.value()
		if err != nil {
			return err
		}
		visit(item)
	}
	return nil
}

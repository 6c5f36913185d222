package manifest

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/go-json-experiment/json/jsontext"
	"go.yaml.in/yaml/v3"
)

// jsonReader builds the YAML parser's trees. That parser refuses some JSON: values one after
// another, leading tabs, and escapes such as \/ and surrogate pairs.
type jsonReader struct {
	decoder *jsontext.Decoder
	content []byte
	counted int64 // the offset that line is for
	line    int
}

func jsonRoots(file string, content []byte) ([]*yaml.Node, error) {
	content = bytes.TrimRight(content, " \t\r\n") // so that an early end is on a line that exists
	// Repeated keys are found later, as they are in YAML.
	r := jsonReader{decoder: jsontext.NewDecoder(bytes.NewBuffer(content), jsontext.AllowDuplicateNames(true)), content: content, line: 1}
	var roots []*yaml.Node
	for {
		root, err := r.value()
		if err == nil {
			roots = append(roots, root)
			continue
		}
		if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
			r.advance(syntax.ByteOffset)
			err = syntax.Err
		} else if errors.Is(err, io.EOF) {
			return roots, nil
		}
		return nil, fmt.Errorf("%s:%d: not valid JSON: %w; check the commas, quotes and brackets here and just above", file, r.line, err)
	}
}

func (r *jsonReader) advance(offset int64) {
	offset = min(max(offset, r.counted), int64(len(r.content)))
	r.line += bytes.Count(r.content[r.counted:offset], []byte("\n"))
	r.counted = offset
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
		node.Style, node.Tag, node.Value = yaml.DoubleQuotedStyle, "!!str", token.String()
		return node, nil
	default:
		node.Value = token.String()
		return node, nil
	}
	for r.decoder.PeekKind() != '}' && r.decoder.PeekKind() != ']' {
		part, err := r.value()
		if err != nil {
			return nil, err
		}
		node.Content = append(node.Content, part)
	}
	_, err = r.decoder.ReadToken()
	return node, err
}

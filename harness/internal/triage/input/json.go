package input

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	jsonv2 "github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// A line of a JSON log starts with a brace too, but with neither of these keys.
var jsonStart = regexp.MustCompile(`^\s*(?:\[\s*)?\{\s*"(?:apiVersion|kind|items|metadata)"\s*:`)

var lenient = jsonv2.JoinOptions(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))

func startsJSON(content []byte) bool { return jsonStart.Match(content[:min(len(content), 256)]) }

func (d *document) atJSON() bool {
	ahead, _ := d.in.Peek(min(256, d.in.Size()))
	line, _, _ := bytes.Cut(ahead, []byte("\n"))
	return bytes.ContainsAny(line, "{[") && startsJSON(ahead)
}

// readJSON streams one value, so that a list never has to be in memory as text.
func (d *document) readJSON() error {
	d.logOf = nil
	source := &meter{Reader: d.in}
	decoder := jsontext.NewDecoder(source, lenient)
	source.check = func(bytes int64) error {
		if bytes-decoder.InputOffset() > int64(d.limits.objectSize) {
			return d.limits.errObjectSize
		}
		return nil
	}
	list := d.newList()
	header, err := readMembers(decoder, list)
	err = cmp.Or(err, list.finish(header))
	d.unread(decoder.UnreadBuffer())
	if limit, pastLimit := errors.AsType[limitError](err); pastLimit {
		return limit
	}
	switch {
	case err == nil || endsRead(err):
		return err
	case strings.Contains(err.Error(), "exceeded max depth"):
		return errNesting
	case !d.generated:
		d.partial = true
		d.unseen("some JSON in the text is cut short or edited, so only its lines were read")
		if source.bytes == int64(len(decoder.UnreadBuffer())) {
			d.next() // Or the same line would be tried for ever.
		}
		return nil
	case errors.Is(err, io.ErrUnexpectedEOF):
		return io.ErrUnexpectedEOF
	}
	return fmt.Errorf("its JSON is damaged: %w; save it again", err)
}

// unread puts back what the decoder read past its value.
func (d *document) unread(rest []byte) {
	buffered, _ := d.in.Peek(d.in.Buffered())
	d.source = pushback(slices.Concat(rest, buffered), d.source)
	d.in.Reset(d.source)
}

type pushed struct {
	ahead []byte
	io.Reader
}

// pushback stays one level deep however often it is applied.
func pushback(ahead []byte, source io.Reader) io.Reader {
	if earlier, isPushed := source.(*pushed); isPushed {
		return &pushed{append(ahead, earlier.ahead...), earlier.Reader}
	}
	return &pushed{ahead, source}
}

func (p *pushed) Read(into []byte) (int, error) {
	if len(p.ahead) == 0 {
		return p.Reader.Read(into)
	}
	n := copy(into, p.ahead)
	p.ahead = p.ahead[n:]
	return n, nil
}

// readMembers hands each item to the list, and returns the other members as one object.
func readMembers(decoder *jsontext.Decoder, list *list) ([]byte, error) {
	if decoder.PeekKind() == '[' {
		return nil, readItems(decoder, list)
	}
	if _, err := decoder.ReadToken(); err != nil {
		return nil, err
	}
	members := map[string]jsontext.Value{}
	for decoder.PeekKind() != '}' {
		token, err := decoder.ReadToken()
		if err != nil {
			return nil, err
		}
		name := token.String()
		if name == "items" && decoder.PeekKind() == '[' {
			if err := readItems(decoder, list); err != nil {
				return nil, err
			}
			continue
		}
		value, err := decoder.ReadValue()
		if err != nil {
			return nil, err
		}
		if members[name] = value.Clone(); name == "kind" {
			list.setKind(strings.Trim(string(value), `"`))
		}
	}
	if _, err := decoder.ReadToken(); err != nil {
		return nil, err
	}
	return jsonv2.Marshal(members, lenient)
}

func readItems(decoder *jsontext.Decoder, list *list) error {
	if _, err := decoder.ReadToken(); err != nil {
		return err
	}
	for decoder.PeekKind() != ']' {
		item, err := decoder.ReadValue()
		if err == nil {
			err = list.add(item.Clone(), nil)
		}
		if err != nil {
			return err
		}
	}
	_, err := decoder.ReadToken()
	return err
}

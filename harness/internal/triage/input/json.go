package input

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	jsonv2 "github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/ccm-repro/ccm-repro/harness/internal/triage/limits"
)

// A line of a JSON log starts with a brace too, but with neither of these keys.
var jsonStart = regexp.MustCompile(`^\s*(?:\[\s*)?\{\s*"(?:apiVersion|kind|items|metadata)"\s*:`)

var lenient = jsonv2.JoinOptions(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))

func startsJSON(content []byte) bool { return jsonStart.Match(content[:min(len(content), 256)]) }

// atJSON reports whether JSON starts on the next line. Its first key may be on a later one.
func (d *document) atJSON(line string) bool {
	text := strings.TrimSpace(line)
	if !strings.HasPrefix(text, "{") && !strings.HasPrefix(text, "[") {
		return false
	}
	ahead, _ := d.in.Peek(min(256, d.in.Size()))
	return startsJSON(ahead)
}

// readJSON streams one value, so that a list never has to be in memory as text.
func (d *document) readJSON() error {
	d.logOf = nil
	source := &countingReader{Reader: d.in}
	value := &jsonValue{decoder: jsontext.NewDecoder(source, lenient), list: d.newList()}
	// The decoder reads only when the value that it is in is incomplete, so all that it has buffered belongs to that value.
	source.check = func(bytes int64) error { return value.checkSize(int(bytes - value.decoder.InputOffset())) }

	header, err := value.read()
	if limit, pastLimit := errors.AsType[limits.Error](err); pastLimit {
		return limit
	}
	finishErr := value.list.finish(header)
	err = cmp.Or(err, finishErr)
	unread := value.decoder.UnreadBuffer()
	d.unread(unread)
	switch {
	case err == nil || isFatal(err):
		return err
	case strings.Contains(err.Error(), "exceeded max depth"): // The decoder does not export this error.
		return limits.Error{Command: d.command, Limit: limits.JSONDepth}
	case !d.generated:
		d.partial = true
		d.noteUnseen("some JSON in the text is cut short or edited, so only its lines were read")
		if source.bytes == int64(len(unread)) {
			d.next() // Nothing was consumed, so the same line would be tried for ever.
		}
		return nil
	case errors.Is(err, io.ErrUnexpectedEOF):
		return io.ErrUnexpectedEOF
	}
	return fmt.Errorf("its JSON is damaged: %w; save it again", err)
}

// A jsonValue reads one top-level object or array.
type jsonValue struct {
	decoder *jsontext.Decoder
	list    *list
	// header has the members that were read so far, except for the items of a list.
	header []byte
}

// checkSize counts the header too, so that an object cannot pass the limit by having several large members.
func (v *jsonValue) checkSize(next int) error { return v.list.checkObjectSize(len(v.header) + next) }

// read hands each item to the list, and returns the other members as one object.
func (v *jsonValue) read() ([]byte, error) {
	if v.decoder.PeekKind() == '[' {
		return nil, v.readItems()
	}
	if _, err := v.decoder.ReadToken(); err != nil {
		return nil, err
	}
	v.header = []byte("{")
	for v.decoder.PeekKind() != '}' {
		if err := v.readMember(); err != nil {
			return nil, err
		}
	}
	if _, err := v.decoder.ReadToken(); err != nil {
		return nil, err
	}
	return append(v.header, '}'), nil
}

func (v *jsonValue) readMember() error {
	token, err := v.decoder.ReadToken()
	if err != nil {
		return err
	}
	name := token.String()
	if name == "items" && v.decoder.PeekKind() == '[' {
		return v.readItems()
	}
	value, err := v.readValue()
	if err != nil {
		return err
	}
	if name == "kind" {
		v.list.setKind(strings.Trim(string(value), `"`))
	}
	if len(v.header) > len("{") {
		v.header = append(v.header, ',')
	}
	v.header, _ = jsontext.AppendQuote(v.header, name) // It replaces invalid UTF-8, which is its only error.
	v.header = append(v.header, ':')
	v.header = append(v.header, value...)
	return nil
}

func (v *jsonValue) readItems() error {
	if _, err := v.decoder.ReadToken(); err != nil {
		return err
	}
	for v.decoder.PeekKind() != ']' {
		item, err := v.readValue()
		if err != nil {
			return err
		}
		if err := v.list.add(item.Clone(), nil); err != nil {
			return err
		}
	}
	_, err := v.decoder.ReadToken()
	return err
}

func (v *jsonValue) readValue() (jsontext.Value, error) {
	value, err := v.decoder.ReadValue()
	if err != nil {
		return nil, err
	}
	return value, v.checkSize(len(value))
}

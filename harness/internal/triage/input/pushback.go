package input

import (
	"io"
	"slices"
)

// unread puts back what the decoder read past its value.
func (d *document) unread(rest []byte) {
	buffered, _ := d.in.Peek(d.in.Buffered())
	d.source = pushback(slices.Concat(rest, buffered), d.source)
	d.in.Reset(d.source)
}

// A pushbackReader returns some bytes that were read too early, and then the rest of its source.
type pushbackReader struct {
	ahead []byte
	io.Reader
}

// pushback puts bytes in front of a source. Unlike io.MultiReader, it does not nest when it is applied again.
func pushback(ahead []byte, source io.Reader) io.Reader {
	if earlier, isPushed := source.(*pushbackReader); isPushed {
		return &pushbackReader{append(ahead, earlier.ahead...), earlier.Reader}
	}
	return &pushbackReader{ahead, source}
}

func (p *pushbackReader) Read(into []byte) (int, error) {
	if len(p.ahead) == 0 {
		return p.Reader.Read(into)
	}
	n := copy(into, p.ahead)
	p.ahead = p.ahead[n:]
	return n, nil
}

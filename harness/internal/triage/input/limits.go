package input

import (
	"cmp"
	"io"

	"github.com/ccm-repro/ccm-repro/harness/internal/triage/limits"
)

// maxRead bounds one read, so that a limit is checked often however large the caller's buffer is.
const maxRead = 64 << 10

// A countingReader counts what is read through it. Before each read, it stops if check returns an error.
type countingReader struct {
	io.Reader
	bytes int64
	check func(bytes int64) error
}

func (c *countingReader) Read(into []byte) (int, error) {
	if c.check != nil {
		if err := c.check(c.bytes); err != nil {
			return 0, err
		}
	}
	n, err := c.Reader.Read(into[:min(len(into), maxRead)])
	c.bytes += int64(n)
	return n, err
}

// readAll reads all of a source, unless it is past a limit.
func (c *collection) readAll(source io.Reader, limit limits.Limit) ([]byte, error) {
	content, err := io.ReadAll(io.LimitReader(source, c.command.Max(limit)+1))
	if err != nil {
		return nil, err
	}
	return content, c.command.Enforce(limit, int64(len(content)))
}

func (c *collection) checkFileSize(size int64) error {
	return cmp.Or(c.command.Enforce(limits.UnpackedSize, size), c.command.Enforce(limits.FileSize, size))
}

func (c *collection) checkObjectSize(size int) error {
	return c.command.Enforce(limits.ObjectSize, int64(size))
}

func (c *collection) checkCompression(unpacked, compressed int64) error {
	if unpacked <= c.command.Max(limits.CompressionRatioFrom) {
		return nil
	}
	return c.command.Enforce(limits.CompressionRatio, unpacked/max(1, compressed))
}

// countText counts a line against the limit on loose text. Even an empty line costs time, so each counts for some bytes more.
func (r *reader) countText(line string) error {
	const perLine = 32
	r.textSize += int64(len(line) + perLine)
	return r.command.Enforce(limits.TextSize, r.textSize)
}

// countListItems counts an object, and the items of its arrays, against the limit that only untrusted input has.
func (c *collection) countListItems(content []byte) error {
	if !c.isUntrusted() {
		return nil
	}
	total := c.listItems.Add(1 + arrayItems(content))
	return c.command.Enforce(limits.ListItems, total)
}

// arrayItems counts the items of all arrays in JSON. An item of two bytes can take a kilobyte once it is decoded.
func arrayItems(content []byte) int64 {
	var items int64
	inString := false
	open := []byte{'{'}
	for i := 0; i < len(content); i++ {
		b := content[i]
		switch {
		case inString && b == '\\':
			i++
		case b == '"':
			inString = !inString
		case inString:
		case b == '{':
			open = append(open, b)
		case b == '[':
			open = append(open, b)
			items++
		case (b == '}' || b == ']') && len(open) > 1:
			open = open[:len(open)-1]
		case b == ',' && open[len(open)-1] == '[':
			items++
		}
	}
	return items
}

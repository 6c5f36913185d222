package input

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"io"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	textunicode "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
)

const (
	// pasteSize is the most that is looked over as a whole for quotes and prefixes. More is a program's output.
	pasteSize  = 4 << 20
	lineLength = 64 << 10
)

// A document is one text, in which objects, logs, tables and prose may follow each other.
type document struct {
	*reader
	in     *bufio.Reader
	source io.Reader // what in reads from
	// readErr is what ended the input early.
	readErr error
	// generated means that it starts as kubectl's own output, so that damage is no slip of the pen.
	generated bool

	// These are what the last command line or heading says of the lines below it.
	namespace string
	logOf     *pastedLog
	described object.Ref
	// expectsSecret means that the last command prints a credential.
	expectsSecret bool
}

func (r *reader) document(name string, source io.Reader, head []byte) error {
	if len(head) >= 2 && slices.Contains([]string{"\xff\xfe", "\xfe\xff", "\xef\xbb"}, string(head[:2])) {
		source = transform.NewReader(source, textunicode.BOMOverride(transform.Nop))
	}
	source = &meter{Reader: source, check: func(bytes int64) error {
		if bytes > r.limits.fileSize {
			return r.limits.errFileSize
		}
		return r.ctx.Err()
	}}
	start, err := io.ReadAll(io.LimitReader(source, pasteSize))
	trimmed := bytes.TrimSpace(start)
	switch {
	case err != nil:
		return err
	case bytes.IndexByte(start[:min(len(start), 512)], 0) >= 0 || isNoise(start):
		return errBinary
	case len(trimmed) == 0 && len(start) < pasteSize:
		return errEmpty
	case startsBundle(name, trimmed):
		return r.bundle(name, pushback(start, source))
	}
	d := &document{reader: r, generated: startsJSON(trimmed) || bytes.HasPrefix(trimmed, []byte("apiVersion: v1"))}
	if len(start) < pasteSize && !startsJSON(trimmed) && !bytes.HasPrefix(trimmed, []byte(logStart)) {
		start = []byte(normalise(string(start)))
	}
	d.source = pushback(start, source)
	d.in = bufio.NewReaderSize(d.source, min(len(start)+1, lineLength))
	if namespace, pod := podOfLog(name); pod != "" && !bytes.HasPrefix(trimmed, []byte(logStart)) {
		d.logOf = r.pastedLog(object.Ref{Kind: object.Pod, Namespace: namespace, Name: pod})
	}
	return cmp.Or(d.scan(), d.readErr)
}

// isNoise spots binary data that happens to start without a zero byte.
func isNoise(content []byte) bool {
	sample := content[:min(len(content), 512)]
	odd := 0
	for _, r := range string(sample) {
		if r == utf8.RuneError || (r < ' ' && !unicode.IsSpace(r) && r != '\x1b') {
			odd++
		}
	}
	return odd*4 > len(sample)
}

func (d *document) scan() error {
	for {
		line, more := d.peek()
		var err error
		switch {
		case !more:
			return nil
		case d.atJSON():
			err = d.readJSON()
		case strings.HasPrefix(line, logStart):
			err = d.readLog()
		case yamlStart.MatchString(line):
			err = d.readYAML()
		case describeStart.MatchString(line):
			err = d.readDescribe()
		default:
			err = d.readLoose(d.next())
		}
		if err != nil {
			return err
		}
	}
}

// peek returns the next line without taking it. Of a very long one it returns the start.
func (d *document) peek() (line string, more bool) {
	ahead, _ := d.in.Peek(d.in.Buffered())
	if bytes.IndexByte(ahead, '\n') < 0 {
		var err error
		if ahead, err = d.in.Peek(d.in.Size()); err != nil && !errors.Is(err, io.EOF) {
			d.readErr = err
		}
	}
	first, _, _ := bytes.Cut(ahead, []byte("\n"))
	return string(bytes.TrimSuffix(first, []byte("\r"))), len(ahead) > 0 && d.readErr == nil
}

// next takes a line, and returns as much of it as an object may hold.
func (d *document) next() string {
	var line []byte
	for {
		part, err := d.in.ReadSlice('\n')
		if line = append(line, part...); len(line) > d.limits.objectSize {
			d.readErr = d.limits.errObjectSize
			return ""
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			if err != nil && !errors.Is(err, io.EOF) {
				d.readErr = err
			}
			return string(bytes.TrimRight(line, "\r\n"))
		}
	}
}

// spend counts text against its limit. Even an empty line costs time, so each counts for some bytes.
func (d *document) spend(line string) error {
	const perLine = 32
	if d.text += len(line) + perLine; d.text > d.limits.text {
		return d.limits.errText
	}
	return nil
}

func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }

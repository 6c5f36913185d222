package input

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"io"
	"path"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/text/bom"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/input/journal"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/input/layout"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/input/paste"
)

const (
	// pasteSize is the largest text that is cleaned of quote marks and prefixes. Anything larger is a program's output.
	pasteSize = 4 << 20
	// lineLength is as much of a line of text as is looked at or kept.
	lineLength = 64 << 10
)

// A document is one text, in which objects, logs, tables and prose may follow each other.
type document struct {
	*reader
	in     *bufio.Reader
	source io.Reader // what in reads from
	// readErr is what ended the input early.
	readErr error
	// generated means that it starts as kubectl's own output, so that damage is an error and not an edit by hand.
	generated bool

	// These are what the last command line or heading says of the lines below it.
	namespace string
	logOf     *pastedLog
	described object.Ref
	// expectsSecret means that the last command prints a credential.
	expectsSecret bool
	// journalOf is whose journal the last command prints, or the file's name announces.
	journalOf journal.Author
	// isInJournal means that a line of it was read, so that the next fence ends it.
	isInJournal bool

	// itemKind is the kind of a list's items where the file's path gives it.
	itemKind string
	records  paste.Records
	// tagged has the logs whose lines start with their pod's name.
	tagged           map[string]*pastedLog
	kubeletProcesses map[string]bool
	// looseCount counts the lines that belong to no object, and hasLooseLog means that they include a log.
	looseCount  int
	hasLooseLog bool
}

// document reads a file that is no archive. Its size is 0 where that is not known in advance.
func (r *reader) document(name string, source io.Reader, size int64) error {
	counted := &countingReader{Reader: source}
	counted.check = func(bytes int64) error { return cmp.Or(r.checkFileSize(bytes), r.ctx.Err()) }
	text := bom.NewReader(counted)
	start, err := io.ReadAll(io.LimitReader(text, pasteSize))
	trimmed := bytes.TrimSpace(start)
	isSmall := len(start) < pasteSize
	switch {
	case err != nil:
		return err
	case isBinary(start):
		return errBinary
	case len(trimmed) == 0 && isSmall:
		return errEmpty
	case startsBundle(name, trimmed):
		return r.bundle(name, pushback(start, text))
	}
	if err := r.checkFileSize(size); err != nil {
		return err
	}

	isJSON := startsJSON(trimmed)
	isDumpedLog := bytes.HasPrefix(trimmed, []byte(logStart))
	d := &document{reader: r, generated: isJSON || bytes.HasPrefix(trimmed, []byte("apiVersion: v1"))}
	// A file that was given by itself may have any name and hold anything.
	isRaw := r.box != nil && r.place.Content != layout.Unknown && r.place.Content != layout.List
	isDumpedYAML := r.box != nil && path.Ext(name) == ".yaml" && startsYAML(firstLine(trimmed))
	if isSmall && !isJSON && !isDumpedLog && !isRaw && !isDumpedYAML {
		start = []byte(paste.Clean(string(start), isRow))
	}
	d.source = pushback(start, text)
	d.in = bufio.NewReaderSize(d.source, min(len(start)+1, lineLength))
	namespace, pod := podOfLog(name)
	if pod != "" && !isDumpedLog {
		d.logOf = r.pastedLog(object.Ref{Kind: object.Pod, Namespace: namespace, Name: pod})
	}
	err = d.readAt(name, r.place)
	return cmp.Or(d.readErr, err) // An error from reading explains why the text seemed to end early.
}

// firstLine skips the mark with which a document of YAML may start.
func firstLine(content []byte) string {
	line, _, _ := bytes.Cut(bytes.TrimPrefix(content, []byte("---\n")), []byte("\n"))
	return string(line)
}

// readAt reads the document as its place in a folder or an archive demands.
func (d *document) readAt(name string, place layout.Place) error {
	isInBox := d.box != nil
	if place.Content == layout.KubeletLog {
		d.journalOf = journal.Kubelet
	}
	switch {
	case place.Content == layout.PodLog && (isInBox || place.IsOfTool):
		return d.readFiledLog(place)
	case isInBox && (place.Content == layout.KubeletLog || place.Content == layout.Journal):
		return d.readJournal(d.journalOf)
	}
	d.itemKind = place.Kind
	err := d.scan()
	d.dropKubeletLines()
	if isInBox {
		d.fileLooseLines(name)
	}
	return err
}

// isBinary looks at the start of a file for a zero byte, or for many bytes that are not text.
func isBinary(content []byte) bool {
	sample := content[:min(len(content), 512)]
	odd := 0
	for _, r := range string(sample) {
		isControl := r < ' ' && !unicode.IsSpace(r) && r != '\x1b'
		if r == utf8.RuneError || isControl {
			odd++
		}
	}
	return bytes.IndexByte(sample, 0) >= 0 || odd*4 > len(sample)
}

// scan hands each part of the text to the reader of its form.
func (d *document) scan() error {
	for {
		line, more := d.peek()
		var err error
		switch {
		case !more:
			return nil
		case d.atJSON(line):
			err = d.readJSON()
		case strings.HasPrefix(line, logStart):
			err = d.readLog()
		case startsYAML(line):
			err = d.readYAML()
		case startsDescribe(line):
			err = d.readDescribe()
		default:
			err = d.readLoose(d.next())
		}
		if err != nil {
			return err
		}
	}
}

// peek returns the next line without consuming it. Of a very long one it returns the start.
func (d *document) peek() (line string, more bool) {
	if d.readErr != nil {
		return "", false
	}
	ahead, _ := d.in.Peek(d.in.Buffered())
	first, _, complete := bytes.Cut(ahead, []byte("\n"))
	if !complete {
		var err error
		ahead, err = d.in.Peek(d.in.Size())
		d.noteReadError(err)
		first, _, _ = bytes.Cut(ahead, []byte("\n"))
	}
	first = bytes.TrimSuffix(first, []byte("\r"))
	return string(first), len(ahead) > 0 && d.readErr == nil
}

// next consumes a line. If the line is past the limit, it sets readErr and returns nothing.
func (d *document) next() string {
	line, err := d.in.ReadSlice('\n')
	if errors.Is(err, bufio.ErrBufferFull) {
		line, err = d.readLongLine(line)
	}
	d.noteReadError(err)
	return string(bytes.TrimRight(line, "\r\n"))
}

// readLongLine reads the rest of a line that does not fit in the buffer.
func (d *document) readLongLine(start []byte) ([]byte, error) {
	line := bytes.Clone(start)
	for {
		part, readErr := d.in.ReadSlice('\n')
		line = append(line, part...)
		if err := d.checkObjectSize(len(line)); err != nil {
			return nil, err
		}
		if !errors.Is(readErr, bufio.ErrBufferFull) {
			return line, readErr
		}
	}
}

func (d *document) noteReadError(err error) {
	if err != nil && !errors.Is(err, io.EOF) {
		d.readErr = err
	}
}

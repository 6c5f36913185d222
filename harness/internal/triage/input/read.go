// Package input reads what people save or paste of a cluster, telling each form by its content.
package input

import (
	"archive/tar"
	"bufio"
	"bytes"
	"compress/flate"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/ccm-repro/ccm-repro/harness/internal/triage/snapshot"
)

// Read merges inputs into one snapshot. An input is a file, a folder, or "-" for stdin.
func Read(ctx context.Context, inputs []string, stdin io.Reader, suspects snapshot.Suspects) (*snapshot.Snapshot, error) {
	return readWithin(ctx, inputs, stdin, newCollection(suspects, ownLimits))
}

func readWithin(ctx context.Context, inputs []string, stdin io.Reader, into *collection) (*snapshot.Snapshot, error) {
	type outcome struct {
		snapshot *snapshot.Snapshot
		err      error
	}
	// A read of a pipe or a terminal cannot be interrupted, so it is left behind.
	done := make(chan outcome, 1)
	go func() {
		s, err := read(ctx, inputs, stdin, into)
		done <- outcome{s, err}
	}()
	select {
	case o := <-done:
		return o.snapshot, o.err
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}

func read(ctx context.Context, inputs []string, stdin io.Reader, into *collection) (*snapshot.Snapshot, error) {
	r := &reader{ctx: ctx, collection: into}
	for _, input := range inputs {
		var err error
		if input == "-" {
			input, err = "standard input", r.stream("standard input", stdin)
		} else if !isConclusionAmong(input, inputs) {
			err = r.path(input)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", input, err)
		}
	}
	return r.snapshot(), nil
}

type reader struct {
	// A reader lasts for one call, and every level of it has to notice an interrupt.
	ctx context.Context //nolint:containedctx // See above.
	*collection

	depth   int
	entries int
	// text counts the bytes of all that is neither objects nor logs.
	text int
	// declared sums the sizes that entries claim, and inflated what gzip has given.
	declared, inflated int64

	held []heldFile
	// bundleFolders has the folder of each bundle that was read. bundlesMet counts unreadable ones too.
	bundleFolders           []string
	bundlesMet, bundleItems int
}

func (r *reader) path(path string) error {
	file, err := os.Open(path)
	if failed, isPathError := errors.AsType[*fs.PathError](err); isPathError {
		return fmt.Errorf("%w; give a file, a folder, or - for standard input", failed.Err)
	} else if err != nil {
		return err
	}
	defer file.Close()
	if info, err := file.Stat(); err == nil && info.IsDir() {
		return r.folder(os.DirFS(path))
	}
	return r.stream(path, file)
}

var (
	errEmpty  = errors.New("it is empty; check the command that should have written it")
	errBinary = errors.New("it is binary, and not a tar, gzip or zip archive; give a cluster-info dump, YAML, JSON or text")
)

func truncated(err error) error {
	if endsRead(err) {
		return err
	}
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return errors.New("it is truncated, and a part of a cluster could look healthy; save or download it again")
	}
	if _, corrupt := errors.AsType[flate.CorruptInputError](err); corrupt || errors.Is(err, gzip.ErrChecksum) || errors.Is(err, gzip.ErrHeader) || errors.Is(err, tar.ErrHeader) {
		return errors.New("it is damaged, and does not unpack; save or download it again")
	}
	return err
}

// stream reads one file of any form.
func (r *reader) stream(name string, source io.Reader) error {
	const tarMagicAt, sniffed = 257, 512
	buffered := bufio.NewReader(source)
	head, err := buffered.Peek(sniffed)
	switch {
	case err != nil && !errors.Is(err, io.EOF):
		return truncated(err)
	case len(head) == 0:
		return errEmpty
	case bytes.HasPrefix(head, []byte("\x1f\x8b")):
		return r.nested(func() error { return r.gzip(name, buffered) })
	case bytes.HasPrefix(head, []byte("PK\x03\x04")), bytes.HasPrefix(head, []byte("PK\x05\x06")):
		return r.nested(func() error { return r.zip(source, buffered) })
	case len(head) == sniffed && bytes.HasPrefix(head[tarMagicAt:], []byte("ustar")):
		return r.nested(func() error { return r.tar(buffered) })
	}
	return truncated(r.document(name, buffered, head))
}

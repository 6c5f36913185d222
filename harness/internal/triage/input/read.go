// Package input reads what people save or paste of a cluster, and recognises each form by its content.
package input

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/ccm-repro/ccm-repro/harness/internal/triage/input/layout"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/limits"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/snapshot"
)

// Read merges inputs into one snapshot. An input is a file, a folder, or "-" for stdin.
func Read(ctx context.Context, inputs []string, stdin io.Reader, suspects snapshot.Suspects) (*snapshot.Snapshot, error) {
	return readWithin(ctx, inputs, stdin, newCollection(suspects, limits.Diagnose))
}

func readWithin(ctx context.Context, inputs []string, stdin io.Reader, into *collection) (*snapshot.Snapshot, error) {
	type outcome struct {
		snapshot *snapshot.Snapshot
		err      error
	}
	// A read of a pipe or a terminal cannot be interrupted, so it runs in a goroutine that a cancelled call abandons.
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
	r := newReader(ctx, into)
	for _, input := range inputs {
		var err error
		r.folderName = ""
		r.place = layout.Place{}
		if input == "-" {
			input = "standard input"
			err = r.stream(input, stdin)
		} else if !isBundleOutputAmong(input, inputs) {
			err = r.path(input)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", input, err)
		}
	}
	r.chooseCluster()
	return r.snapshot(), nil
}

// A reader unpacks inputs, and hands what they hold to its collection.
type reader struct {
	// A reader lasts for one call, and every level of it has to notice an interrupt.
	ctx context.Context //nolint:containedctx // See above.
	*collection
	// clusters has a collection for each cluster of an input that holds several.
	clusters map[string]*collection

	// folderName is the last element of the path of the folder that was given, box the innermost folder or archive, if any,
	// and place what the path of the file that is being read says of it.
	folderName string
	box        *box
	place      layout.Place

	// These count against the limits.
	depth, entries, textSize, bundleItems int64
	// declaredSize sums the sizes in the headers of entries, and gunzippedSize what gzip has produced.
	declaredSize, gunzippedSize int64

	postponed []postponedFile
	// bundleFolders has the folder of each bundle that was read.
	bundleFolders []string
	// bundlesSeen counts the files that have the path of a bundle's evidence, readable or not.
	bundlesSeen int
}

func newReader(ctx context.Context, into *collection) *reader {
	return &reader{ctx: ctx, collection: into, clusters: map[string]*collection{}}
}

func (r *reader) path(path string) error {
	file, err := os.Open(path)
	if failed, isPathError := errors.AsType[*fs.PathError](err); isPathError {
		return fmt.Errorf("%w; give a file, a folder, or - for standard input", failed.Err)
	}
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err == nil && info.IsDir() {
		r.folderName = filepath.Base(path)
		return r.folder(os.DirFS(path))
	}
	r.place = layout.Of(filepath.ToSlash(path))
	return r.stream(path, file)
}

// stream reads one file of any form.
func (r *reader) stream(name string, source io.Reader) error {
	const (
		tarMagicAt = 257
		headSize   = 512
	)
	buffered := bufio.NewReaderSize(source, 16<<10)
	head, err := buffered.Peek(headSize)
	switch {
	case err != nil && !errors.Is(err, io.EOF):
		return explainDamage(err)
	case len(head) == 0:
		return errEmpty
	case bytes.HasPrefix(head, []byte("\x1f\x8b")):
		return r.unpack(func() error { return r.gzip(name, buffered) })
	case bytes.HasPrefix(head, []byte("PK\x03\x04")), bytes.HasPrefix(head, []byte("PK\x05\x06")):
		return r.unpack(func() error { return r.zip(source, buffered) })
	case len(head) == headSize && bytes.HasPrefix(head[tarMagicAt:], []byte("ustar")):
		return r.unpack(func() error { return r.tar(buffered) })
	}
	return explainDamage(r.document(name, buffered, sizeOnDisk(source)))
}

// sizeOnDisk is the size of a regular file. It is 0 for a pipe or an archive's entry.
func sizeOnDisk(source io.Reader) int64 {
	file, isFile := source.(*os.File)
	if !isFile {
		return 0
	}
	info, err := file.Stat()
	if err != nil || !info.Mode().IsRegular() {
		return 0
	}
	return info.Size()
}

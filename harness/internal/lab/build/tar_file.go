package build

import (
	"archive/tar"
	"bufio"
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/types"
)

const (
	gzipMagic = "\x1f\x8b"
	zstdMagic = "\x28\xb5\x2f\xfd"
)

// Small entries stay in memory, because to reach one again, a gzipped file has to be unpacked from its start.
const (
	maxKeptEntry = 4 << 20
	maxKeptInAll = 64 << 20
)

// A tarFile is an archive, with or without gzip, that has been read once.
type tarFile struct {
	path    string
	entries map[string]*tarEntry
	// links has the target of each link. An engine writes a layer that images share only once.
	links map[string]string
}

// A tarEntry is a file in an archive. It can be served as a layer just as it is, with no compressing or unpacking.
type tarEntry struct {
	archive, name string
	descriptor    v1.Descriptor
	// content is nil unless the entry is kept in memory.
	content []byte
}

func readTarFile(file string) (*tarFile, error) {
	entries, closer, err := openTar(file)
	if err != nil {
		return nil, err
	}
	defer closer.Close()
	t := &tarFile{path: file, entries: map[string]*tarEntry{}, links: map[string]string{}}
	kept := 0
	for {
		header, err := entries.Next()
		if errors.Is(err, io.EOF) {
			return t, nil
		}
		if err != nil {
			return nil, fmt.Errorf("it is not a whole tar file, with or without gzip: %w", err)
		}
		name := path.Clean(header.Name)
		switch header.Typeflag {
		case tar.TypeSymlink:
			t.links[name] = path.Join(path.Dir(name), header.Linkname)
		case tar.TypeLink:
			t.links[name] = path.Clean(header.Linkname)
		case tar.TypeReg:
			entry := &tarEntry{archive: file, name: name}
			isKept := header.Size <= maxKeptEntry && kept < maxKeptInAll
			if err := entry.describe(entries, isKept); err != nil {
				return nil, fmt.Errorf("it is cut short or damaged in %s: %w", name, err)
			}
			t.entries[name] = entry
			kept += len(entry.content)
		}
	}
}

// describe digests the entry's content.
func (e *tarEntry) describe(content io.Reader, isKept bool) error {
	var copied bytes.Buffer
	if isKept {
		content = io.TeeReader(content, &copied)
	}
	buffered := bufio.NewReaderSize(content, 64<<10)
	start, _ := buffered.Peek(len(zstdMagic)) // An error comes again below.
	mediaType := layerTypeOf(start)
	digest, size, err := v1.SHA256(buffered)
	e.descriptor = v1.Descriptor{MediaType: mediaType, Digest: digest, Size: size}
	e.content = copied.Bytes()
	return err
}

func layerTypeOf(start []byte) types.MediaType {
	switch {
	case bytes.HasPrefix(start, []byte(gzipMagic)):
		return types.OCILayer
	case bytes.HasPrefix(start, []byte(zstdMagic)):
		return types.OCILayerZStd
	}
	return types.OCIUncompressedLayer
}

// find returns nil if the archive has no such file.
func (t *tarFile) find(name string) *tarEntry {
	name = path.Clean(name)
	if target, isLink := t.links[name]; isLink {
		name = target
	}
	return t.entries[name]
}

func (e *tarEntry) read() ([]byte, error) {
	content, err := e.Compressed()
	if err != nil {
		return nil, err
	}
	defer content.Close()
	return io.ReadAll(content)
}

func (e *tarEntry) decode(into any) error {
	content, err := e.read()
	if err == nil {
		err = json.Unmarshal(content, into)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", e.name, err)
	}
	return nil
}

// Compressed implements partial.CompressedLayer. It returns the content as the archive has it.
func (e *tarEntry) Compressed() (io.ReadCloser, error) {
	if e.content != nil {
		return io.NopCloser(bytes.NewReader(e.content)), nil
	}
	entries, closer, err := openTar(e.archive)
	if err != nil {
		return nil, err
	}
	for {
		header, err := entries.Next()
		if err != nil {
			return nil, errors.Join(fmt.Errorf("%s has lost %s: %w", e.archive, e.name, err), closer.Close())
		}
		if path.Clean(header.Name) == e.name {
			return readCloser{entries, closer}, nil
		}
	}
}

// Digest implements partial.CompressedLayer.
func (e *tarEntry) Digest() (v1.Hash, error) { return e.descriptor.Digest, nil }

// Size implements partial.CompressedLayer.
func (e *tarEntry) Size() (int64, error) { return e.descriptor.Size, nil }

// MediaType implements partial.CompressedLayer.
func (e *tarEntry) MediaType() (types.MediaType, error) { return e.descriptor.MediaType, nil }

type readCloser struct {
	io.Reader
	io.Closer
}

// openTar puts no buffer before a plain file, so that the reader can seek past the entries that it skips.
func openTar(name string) (*tar.Reader, io.Closer, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, nil, err
	}
	start := make([]byte, len(gzipMagic))
	_, _ = file.ReadAt(start, 0) // An error comes again with the first entry.
	if string(start) != gzipMagic {
		return tar.NewReader(file), file, nil
	}
	unpacked, err := gzip.NewReader(bufio.NewReaderSize(file, 64<<10))
	if err != nil {
		return nil, nil, errors.Join(err, file.Close())
	}
	return tar.NewReader(unpacked), file, nil
}

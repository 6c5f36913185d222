package input

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"cmp"
	"compress/gzip"
	"errors"
	"io"
	"math"
	"strings"

	"github.com/ccm-repro/ccm-repro/harness/internal/triage/limits"
)

// unpack reads one more layer of packing.
func (r *reader) unpack(read func() error) error {
	r.depth++
	defer func() { r.depth-- }()
	if err := r.command.Enforce(limits.ArchiveDepth, r.depth); err != nil {
		return err
	}
	return explainDamage(read())
}

func (r *reader) gzip(name string, source io.Reader) error {
	compressed := &countingReader{Reader: source}
	unzipped, err := gzip.NewReader(compressed)
	if err != nil {
		return err
	}
	var counted int64
	unpacked := &countingReader{Reader: unzipped}
	unpacked.check = func(size int64) error {
		r.gunzippedSize += size - counted
		counted = size
		return cmp.Or(
			r.command.Enforce(limits.UnpackedSize, r.gunzippedSize),
			r.ctx.Err(),
			r.checkCompression(size, compressed.bytes),
		)
	}
	if err := r.stream(strings.TrimSuffix(name, ".gz"), unpacked); err != nil {
		return err
	}
	_, err = io.Copy(io.Discard, unpacked) // The checksum comes last.
	return err
}

func (r *reader) tar(source io.Reader) error {
	const endMarkerSize = 1024
	counted := &countingReader{Reader: source}
	archive := tar.NewReader(counted)
	return r.container(func() error {
		for {
			before := counted.bytes
			header, err := archive.Next()
			switch {
			case errors.Is(err, io.EOF) && counted.bytes-before < endMarkerSize:
				return io.ErrUnexpectedEOF // It was cut exactly between two files.
			case errors.Is(err, io.EOF):
				return nil
			case err != nil:
				return err
			}
			if err := r.tarEntry(header, archive); err != nil {
				return err
			}
		}
	})
}

func (r *reader) tarEntry(header *tar.Header, content io.Reader) error {
	if err := r.checkFileSize(header.Size); err != nil {
		return err
	}
	if err := r.checkTarEntry(header); err != nil {
		return err
	}
	open := func() (io.ReadCloser, error) { return io.NopCloser(content), nil }
	if err := r.entry(header.Name, header.FileInfo(), open); err != nil {
		return err
	}
	_, err := io.Copy(io.Discard, content)
	return err
}

// zip takes the source both as it is and buffered. A zip's table is at its end, so one that is not a regular file is read into memory.
func (r *reader) zip(source, buffered io.Reader) error {
	size := sizeOnDisk(source)
	file, _ := source.(io.ReaderAt)
	if size == 0 {
		content, err := r.readAll(buffered, limits.StreamedZipSize)
		if err != nil {
			return err
		}
		file = bytes.NewReader(content)
		size = int64(len(content))
	}
	if err := r.command.Enforce(limits.UnpackedSize, size); err != nil {
		return err
	}
	archive, err := zip.NewReader(file, size)
	if errors.Is(err, zip.ErrFormat) {
		return io.ErrUnexpectedEOF
	}
	if err != nil {
		return err
	}
	if err := r.checkZipTable(archive.File, size); err != nil {
		return err
	}
	return r.container(func() error {
		for _, file := range archive.File {
			name := strings.ReplaceAll(file.Name, `\`, "/")
			if err := r.entry(name, file.FileInfo(), file.Open); err != nil {
				return err
			}
		}
		return nil
	})
}

// checkZipTable refuses a zip that is past a limit before any of it is unpacked.
func (r *reader) checkZipTable(files []*zip.File, compressed int64) error {
	var unpacked int64
	for _, file := range files {
		size := int64(min(file.UncompressedSize64, math.MaxInt64))
		if err := r.checkFileSize(size); err != nil {
			return err
		}
		unpacked += size
	}
	return cmp.Or(
		r.command.Enforce(limits.Files, r.entries+int64(len(files))),
		r.checkCompression(unpacked, compressed),
		r.command.Enforce(limits.UnpackedSize, r.declaredSize+unpacked),
	)
}

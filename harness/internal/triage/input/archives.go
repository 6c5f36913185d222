package input

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"cmp"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"path"
	"strings"
)

func (r *reader) nested(read func() error) error {
	if r.depth++; r.depth > maxDepth {
		return errDepth
	}
	defer func() { r.depth-- }()
	return truncated(read())
}

func (r *reader) gzip(name string, source io.Reader) error {
	compressed := &meter{Reader: source}
	unzipped, err := gzip.NewReader(compressed)
	if err != nil {
		return err
	}
	var counted int64
	expanded := &meter{Reader: unzipped, check: func(bytes int64) error {
		if r.inflated, counted = r.inflated+bytes-counted, bytes; r.inflated > r.limits.allSize {
			return r.limits.errFileSize
		}
		return cmp.Or(r.ctx.Err(), r.limits.checkExpansion(bytes, compressed.bytes))
	}}
	if err := r.stream(strings.TrimSuffix(name, ".gz"), expanded); err != nil {
		return err
	}
	_, err = io.Copy(io.Discard, expanded) // The checksum comes last.
	return err
}

func (r *reader) tar(source io.Reader) error {
	metered := &meter{Reader: source}
	archive := tar.NewReader(metered)
	return r.container(func() error {
		for {
			before := metered.bytes
			header, err := archive.Next()
			const endMarker = 1024
			switch {
			case errors.Is(err, io.EOF) && metered.bytes-before < endMarker:
				return io.ErrUnexpectedEOF // It was cut exactly between two files.
			case errors.Is(err, io.EOF):
				return nil
			case err != nil:
				return err
			case header.Size > r.limits.fileSize:
				return r.limits.errFileSize
			}
			if err := r.vetTar(header); err != nil {
				return err
			}
			if err := r.entry(header.Name, header.FileInfo(), func() (io.ReadCloser, error) { return io.NopCloser(archive), nil }); err != nil {
				return err
			}
			if _, err := io.Copy(io.Discard, archive); err != nil {
				return err
			}
		}
	})
}

// A zip's table is at its end, so one that is not a plain file has to be held in memory.
func (r *reader) zip(source io.Reader, buffered io.Reader) error {
	var at io.ReaderAt
	var size int64
	if file, isFile := source.(*os.File); isFile {
		if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
			at, size = file, info.Size()
		}
	}
	if at == nil {
		content, err := io.ReadAll(io.LimitReader(buffered, r.limits.zipInPipe+1))
		if err != nil {
			return err
		} else if int64(len(content)) > r.limits.zipInPipe {
			return r.limits.errZipInPipe
		}
		at, size = bytes.NewReader(content), int64(len(content))
	}
	if size > r.limits.allSize {
		return r.limits.errFileSize
	}
	archive, err := zip.NewReader(at, size)
	if errors.Is(err, zip.ErrFormat) {
		return io.ErrUnexpectedEOF
	} else if err != nil {
		return err
	}
	var expanded int64
	for _, file := range archive.File {
		if file.UncompressedSize64 > math.MaxInt64 || file.FileInfo().Size() > r.limits.fileSize {
			return r.limits.errFileSize
		}
		expanded += file.FileInfo().Size()
	}
	if len(archive.File) > r.limits.entries {
		return r.limits.errEntries
	} else if err := r.limits.checkExpansion(expanded, size); err != nil {
		return err
	}
	return r.container(func() error {
		for _, file := range archive.File {
			if err := r.entry(strings.ReplaceAll(file.Name, `\`, "/"), file.FileInfo(), file.Open); err != nil {
				return err
			}
		}
		return nil
	})
}

func (r *reader) folder(folder fs.FS) error {
	if err := r.vetFolder(folder); err != nil {
		return err
	}
	return r.container(func() error { return r.walk(folder, ".") })
}

// Files come before folders, so that pods are known by the time that their logs come.
func (r *reader) walk(folder fs.FS, at string) error {
	entries, err := fs.ReadDir(folder, at)
	if err != nil {
		r.unseen(fmt.Sprintf("the folder %s: %v", at, err))
	}
	var folders []string
	for _, entry := range entries {
		name := path.Join(at, entry.Name())
		if entry.IsDir() {
			folders = append(folders, name)
			continue
		}
		info, err := fs.Stat(folder, name)
		if err != nil {
			r.unseen(fmt.Sprintf("%s: %v", name, err))
		} else if err := r.entry(name, info, func() (io.ReadCloser, error) { return folder.Open(name) }); err != nil {
			return err
		}
	}
	for _, name := range folders {
		if !r.wantsLogsOf(path.Base(at), path.Base(name)) || path.Base(name) == ".git" {
			continue
		}
		if err := r.walk(folder, name); err != nil {
			return err
		}
	}
	return nil
}

package evidence

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/ccm-repro/ccm-repro/harness/internal/object"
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
	expanded := &meter{Reader: unzipped, check: func(bytes int64) error { return checkExpansion(bytes, compressed.bytes) }}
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
			case header.Size > maxFileSize:
				return errFileSize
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
		content, err := io.ReadAll(io.LimitReader(buffered, maxZipInPipe+1))
		if err != nil {
			return err
		} else if len(content) > maxZipInPipe {
			return errZipInPipe
		}
		at, size = bytes.NewReader(content), int64(len(content))
	}
	archive, err := zip.NewReader(at, size)
	if errors.Is(err, zip.ErrFormat) {
		return io.ErrUnexpectedEOF
	} else if err != nil {
		return err
	}
	var expanded int64
	for _, file := range archive.File {
		if file.UncompressedSize64 > maxFileSize {
			return errFileSize
		}
		expanded += file.FileInfo().Size()
	}
	if len(archive.File) > maxEntries {
		return errEntries
	} else if err := checkExpansion(expanded, size); err != nil {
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

// container reads a folder or an archive. Beside a cluster's objects, stray text is not evidence.
func (r *reader) container(read func() error) error {
	lines, nodes, entries := r.lines, r.lists[object.Node], r.entries
	r.lines = nil
	err := read()
	if r.lists[object.Node] > nodes {
		r.lines = nil
	}
	r.lines = append(lines, r.lines...)
	if err == nil && r.entries == entries {
		return errEmpty
	}
	return err
}

// entry reads one file of many. If it is damaged, the others are still of use.
func (r *reader) entry(name string, info fs.FileInfo, open func() (io.ReadCloser, error)) error {
	if r.entries++; r.entries > maxEntries {
		return errEntries
	}
	base := path.Base(name)
	if !info.Mode().IsRegular() || strings.HasPrefix(base, "._") || base == ".DS_Store" || !r.wantsLogsOf(podOfLog(name)) {
		return r.ctx.Err()
	}
	file, err := open()
	if err == nil {
		err = r.stream(name, file)
		_ = file.Close() // It was only read.
	}
	if _, pastLimit := errors.AsType[limitError](err); pastLimit {
		return err
	}
	if _, pod := podOfLog(name); err != nil && (pod == "" || !errors.Is(err, errEmpty)) {
		r.unseen(fmt.Sprintf("%s: %v", name, err))
		kind, _, _ := strings.Cut(base, ".")
		r.damaged = r.damaged || slices.Contains([]string{"pods", "deployments", "daemonsets"}, kind)
		r.partial = r.partial || kind == "nodes"
	}
	return r.ctx.Err()
}

// podOfLog reads a dump's NAMESPACE/POD/logs.txt.
func podOfLog(name string) (namespace, pod string) {
	parts := strings.Split(name, "/")
	if n := len(parts); n >= 3 && parts[n-1] == "logs.txt" {
		return parts[n-3], parts[n-2]
	}
	return "", ""
}

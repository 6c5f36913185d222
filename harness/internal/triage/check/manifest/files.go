package manifest

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/ccm-repro/ccm-repro/harness/internal/text/bom"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/limits"
)

func checkSize(name string, size int) error {
	if err := limits.Check.Enforce(limits.FileSize, int64(size)); err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}

// readBytes reads all of a source, and stops as soon as that is past the limit.
func readBytes(name string, source io.Reader) ([]byte, error) {
	content, err := io.ReadAll(io.LimitReader(source, limits.Check.Max(limits.FileSize)+1))
	if err != nil {
		return nil, unreadable(name, err)
	}
	return content, checkSize(name, len(content))
}

func readText(name string, source io.Reader) ([]byte, error) {
	content, err := readBytes(name, source)
	if err != nil {
		return nil, err
	}
	return io.ReadAll(bom.NewReader(bytes.NewReader(content)))
}

// readFile opens a file, and reads it with readBytes or readText.
func readFile(path string, read func(string, io.Reader) ([]byte, error)) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, unreadable(path, err)
	}
	defer file.Close()
	return read(path, file)
}

func unreadable(name string, err error) error {
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		err = failure.Err
	}
	return fmt.Errorf("%s: cannot be read: %w; check the path and its permissions", name, err)
}

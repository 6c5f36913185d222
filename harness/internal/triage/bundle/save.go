package bundle

import (
	"archive/tar"
	"cmp"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"github.com/ccm-repro/ccm-repro/harness/internal/triage/snapshot"
)

// CheckTarget refuses a path where a bundle would destroy something, or cannot be written. An earlier bundle may
// be replaced, unless it is an input. An input of "-" is stdin.
func CheckTarget(target string, inputs []string, stdin io.Reader) error {
	existing, err := os.Lstat(target)
	if errors.Is(err, fs.ErrNotExist) {
		if _, err := os.Stat(filepath.Dir(target)); err != nil {
			return cannotWrite(target, err)
		}
		return nil
	}
	switch {
	case err != nil:
		return cannotWrite(target, err)
	case !existing.Mode().IsRegular():
		return fmt.Errorf("%s is a folder, a link or a device; give --file the name of a file, such as bundle.tar.gz", target)
	case isInput(target, inputs, stdin):
		return fmt.Errorf("%s is an input, which the bundle would replace; give --file another name", target)
	case existing.Size() > 0 && !isBundle(target): // An empty one is what mktemp leaves.
		return fmt.Errorf("%s exists and is not a bundle; remove it, or give --file another name", target)
	}
	return nil
}

// isInput reports whether a file is one of the inputs, or lies in one.
func isInput(file string, inputs []string, stdin io.Reader) bool {
	file, _ = filepath.Abs(file) // Without a working folder it could not have been found.
	if resolved, err := filepath.EvalSymlinks(file); err == nil {
		file = resolved
	}
	for _, input := range inputs {
		source, err := os.Stat(input)
		redirected, isFile := stdin.(*os.File)
		if input == "-" && isFile {
			source, err = redirected.Stat()
		}
		if err != nil {
			continue
		}
		for at := file; at != filepath.Dir(at); at = filepath.Dir(at) {
			info, err := os.Stat(at)
			if err == nil && os.SameFile(info, source) {
				return true
			}
		}
	}
	return false
}

// isBundle recognises a file that Save wrote by its first entry.
func isBundle(name string) bool {
	file, err := os.Open(name)
	if err != nil {
		return false
	}
	defer file.Close()
	unzipped, err := gzip.NewReader(file)
	if err != nil {
		return false
	}
	first, err := tar.NewReader(unzipped).Next()
	return err == nil && first.Name == path.Join(snapshot.BundleFolder, snapshot.BundleEvidence)
}

// Save writes the bundle whole, or leaves everything as it was.
func (b *Bundle) Save(ctx context.Context, target string) error {
	temporary, err := os.CreateTemp(filepath.Dir(target), ".repro-bundle-*")
	if err != nil {
		return cannotWrite(target, err)
	}
	defer func() { _ = os.Remove(temporary.Name()) }() // After the rename there is nothing to remove.
	_, err = temporary.Write(b.archive)
	if err := cmp.Or(err, temporary.Sync(), temporary.Close()); err != nil {
		return cannotWrite(target, err)
	}
	// Reading a cluster takes long enough for a file to appear.
	if err := cmp.Or(ctx.Err(), CheckTarget(target, nil, nil)); err != nil {
		return err
	}
	if err := os.Rename(temporary.Name(), target); err != nil {
		return cannotWrite(target, err)
	}
	return nil
}

func cannotWrite(target string, err error) error {
	reason := cmp.Or(errors.Unwrap(err), err) // The outer error would only name the temporary file.
	return fmt.Errorf("cannot write %s: %w; give --file a place in a folder that exists, is yours and has room", target, reason)
}

package rewrite

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// An Edit is the text of a file before and after all the changes to it.
type Edit struct{ File, Before, After string }

// Edits lists the files that have been changed, by name.
func (d *Draft) Edits() []Edit {
	var edits []Edit
	for _, f := range d.editedFiles() {
		edits = append(edits, Edit{File: f.name, Before: f.text, After: d.texts[f]})
	}
	return edits
}

func (d *Draft) editedFiles() []*file {
	var files []*file
	for f, text := range d.texts {
		if text != f.text {
			files = append(files, f)
		}
	}
	slices.SortFunc(files, func(a, b *file) int { return strings.Compare(a.name, b.name) })
	return files
}

// Save writes the edited files. It makes a whole copy of each before it replaces any, and replaces none
// if one has changed since it was read.
func (d *Draft) Save() error {
	files := slices.DeleteFunc(d.editedFiles(), func(f *file) bool { return f == d.stdin })
	copies := map[*file]string{}
	defer func() {
		for _, path := range copies {
			_ = os.Remove(path) // There is an error to report already.
		}
	}()
	for _, f := range files {
		path, err := f.writeCopy(d.content(f))
		if err != nil {
			return fmt.Errorf("%s cannot be written, so no file was changed: %w", f.name, err)
		}
		copies[f] = path
	}
	for _, f := range files {
		content, err := os.ReadFile(f.path)
		if err != nil || !bytes.Equal(content, f.content) {
			return fmt.Errorf("%s has changed since it was read, so no file was changed: run the command again", f.name)
		}
	}
	for i, f := range files {
		if err := os.Rename(copies[f], f.path); err != nil {
			return fmt.Errorf("%s cannot be replaced, after %d of %d files were: %w", f.name, i, len(files), err)
		}
		delete(copies, f)
	}
	return nil
}

// writeCopy writes new content beside the file, with the file's owner and mode.
func (f *file) writeCopy(content []byte) (path string, err error) {
	// A rename would get past permissions that forbid a write.
	original, err := os.OpenFile(f.path, os.O_WRONLY, 0)
	if err != nil {
		return "", err
	}
	defer original.Close()
	copied, err := os.CreateTemp(filepath.Dir(f.path), ".repro-*")
	if err != nil {
		return "", err
	}
	keepOwner(copied, f.info)
	_, err = copied.Write(content)
	err = cmp.Or(err, copied.Chmod(f.info.Mode()), copied.Sync(), copied.Close())
	if err != nil {
		return "", errors.Join(err, os.Remove(copied.Name()))
	}
	return copied.Name(), nil
}

package input

import (
	"fmt"
	"io"
	"io/fs"
	"path"

	"github.com/ccm-repro/ccm-repro/harness/internal/triage/limits"
)

func (r *reader) folder(folder fs.FS) error {
	if err := r.checkFolder(folder); err != nil {
		return err
	}
	return r.container(func() error { return r.walk(folder, ".") })
}

// walk reads files before folders, so that pods are known before their logs are reached.
func (r *reader) walk(folder fs.FS, at string) error {
	entries, err := fs.ReadDir(folder, at)
	if err != nil {
		r.noteUnseen(fmt.Sprintf("the folder %s: %v", at, err))
	}
	var files, folders []string
	for _, entry := range entries {
		name := path.Join(at, entry.Name())
		if entry.IsDir() {
			folders = append(folders, name)
		} else {
			files = append(files, name)
		}
	}
	if err := r.command.Enforce(limits.Files, r.entries+int64(len(files))); err != nil {
		return err
	}
	for _, name := range files {
		info, err := fs.Stat(folder, name)
		if err != nil {
			r.noteUnseen(fmt.Sprintf("%s: %v", name, err))
			continue
		}
		open := func() (io.ReadCloser, error) { return folder.Open(name) }
		if err := r.entry(name, info, open); err != nil {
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

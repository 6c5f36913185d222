package redact

import (
	"bytes"
	"context"
	"io/fs"
	"os"
	"path/filepath"
)

// CopyFolder writes the text files of a folder of logs to target, redacted. It leaves out links, and files such as
// compressed ones, which it could not look into.
func (r *Redactor) CopyFolder(ctx context.Context, folder fs.FS, target string) error {
	return fs.WalkDir(folder, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		content, err := fs.ReadFile(folder, path)
		if err != nil || bytes.IndexByte(content, 0) >= 0 {
			return err
		}
		copied := filepath.Join(target, filepath.FromSlash(path))
		err = os.MkdirAll(filepath.Dir(copied), 0o750)
		if err != nil {
			return err
		}
		return os.WriteFile(copied, []byte(r.Quote(string(content))), 0o600)
	})
}

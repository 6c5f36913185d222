package input

import (
	"archive/tar"
	"context"
	"fmt"
	"io"
	"io/fs"
	"path"
	"regexp"
	"strings"

	"github.com/ccm-repro/ccm-repro/harness/internal/triage/limits"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/snapshot"
)

// ReadUntrusted reads a bundle or a dump that comes from a stranger. It has lower limits than Read.
// Neither unpacks to disk, but this one also refuses entries that would be unsafe to unpack.
func ReadUntrusted(ctx context.Context, input string, stdin io.Reader, suspects snapshot.Suspects) (*snapshot.Snapshot, error) {
	return readWithin(ctx, []string{input}, stdin, newCollection(suspects, limits.Replay))
}

func (c *collection) isUntrusted() bool { return c.command == limits.Replay }

func unsafeEntry(name, is string) error {
	return fatalError{fmt.Errorf("refusing it, because its entry %.200q %s; ask for a bundle that 'repro capture' wrote", name, is)}
}

var driveLetter = regexp.MustCompile(`^[A-Za-z]:`)

// checkEntry refuses an entry that would do harm if someone unpacked it, on any system.
func (r *reader) checkEntry(name string, mode fs.FileMode) error {
	cleaned := path.Clean(strings.ReplaceAll(name, `\`, "/"))
	switch {
	case !r.isUntrusted():
		return nil
	case path.IsAbs(cleaned) || driveLetter.MatchString(cleaned):
		return unsafeEntry(name, "has an absolute path")
	case cleaned == ".." || strings.HasPrefix(cleaned, "../"):
		return unsafeEntry(name, "has a path that escapes the archive")
	case mode&fs.ModeSymlink != 0:
		return unsafeEntry(name, "is a symbolic link")
	case !mode.IsRegular() && !mode.IsDir():
		return unsafeEntry(name, "is a device, a pipe or a socket")
	}
	return nil
}

// checkTarEntry refuses the unsafe entries whose file mode is that of a regular file.
func (r *reader) checkTarEntry(header *tar.Header) error {
	sparse := header.Typeflag == tar.TypeGNUSparse
	for key := range header.PAXRecords {
		sparse = sparse || strings.HasPrefix(key, "GNU.sparse.")
	}
	switch {
	case !r.isUntrusted():
		return nil
	case header.Typeflag == tar.TypeLink:
		return unsafeEntry(header.Name, "is a hard link")
	case sparse:
		return unsafeEntry(header.Name, "is a sparse file, which can be an archive bomb")
	}
	return nil
}

// checkFolder looks at all of a folder first, since the read itself skips what is of no interest.
func (r *reader) checkFolder(folder fs.FS) error {
	if !r.isUntrusted() {
		return nil
	}
	var entries int64
	return fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		entries++
		if err := r.command.Enforce(limits.Files, entries); err != nil {
			return err
		}
		if err := r.checkEntry(name, entry.Type()); err != nil {
			return err
		}
		return r.ctx.Err()
	})
}

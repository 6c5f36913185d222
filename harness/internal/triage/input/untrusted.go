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

	"github.com/ccm-repro/ccm-repro/harness/internal/triage/snapshot"
)

// ReadUntrusted reads a bundle or a dump that comes from a stranger. It has lower limits than Read, and
// refuses what only someone who meant harm would pack, although neither ever unpacks to disk.
func ReadUntrusted(ctx context.Context, input string, stdin io.Reader, suspects snapshot.Suspects) (*snapshot.Snapshot, error) {
	return readWithin(ctx, []string{input}, stdin, newCollection(suspects, strictLimits))
}

// A refusal ends the whole read, wherever in an archive it arises.
type refusal struct{ error }

func (r refusal) Unwrap() error { return r.error }

func unsafeEntry(name, is string) error {
	return refusal{fmt.Errorf("refusing it, because its entry %.200q %s; ask for a bundle that 'repro capture' wrote", name, is)}
}

var driveLetter = regexp.MustCompile(`^[A-Za-z]:`)

// vet refuses an entry that would do harm if someone unpacked it, on any system.
func (r *reader) vet(name string, mode fs.FileMode) error {
	cleaned := path.Clean(strings.ReplaceAll(name, `\`, "/"))
	switch {
	case !r.limits.strict:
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

// vetTar knows the kinds of entry that pass for regular files.
func (r *reader) vetTar(header *tar.Header) error {
	sparse := header.Typeflag == tar.TypeGNUSparse
	for key := range header.PAXRecords {
		sparse = sparse || strings.HasPrefix(key, "GNU.sparse.")
	}
	switch {
	case !r.limits.strict:
		return nil
	case header.Typeflag == tar.TypeLink:
		return unsafeEntry(header.Name, "is a hard link")
	case sparse:
		return unsafeEntry(header.Name, "is a sparse file, which can be an archive bomb")
	}
	return nil
}

// vetFolder looks at all of a folder first, since the read itself passes over what is of no interest.
func (r *reader) vetFolder(folder fs.FS) error {
	if !r.limits.strict {
		return nil
	}
	entries := 0
	return fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if entries++; entries > r.limits.entries {
			return r.limits.errEntries
		}
		if err := r.vet(name, entry.Type()); err != nil {
			return err
		}
		return r.ctx.Err()
	})
}

// countItems counts the items of JSON's arrays. Two bytes of them can take a kilobyte once decoded.
func countItems(content []byte) int {
	items, inString := 0, false
	open := []byte{'{'}
	for i := 0; i < len(content); i++ {
		switch b := content[i]; {
		case inString && b == '\\':
			i++
		case b == '"':
			inString = !inString
		case inString:
		case b == '{' || b == '[':
			if open = append(open, b); b == '[' {
				items++
			}
		case (b == '}' || b == ']') && len(open) > 1:
			open = open[:len(open)-1]
		case b == ',' && open[len(open)-1] == '[':
			items++
		}
	}
	return items
}

// weigh counts a piece of JSON against what a stranger may have decoded.
func (c *collection) weigh(content []byte) error {
	if c.limits.strict && c.items.Add(int64(1+countItems(content))) > maxStrictItems {
		return errStrictItems
	}
	return nil
}

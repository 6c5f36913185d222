package rewrite

import (
	"bytes"
	"fmt"
	"io"
	"io/fs"
	"os"
	"regexp"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"github.com/ccm-repro/ccm-repro/harness/internal/text/bom"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/check/manifest"
)

// encodings has the encoding that each byte order mark stands for.
var encodings = map[string]encoding.Encoding{
	"\xef\xbb\xbf": unicode.UTF8BOM,
	"\xff\xfe":     unicode.UTF16(unicode.LittleEndian, unicode.UseBOM),
	"\xfe\xff":     unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
}

// sopsChecksum matches the field with which SOPS seals a file's values, also those that it leaves readable.
var sopsChecksum = regexp.MustCompile(`\bmac"?:\s*"?ENC\[`)

// A file is a manifest as it was before any edit.
type file struct {
	// name is for the user, and path has no links in it.
	name, path string
	// info is nil for standard input.
	info    fs.FileInfo
	content []byte
	text    string
}

func newFile(name string, content []byte) (*file, error) {
	text, err := io.ReadAll(bom.NewReader(bytes.NewReader(content)))
	return &file{name: name, content: content, text: string(text)}, err
}

func (d *Draft) open(name string) (*file, error) {
	id := manifest.FileID(name)
	if f, isOpen := d.files[id]; isOpen {
		return f, nil
	}
	content, err := os.ReadFile(id)
	if err != nil {
		return nil, err
	}
	f, err := newFile(name, content)
	if err != nil {
		return nil, err
	}
	f.path = id
	f.info, err = os.Stat(id)
	if err != nil {
		return nil, err
	}
	d.files[id] = f
	return f, nil
}

// encode writes text as the file was written.
func (f *file) encode(text string) []byte {
	for mark, e := range encodings {
		if bytes.HasPrefix(f.content, []byte(mark)) {
			content, _ := e.NewEncoder().Bytes([]byte(text)) // These encodings have every character.
			return content
		}
	}
	return []byte(text)
}

func (f *file) checkWritable() error {
	switch {
	case !bytes.Equal(f.encode(f.text), f.content):
		return fmt.Errorf("%s has bytes that are not valid in its encoding, and they would be lost", f.name)
	case sopsChecksum.MatchString(f.text):
		return fmt.Errorf("%s is encrypted with SOPS, and an edit would break its checksum", f.name)
	case f.info == nil:
		return nil
	}
	// The file is replaced by a rename, for which the system would not look at its permissions.
	opened, err := os.OpenFile(f.path, os.O_WRONLY, 0)
	if err != nil {
		return fmt.Errorf("it is read-only for you: %w", err)
	}
	return opened.Close()
}

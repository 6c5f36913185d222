package evidence

import (
	"io"
)

// The limits lie well above a cluster of 5,000 nodes and 150,000 pods. docs/diagnose.md states them.
const (
	maxEntries    = 1_000_000
	maxObjects    = 2_000_000
	maxFileSize   = 16 << 30
	maxObjectSize = 64 << 20
	maxText       = 256 << 20
	maxZipInPipe  = 1 << 30
	// maxDepth allows a tar.gz in a zip, and a gzipped log in that.
	maxDepth = 4
	// Deflate reaches about 1,000 to 1, and only on data that says nothing.
	maxRatio      = 700
	maxRatioAbove = 64 << 20
)

// A limitError ends the whole read, where other trouble with one file of many is a warning.
type limitError string

func (e limitError) Error() string {
	return "it is past the limit of " + string(e) + ", which no cluster reaches; give less, such as a dump of kube-system alone"
}

const (
	errEntries    limitError = "1,000,000 files"
	errObjects    limitError = "2,000,000 objects"
	errFileSize   limitError = "16 GiB in one file"
	errObjectSize limitError = "64 MiB in one object"
	errText       limitError = "256 MiB of loose text"
	errZipInPipe  limitError = "1 GiB in a zip that is not a plain file"
	errDepth      limitError = "4 archives within each other"
	errRatio      limitError = "700 bytes for each compressed one"
	errNesting    limitError = "10,000 levels of nesting"
)

// A meter counts what is read through it, and stops when check says so.
type meter struct {
	io.Reader
	bytes int64
	check func(bytes int64) error
}

func (m *meter) Read(p []byte) (int, error) {
	if m.check != nil {
		if err := m.check(m.bytes); err != nil {
			return 0, err
		}
	}
	n, err := m.Reader.Read(p)
	m.bytes += int64(n)
	return n, err
}

func checkExpansion(expanded, compressed int64) error {
	if expanded > maxRatioAbove && expanded/max(1, compressed) > maxRatio {
		return errRatio
	}
	return nil
}

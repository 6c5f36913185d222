package input

import (
	"io"
	"math"
)

// These hold for every input. docs/commands.md and docs/bundle.md state all the limits.
const (
	maxObjects = 2_000_000
	// maxDepth allows a tar.gz in a zip, and a gzipped log in that.
	maxDepth       = 4
	maxBundleSize  = 64 << 20
	maxBundleItems = 250_000
	maxStrictItems = 500_000
)

// A limitError ends the whole read, where other trouble with one file of many is a warning.
type limitError string

func (e limitError) Error() string { return "it is past the limit of " + string(e) }

const (
	giveLess   = ", which no cluster reaches; give less, such as a dump of kube-system alone"
	giveBundle = ", so it may be an archive bomb; if you trust it, make a bundle of it with 'repro capture' and give that"

	errObjects     limitError = "2,000,000 objects" + giveLess
	errDepth       limitError = "4 archives within each other" + giveLess
	errNesting     limitError = "10,000 levels of nesting" + giveLess
	errBundleSize  limitError = "64 MiB or 250,000 list items in a bundle, so it may be an archive bomb; capture it again from less"
	errStrictItems limitError = "500,000 objects and list items" + giveBundle
)

// limits depend on who an input is from.
type limits struct {
	strict                       bool
	entries, objectSize, text    int
	fileSize, zipInPipe, allSize int64
	// ratio holds once ratioAbove bytes have been unpacked.
	ratio, ratioAbove int64

	errEntries, errObjectSize, errText, errFileSize, errZipInPipe, errRatio limitError
}

// ownLimits lie well above a cluster of 5,000 nodes and 150,000 pods.
var ownLimits = limits{
	entries: 1_000_000, errEntries: "1,000,000 files" + giveLess,
	objectSize: 64 << 20, errObjectSize: "64 MiB in one object" + giveLess,
	text: 256 << 20, errText: "256 MiB of loose text" + giveLess,
	fileSize: 16 << 30, allSize: math.MaxInt64, errFileSize: "16 GiB in one file" + giveLess,
	zipInPipe: 1 << 30, errZipInPipe: "1 GiB in a zip that is not a plain file" + giveLess,
	// Deflate reaches about 1,000 to 1, and only on data that says nothing.
	ratio: 700, ratioAbove: 64 << 20, errRatio: "700 bytes for each compressed one" + giveLess,
}

// strictLimits fit a bundle, and the dump of a cluster of some thousands of pods.
var strictLimits = limits{
	strict:  true,
	entries: 50_000, errEntries: "50,000 files" + giveBundle,
	objectSize: 4 << 20, errObjectSize: "4 MiB in one object" + giveBundle,
	text: 32 << 20, errText: "32 MiB of loose text" + giveBundle,
	fileSize: 512 << 20, allSize: 512 << 20, errFileSize: "512 MiB unpacked" + giveBundle,
	zipInPipe: 64 << 20, errZipInPipe: "64 MiB in a zip that is not a plain file" + giveBundle,
	ratio: 200, ratioAbove: 16 << 20, errRatio: "200 bytes for each compressed one" + giveBundle,
}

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

func (l *limits) checkExpansion(expanded, compressed int64) error {
	if expanded > l.ratioAbove && expanded/max(1, compressed) > l.ratio {
		return l.errRatio
	}
	return nil
}

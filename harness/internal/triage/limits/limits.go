// Package limits holds every limit past which repro refuses its input.
// A test holds the table in docs/limits.md to the one here.
package limits

import (
	"fmt"
	"math"
	"strconv"
)

// A Limit is a row of the table.
type Limit int

// The rows, in the order of the docs.
const (
	Files Limit = iota
	FileSize
	UnpackedSize
	ObjectSize
	TextSize
	Objects
	ListItems
	StreamedZipSize
	ArchiveDepth
	JSONDepth
	CompressionRatio
	CompressionRatioFrom
	BundleSize
	BundleItems
	AliasSize
	ProfileSize
)

// A Command is a column of the table.
type Command int

const (
	// Diagnose allows for well over 5,000 nodes and 150,000 pods. Its limits are also those of capture.
	Diagnose Command = iota
	// Replay reads files from strangers. It allows for a bundle, or for the dump of some thousands of pods.
	Replay
	// Check allows for several times the largest bundles of CRDs.
	Check
)

const (
	mib = 1 << 20
	gib = 1 << 30
	// none means that a limit does not apply to a command.
	none = math.MaxInt64
)

type row struct {
	// title names the row in the docs, and suffix follows the number in an error.
	title, suffix string
	inBytes       bool
	max           perCommand
}

// perCommand has the values for Diagnose, Replay and Check.
type perCommand [3]int64

var table = [...]row{
	Files:        {"Files in folders and archives", "files", false, perCommand{1_000_000, 50_000, none}},
	FileSize:     {"One file", "in one file", true, perCommand{16 * gib, 512 * mib, 32 * mib}},
	UnpackedSize: {"Unpacked, in all", "unpacked", true, perCommand{none, 512 * mib, none}},
	ObjectSize:   {"One object or line", "in one object", true, perCommand{64 * mib, 4 * mib, none}},
	TextSize:     {"Plain text", "of loose text", true, perCommand{256 * mib, 32 * mib, none}},
	Objects:      {"Objects", "objects", false, perCommand{2_000_000, 2_000_000, none}},
	ListItems:    {"Objects and list items, in all", "objects and list items", false, perCommand{none, 500_000, none}},
	// Such a zip has to be read into memory.
	StreamedZipSize: {"A zip from a pipe or in an archive", "in a zip that is not a plain file", true, perCommand{gib, 64 * mib, none}},
	// Four layers allow for a gzipped log in a tar.gz in a zip.
	ArchiveDepth: {"Depth of nested archives", "archives within each other", false, perCommand{4, 4, none}},
	// The JSON decoder enforces this one, and has no option to change it.
	JSONDepth: {"Levels of JSON", "levels of nesting", false, perCommand{10_000, 10_000, 10_000}},
	// Deflate reaches about 1,000 to 1, and only on data that repeats one byte.
	CompressionRatio:     {"Compression ratio", "bytes for each compressed one", false, perCommand{700, 200, none}},
	CompressionRatioFrom: {"Size above which the ratio is checked", "", true, perCommand{64 * mib, 16 * mib, none}},
	BundleSize:           {"A bundle's `bundle.json`", "in a bundle", true, perCommand{64 * mib, 64 * mib, none}},
	BundleItems:          {"List items in bundles", "list items in a bundle", false, perCommand{250_000, 250_000, none}},
	AliasSize:            {"What the YAML aliases of one file expand to", "of aliases", true, perCommand{none, none, 16 * mib}},
	ProfileSize:          {"A profile that is no list of nodes", "in a profile", true, perCommand{none, none, mib}},
}

// Max is the most that the command accepts.
func (c Command) Max(limit Limit) int64 { return table[limit].max[c] }

// Format writes Max for a person, as in "64 MiB" or "50,000".
func (c Command) Format(limit Limit) string {
	value := c.Max(limit)
	switch {
	case !table[limit].inBytes:
		return withCommas(value)
	case value%gib == 0:
		return fmt.Sprintf("%d GiB", value/gib)
	default:
		return fmt.Sprintf("%d MiB", value/mib)
	}
}

func withCommas(number int64) string {
	if number < 1000 {
		return strconv.FormatInt(number, 10)
	}
	return fmt.Sprintf("%s,%03d", withCommas(number/1000), number%1000)
}

// Enforce returns an Error if the amount is past the limit.
func (c Command) Enforce(limit Limit, amount int64) error {
	if amount > c.Max(limit) {
		return Error{c, limit}
	}
	return nil
}

// An Error says that an input is past a limit, and what to do about it.
type Error struct {
	Command Command
	Limit   Limit
}

func (e Error) Error() string {
	amount := e.Command.Format(e.Limit) + " " + table[e.Limit].suffix
	const past = "it is past the limit of "
	switch {
	case e.Limit == BundleSize || e.Limit == BundleItems:
		return fmt.Sprintf(past+"%s or %s %s, so it may be an archive bomb; capture it again from less",
			e.Command.Format(BundleSize), e.Command.Format(BundleItems), table[BundleItems].suffix)
	case e.Limit == ProfileSize:
		return past + amount + "; describe each kind of node only once"
	case e.Command == Check:
		return fmt.Sprintf("larger than %s, which no install manifest is: give only the files that install the controller",
			e.Command.Format(e.Limit))
	case e.Command.Max(e.Limit) < Diagnose.Max(e.Limit):
		return past + amount + ", so it may be an archive bomb; if you trust it, make a bundle of it with 'repro capture' and give that"
	default:
		return past + amount + ", which no cluster reaches; give less, such as a dump of kube-system alone"
	}
}

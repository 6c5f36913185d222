package input_test

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ccm-repro/ccm-repro/harness/internal/triage/input"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/limits"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/workloads"
)

// endless gives its start, and then repeats a text for ever. It counts what was taken from it.
type endless struct {
	pending, repeated []byte
	consumed          int64
}

func newEndless(start, repeated string) *endless {
	return &endless{pending: []byte(start), repeated: bytes.Repeat([]byte(repeated), 1000)}
}

func (e *endless) Read(into []byte) (int, error) {
	if len(e.pending) == 0 {
		e.pending = e.repeated
	}
	n := copy(into, e.pending)
	e.pending = e.pending[n:]
	e.consumed += int64(n)
	return n, nil
}

// gzipping compresses a source only as far as it is read. It stores the bytes as they are, to stay under the limit on the ratio.
type gzipping struct {
	source io.Reader
	packed bytes.Buffer
	writer *gzip.Writer
}

func (g *gzipping) Read(into []byte) (int, error) {
	for g.packed.Len() == 0 {
		must(io.CopyN(g.writer, g.source, 4096))
	}
	return g.packed.Read(into)
}

func inGzip(source io.Reader) io.Reader {
	g := &gzipping{source: source}
	g.writer = must(gzip.NewWriterLevel(&g.packed, gzip.NoCompression))
	return g
}

func inTar(source io.Reader) io.Reader {
	var header bytes.Buffer
	must(0, tar.NewWriter(&header).WriteHeader(&tar.Header{Name: "big", Size: 500 << 20}))
	return io.MultiReader(&header, source)
}

func readAs(tb testing.TB, command limits.Command, path string, stdin io.Reader) error {
	if command == limits.Replay {
		_, err := input.ReadUntrusted(tb.Context(), path, stdin, workloads.Suspects())
		return err
	}
	_, err := input.Read(tb.Context(), []string{path}, stdin, workloads.Suspects())
	return err
}

func wantLimit(tb testing.TB, err error, command limits.Command, limit limits.Limit) {
	tb.Helper()
	want := limits.Error{Command: command, Limit: limit}
	if !errors.Is(err, want) {
		tb.Errorf("got %v, want %v", err, want)
	}
}

const logLine = "I0102 03:04:05.678901       1 controller.go:123] syncing the network of item default/thing-12345 took 12ms\n"

var (
	words     = strings.Repeat("some words ", 20)
	oversized = map[string]struct {
		start, repeated string
		limit           limits.Limit
	}{
		"a JSON string":      {`{"kind": "ConfigMap", "data": {"a": "`, words, limits.ObjectSize},
		"JSON members":       {`{"kind": "ConfigMap"`, `, "a": "` + words + `"`, limits.ObjectSize},
		"a JSON item":        {`{"kind": "List", "items": [{"a": [`, `"` + words + `", `, limits.ObjectSize},
		"a YAML object":      {"kind: ConfigMap\ndata:\n  a: |\n", "    " + words + "\n", limits.ObjectSize},
		"a YAML item":        {"apiVersion: v1\nitems:\n- a: |\n", "    " + words + "\n", limits.ObjectSize},
		"a YAML line":        {"apiVersion: v1\nitems:\n- a: ", words, limits.ObjectSize},
		"a described object": {"Name:  a\nAnnotations:\n", "  " + words + "\n", limits.ObjectSize},
		"a line":             {"", words, limits.ObjectSize},
		"a dumped log":       {`{"kind": "NodeList"}` + "\n==== START logs for container c of pod a/b ====\n", words, limits.ObjectSize},
		"text":               {"", logLine, limits.TextSize},
		"a bundle":           {`{"apiVersion": "ccm-repro/bundle/v1", "a": "`, words, limits.BundleSize},
	}
)

// readAhead allows for the buffers between a source and the place where its limit is checked.
const readAhead = 1 << 20

func TestReadingStopsAtTheLimit(t *testing.T) {
	asItIs := func(source io.Reader) io.Reader { return source }
	for _, way := range []struct {
		name    string
		command limits.Command
		pack    func(io.Reader) io.Reader
	}{
		{"diagnose", limits.Diagnose, asItIs},
		{"replay", limits.Replay, asItIs},
		{"replay of gzip", limits.Replay, inGzip},
		{"replay of tar", limits.Replay, inTar},
	} {
		for name, form := range oversized {
			t.Run(way.name+"/"+name, func(t *testing.T) {
				source := newEndless(form.start, form.repeated)
				wantLimit(t, readAs(t, way.command, "-", way.pack(source)), way.command, form.limit)
				if source.consumed > way.command.Max(form.limit)+readAhead {
					t.Errorf("it read %d bytes", source.consumed)
				}
			})
		}
	}
}

func TestReadingStopsAtTheLimitOfAStreamedZip(t *testing.T) {
	source := newEndless("PK\x03\x04", words)
	wantLimit(t, readAs(t, limits.Replay, "-", source), limits.Replay, limits.StreamedZipSize)
	if source.consumed > limits.Replay.Max(limits.StreamedZipSize)+readAhead {
		t.Errorf("it read %d bytes", source.consumed)
	}
}

func objectOfSize(size int64) string {
	const start, end = `{"kind":"Thing","a":"`, `"}`
	return start + strings.Repeat("x", int(size)-len(start)-len(end)) + end
}

func TestAnObjectJustPastTheLimitIsRefusedWhereverItIs(t *testing.T) {
	limit := limits.Replay.Max(limits.ObjectSize)
	if err := readAs(t, limits.Replay, "-", strings.NewReader(objectOfSize(limit))); err != nil {
		t.Errorf("at the limit: %v", err)
	}
	files := []file{{"big.json", objectOfSize(limit + 100)}}
	folder := writeFolder(t, files)
	archives := writeFolder(t, []file{{"big.zip", string(zipped(files))}, {"big.tgz", string(gzipped(tarred(files)))}})
	for _, path := range []string{
		folder,
		filepath.Join(folder, "big.json"),
		filepath.Join(archives, "big.zip"),
		filepath.Join(archives, "big.tgz"),
	} {
		wantLimit(t, readAs(t, limits.Replay, path, nil), limits.Replay, limits.ObjectSize)
	}
}

func TestAHugeFileIsRefusedByItsSize(t *testing.T) {
	folder := writeFolder(t, []file{{"big.log", strings.Repeat(logLine, 10)}})
	path := filepath.Join(folder, "big.log")
	must(0, os.Truncate(path, limits.Diagnose.Max(limits.FileSize)+1))
	// If the file were read, its hole would be refused as a line that is too long.
	wantLimit(t, readAs(t, limits.Diagnose, path, nil), limits.Diagnose, limits.FileSize)
	wantLimit(t, readAs(t, limits.Diagnose, folder, nil), limits.Diagnose, limits.FileSize)
}

func TestJSONMayNestAsDeepAsTheTableSays(t *testing.T) {
	nested := func(depth int64) io.Reader {
		arrays := int(depth) - 1
		return strings.NewReader(fmt.Sprintf(`{"kind": "Thing", "a": %s%s}`, strings.Repeat("[", arrays), strings.Repeat("]", arrays)))
	}
	limit := limits.Diagnose.Max(limits.JSONDepth)
	if err := readAs(t, limits.Diagnose, "-", nested(limit)); err != nil {
		t.Errorf("at the limit: %v", err)
	}
	wantLimit(t, readAs(t, limits.Diagnose, "-", nested(limit+1)), limits.Diagnose, limits.JSONDepth)
}

func BenchmarkRefusal(b *testing.B) {
	for name, form := range oversized {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				err := readAs(b, limits.Diagnose, "-", newEndless(form.start, form.repeated))
				wantLimit(b, err, limits.Diagnose, form.limit)
			}
		})
	}
}

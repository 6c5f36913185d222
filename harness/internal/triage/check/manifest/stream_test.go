package manifest

import (
	"errors"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/ccm-repro/ccm-repro/harness/internal/triage/limits"
)

const (
	yamlItem = "- apiVersion: v1\n  kind: ConfigMap\n  metadata:\n    name: %s\n  data:\n    a: |+\n      - text\n\n"
	jsonItem = `{"apiVersion": "v1", "kind": "ConfigMap",` + "\n" + `"metadata": {"name": "%s"}, "data": {"a": "text"}}`
)

func yamlList(names ...string) string {
	var text strings.Builder
	for _, name := range names {
		fmt.Fprintf(&text, yamlItem, name)
	}
	return "apiVersion: v1\nitems:\n" + text.String() + "kind: List\n"
}

func jsonList(names ...string) string {
	var items []string
	for _, name := range names {
		items = append(items, fmt.Sprintf(jsonItem, name))
	}
	return `{"apiVersion": "v1", "items":` + "\n[" + strings.Join(items, ",\n") + `], "kind": "List"}`
}

// streamable are the forms of a list that must never be parsed whole.
var streamable = map[string]string{
	"YAML":          yamlList("a", "b"),
	"CRLF":          strings.ReplaceAll(yamlList("a", "b"), "\n", "\r\n"),
	"two documents": yamlList("a") + "---\n" + yamlList("b"),
	"indented, with comments": "kind: SecretList\napiVersion: v1\nitems: # All.\n\n  - metadata: {name: a}\n" +
		"# Next.\n  -\n    metadata: {name: b}",
	"JSON":            jsonList("a", "b"),
	"two JSON values": jsonList("a") + jsonList("b"),
}

func TestAListIsParsedOneItemAtATime(t *testing.T) {
	for name, text := range streamable {
		var sizes []int
		err := streamDocuments("f", []byte(text), func(root *yaml.Node) {
			if size := len(items(nodeAt(root, "items"))); size > 0 {
				sizes = append(sizes, size)
			}
		})
		if err != nil || fmt.Sprint(sizes) != "[1 1]" {
			t.Errorf("%s: got lists of %v items, and %v", name, sizes, err)
		}
	}
}

func describeResult(objects []Object, err error) string {
	if err != nil {
		return err.Error()
	}
	var text strings.Builder
	for _, o := range objects {
		fmt.Fprintln(&text, o.Ref, o.Locate(), o.Locate("data", "a"), o.Locate("items", 1), string(o.encoded))
	}
	return text.String()
}

// hardToStream returns files that are easy to cut in the wrong place, some with a mistake.
func hardToStream() []string {
	const thing = "apiVersion: example.test/v1\nkind: Thing\nmetadata: {name: a}\n"
	return []string{
		thing + "items:\n- 1\n- two\n",
		thing + "text: 'a\nitems:\n- b\nc'\n",
		thing + "items:\n- 'a\n- b'\n",
		thing + "items:\n  - a\n  b: c\n",
		"apiVersion: v1\nkind: SecretList\nitems:\n- metadata: &m {name: a}\n- metadata: *m\n",
		"{apiVersion: v1, kind: List,\nitems:\n- a\n}",
		`{"apiVersion": "example.test/v1", "kind": "Thing", "metadata": {"name": "a"}, "items": [1,` + "\n2]}",
		`{"apiVersion": "v1", "kind": "List", "items": [], "items": 1}`,
		"kind: List\napiVersion: v1\nitems:\r \n-",
		yamlList("'a\u2028    b'", "7"),
		yamlList("a", "7"),
		yamlList("7", "["),
		yamlList("a") + "items:\n- b\n",
		jsonList("a", ""),
		jsonList("a", "b")[:100],
	}
}

func samples() []string { return slices.AppendSeq(hardToStream(), maps.Values(streamable)) }

func TestStreamingChangesNoObjectAndNoMessage(t *testing.T) {
	for _, text := range samples() {
		streamed := describeResult(decoder{}.file("f", []byte(text)))
		whole := describeResult(decoder{}.wholeFile("f", []byte(text)))
		if streamed != whole {
			t.Errorf("%q\nstreamed:\n%s\nwhole:\n%s", text, streamed, whole)
		}
	}
}

// Of several mistakes in one list, the two ways may name different ones, so this does not compare messages.
func FuzzStreamingAcceptsTheSameFiles(f *testing.F) {
	for _, text := range samples() {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		streamed, streamedErr := decoder{}.file("f", []byte(text))
		whole, wholeErr := decoder{}.wholeFile("f", []byte(text))
		if streamedErr != nil && wholeErr != nil {
			return
		}
		got := describeResult(streamed, streamedErr)
		want := describeResult(whole, wholeErr)
		if got != want {
			t.Errorf("streamed:\n%s\nwhole:\n%s", got, want)
		}
	})
}

// endlessComment counts what is read of it.
type endlessComment struct{ consumed int64 }

func (e *endlessComment) Read(into []byte) (int, error) {
	for i := range into {
		into[i] = '#'
	}
	e.consumed += int64(len(into))
	return len(into), nil
}

func TestReadingStopsAtTheLimit(t *testing.T) {
	stdin := &endlessComment{}
	_, err := Read(t.Context(), Source{Paths: []string{"-"}, Stdin: stdin})
	if !errors.Is(err, limits.Error{Command: limits.Check, Limit: limits.FileSize}) {
		t.Errorf("got %v", err)
	}
	if stdin.consumed != limits.Check.Max(limits.FileSize)+1 {
		t.Errorf("it read %d bytes", stdin.consumed)
	}
}

// BenchmarkLargeList reports the memory that the objects keep, for each byte of their text.
func BenchmarkLargeList(b *testing.B) {
	names := make([]string, 100_000)
	for i := range names {
		names[i] = fmt.Sprint("config-", i)
	}
	for form, text := range map[string]string{"YAML": yamlList(names...), "JSON": jsonList(names...)} {
		b.Run(form, func(b *testing.B) {
			before := liveHeap()
			var objects []Object
			for b.Loop() {
				var err error
				objects, err = Parse("f", []byte(text), "")
				if err != nil {
					b.Fatal(err)
				}
			}
			b.ReportMetric((liveHeap()-before)/float64(len(text)), "kept-B/B")
			runtime.KeepAlive(objects)
		})
	}
}

func liveHeap() float64 {
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc)
}

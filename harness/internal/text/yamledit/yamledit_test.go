package yamledit_test

import (
	"strings"
	"testing"

	"github.com/ccm-repro/ccm-repro/harness/internal/text/yamledit"
)

// edit gives the last document of one text the value that it has in another.
func edit(t *testing.T, before, after string) (string, error) {
	t.Helper()
	values, err := yamledit.Values(after)
	if err != nil {
		t.Fatal(err)
	}
	last := len(values) - 1
	return yamledit.Replace(before, last, values[last])
}

func TestAnEditLooksLikeTheTextAroundIt(t *testing.T) {
	cases := map[string][2]string{
		"flush dashes":    {"a:\n  b:\n  - x\n", "a:\n  b:\n  - x\n  c:\n  - key: k\n    effect: e\n"},
		"indented dashes": {"a:\n    b:\n      - x\n", "a:\n    b:\n      - x\n    c:\n      - d:\n            e: 1\n"},
		"wide dashes":     {"-   a: 1\n", "-   a: 1\n-   a: 2\n    b: 3\n"},
		"order of keys":   {"- z: 1\n  key: a\n", "- z: 1\n  key: a\n- z: 2\n  key: b\n"},
		"quotes":          {"- key: \"a\"\n", "- key: \"a\"\n- key: \"b\"\n"},
		"changed quoted":  {"- 'it''s'  # why\n- \"b\"\n", "- 'it''s not'  # why\n- \"b\"\n"},
		"needed quotes":   {"a: x\n", "a: \"on\"\nb: \"1.30\"\nc: \"d: e\"\n"},
		"item in braces":  {"- {key: a}\n", "- {key: a}\n- {key: b}\n"},
		"repeated item":   {"- a: 1\n- 'x'\n- a: 1\n", "- a: 1\n  b: 2\n- 'x'\n- a: 1\n- c\n"},
		"first item":      {"- - b\n", "- - a\n  - b\n"},
		"comments":        {"a:\n  b: 1 # one\n  # c: 2\n\n# next\n", "a:\n  b: 1 # one\n  # c: 2\nd: 3\n\n# next\n"},
		"removed item":    {"- a\n# about b\n- b # gone\n\n- c\n", "- a\n# about b\n\n- c\n"},
		"key beside dash": {"- a: 1\n  b: 2\n", "- b: 2\n"},
		"key for key":     {"a: 1\nb: 2\nc: 3\n", "a: 1\nz: 2\nc: 3\n"},
		"empty list":      {"a: [] # none\nb: 1\n", "a: # none\n- x\nb: 1\n"},
		"left out":        {"a:\nb: 1\n", "a:\n  c: 2\nb: 1\n"},
		"aligned":         {"a:   false # why\n", "a:   true # why\n"},
		"CRLF":            {"a: 1\r\nb: 2\r\n", "a: 1\r\nb: 2\r\nc:\r\n  d: 3\r\n"},
		"no last newline": {"a: 1\nb: 2", "a: 1\nc: 3\nb: 2"},
		"comment inside":  {"a:\n  # why\n  b: |\n    # text\n  c: 1\nd: 2\n", "  # why\nd: 2\n"},
		"last line goes":  {"- a\r\n- b", "- a"},
		"documents":       {"# top\n---\na: 1\n...\n---\n--- # two\nb: é\n", "# top\n---\na: 1\n...\n---\n--- # two\nb: é\nc: 1\n"},
		"wide characters": {"{é日😀: a, b: c}", "{é日😀: a, b: d}"},
		"brackets":        {"a: [x, w, z]\nb: [ p ]\n", "a: [x, z]\nb: [ p, q ]\n"},
		"last in bracket": {"a: [x, z]\n", "a: [x]\n"},
		"spread":          {"a: [\n  x # why\n]\n", "a: [\n  x, # why\n  z\n]\n"},
		"trailing commas": {"{\n  a: \"x\",\n}\n", "{\n  a: \"x\",\n  b: [\n    \"z\",\n  ],\n}\n"},
		"JSON":            {"{\n\t\"a\": [\n\t\t\"\\/\"\n\t]\n}", "{\n\t\"a\": [\n\t\t\"\\/\"\n\t],\n\t\"c\": [\n\t\t\"<\"\n\t]\n}"},
		"JSON loses":      {"[\n  1,\n  2\n]\n", "[\n  1\n]\n"},
		"JSON stream":     {`{"a":1}{"b":[]}`, `{"a":1}{"b":[{"c":1,"d":2}],"e":3}`},
		"literal":         {"a: | # run\n    x \\\n      --y \\\n\n    z\nb: 1\n", "a: | # run\n    x \\\n\n    z\nb: 1\n"},
		"after kept":      {"a: |+\n  x\n\n", "a: |+\n  x\n\nb: 1\n"},
		"after last text": {"a: |\n  x", "a: |-\n  x\nb: 1"},
		"folded":          {"a: >\n  run\n  --b=1\n  --c=x\n", "a: >\n  run\n  --b=1\n  --c=x,y\n"},
		"folded loses":    {"a: >-\n  run\n  --b=1\n  --c=x\n", "a: >-\n  run\n  --c=x\n"},
		"plain lines":     {"a: run\n  --b\n  --c\n", "a: run\n  --b\n"},
		"anchor for both": {"a: &p\n  x: 1\nb: *p\n", "a: &p\n  x: 1\n  z: 2\nb: *p\n"},
		"alias alone":     {"a: &p\n- x\nb: *p\n", "a: &p\n- x\nb:\n- x\n- z\n"},
		"merged key":      {"a: &p {x: 1}\nb:\n  <<: *p\n", "a: &p {x: 1}\nb:\n  <<: *p\n  x: 2\n"},
	}
	for name, c := range cases {
		got, err := edit(t, c[0], c[1])
		if err != nil || got != c[1] {
			t.Errorf("%s: got %q and %v, want %q", name, got, err, c[1])
		}
	}
}

func TestWhatIsSharedIsNotChangedForOneUse(t *testing.T) {
	cases := [][3]string{
		{"a: &p [x]\nb: *p\n", "{a: [x, z], b: [x]}", "the anchor &p"},
		{"a: &p {x: 1}\nb: {<<: *p}\n", "{a: {x: 2}, b: {x: 1}}", "the anchor &p"},
		{"a: &p {x: 1}\nb:\n  <<: *p\n  z: 1\n", "{a: {x: 1}, b: {z: 1}}", "merge with <<, on line 3"},
		{"a: &p 1\nb: *p\n", "{b: 1}", "cannot be edited in place"},
	}
	for _, c := range cases {
		if got, err := edit(t, c[0], c[1]); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("%q became %q with the error %v, want %q", c[0], got, err, c[2])
		}
	}
}

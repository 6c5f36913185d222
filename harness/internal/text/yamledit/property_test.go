package yamledit_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"
	kubeyaml "sigs.k8s.io/yaml"

	"github.com/ccm-repro/ccm-repro/harness/internal/text/yamledit"
)

var (
	words = []string{"a", "b", "key", "--v=2", "é日"}
	texts = slices.Concat(words, []string{"", "on", "1.0", "null", "a: b", "a, b", "#", "it's", `"`, " x", "*", "one\ntwo", "one\n  two\n"})
)

func drawValue(t *rapid.T, depth int) any {
	switch kind := rapid.IntRange(0, 6).Draw(t, "kind"); {
	case kind < 2 && depth > 0:
		return drawMapping(t, depth, 0)
	case kind < 4 && depth > 0:
		list := make([]any, rapid.IntRange(0, 3).Draw(t, "items"))
		for i := range list {
			list[i] = drawValue(t, depth-1)
		}
		return list
	case kind == 4:
		return rapid.SampledFrom([]any{nil, true, int64(7), 0.5}).Draw(t, "scalar")
	}
	return rapid.SampledFrom(texts).Draw(t, "text")
}

func drawMapping(t *rapid.T, depth, least int) map[string]any {
	mapping := map[string]any{}
	for range rapid.IntRange(least, 3).Draw(t, "keys") {
		mapping[rapid.SampledFrom(words).Draw(t, "key")] = drawValue(t, depth-1)
	}
	return mapping
}

// drawChange adds, removes and replaces entries anywhere in a value. If mayLose is false, it only adds them.
func drawChange(t *rapid.T, value any, mayLose bool) any {
	rarely := func() bool { return rapid.IntRange(0, 3).Draw(t, "change") == 3 }
	changeEntry := func(inner any) any {
		if mayLose && rarely() {
			return drawValue(t, 2)
		}
		return drawChange(t, inner, mayLose)
	}
	switch value := value.(type) {
	case map[string]any:
		changed := map[string]any{}
		for _, key := range slices.Sorted(maps.Keys(value)) {
			if !mayLose || len(changed) == 0 || !rarely() {
				changed[key] = changeEntry(value[key])
			}
		}
		if len(value) > 0 && rarely() {
			changed["new"] = drawValue(t, 2)
		}
		return changed
	case []any:
		changed := []any{}
		for _, item := range value {
			if mayLose && rarely() {
				changed = append(changed, drawValue(t, 2))
			}
			if !mayLose || !rarely() {
				changed = append(changed, changeEntry(item))
			}
		}
		if len(value) > 0 && rarely() {
			changed = append(changed, map[string]any{"new": drawValue(t, 1)})
		}
		return changed
	}
	return value
}

// An author writes YAML in many layouts, with none of the editor's code.
type author struct {
	t            *rapid.T
	usesBrackets bool
}

func (a author) pick(choices ...string) string { return rapid.SampledFrom(choices).Draw(a.t, "layout") }

func (a author) endLine() string { return a.pick("\n", " # note: [x\n", "\n\n", "\n# note\n") }

func (a author) scalar(value any) string {
	text, isText := value.(string)
	switch {
	case !isText:
		return asJSON(value)
	case slices.Contains(words, text):
		return a.pick(text, "'"+text+"'", strconv.Quote(text), "!!str "+text)
	}
	return strconv.Quote(text)
}

func (a author) flow(value any, margin string) string {
	var entries []string
	brackets := "[]"
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			entries = append(entries, a.flow(item, margin+" "))
		}
	case map[string]any:
		brackets = "{}"
		for _, key := range slices.Sorted(maps.Keys(value)) {
			entries = append(entries, a.scalar(key)+": "+a.flow(value[key], margin+" "))
		}
	default:
		return a.scalar(value)
	}
	if len(entries) == 0 {
		return brackets
	}
	gap := a.pick(" ", "\n"+margin+" ", " # note, }\n"+margin+"  ")
	return brackets[:1] + a.pick("", gap) + strings.Join(entries, ","+gap) + a.pick("", gap, ","+gap) + brackets[1:]
}

// after writes what follows a colon or a dash.
func (a author) after(value any, margin string, isItem bool) string {
	list, _ := value.([]any)
	mapping, _ := value.(map[string]any)
	deeper := margin + a.pick("  ", "    ")
	switch {
	case value == "one\n  two\n":
		return " |\n" + deeper + "one\n" + deeper + "  two\n"
	case value == "a, b":
		return " >-\n" + deeper + "a,\n" + deeper + "b\n"
	case value == nil:
		return a.pick("", " ~") + a.endLine()
	case len(list)+len(mapping) == 0 || (a.usesBrackets && a.pick("block", "flow") == "flow"):
		return " " + a.flow(value, deeper) + a.endLine()
	case isItem:
		return a.block(value, deeper)[len(margin)+1:]
	case len(list) > 0:
		return a.endLine() + a.block(value, a.pick(margin, deeper))
	}
	return a.pick("", " &unused") + a.endLine() + a.block(value, deeper)
}

func (a author) block(value any, margin string) string {
	var text strings.Builder
	list, _ := value.([]any)
	for _, item := range list {
		text.WriteString(margin + "-" + a.after(item, margin, true))
	}
	mapping, _ := value.(map[string]any)
	for _, key := range rapid.Permutation(slices.Sorted(maps.Keys(mapping))).Draw(a.t, "order") {
		text.WriteString(margin + a.scalar(key) + ":" + a.after(mapping[key], margin, false))
	}
	return text.String()
}

func asJSON(value any) string {
	encoded, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(encoded)
}

// replace also has kubectl's parser read the result.
func replace(t *rapid.T, text string, wanted any) string {
	edited, err := yamledit.Replace(text, 0, wanted)
	if err != nil {
		t.Fatalf("%v, for %s in\n%s", err, asJSON(wanted), text)
	}
	read, err := kubeyaml.YAMLToJSON([]byte(edited))
	if err != nil || string(read) != asJSON(wanted) {
		t.Fatalf("got %s and %v, want %s, from\n%s\nwhich was\n%s", read, err, asJSON(wanted), edited, text)
	}
	return edited
}

func TestAnyYAMLTakesAnyValueAndKeepsItsLineBreaks(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		a := author{t: t, usesBrackets: true}
		value := drawMapping(t, 4, 1)
		const next = "---\n# another\nz:   1"
		lineBreak := a.pick("\n", "\r\n")
		text := strings.ReplaceAll(a.block(value, "")+next, "\n", lineBreak)

		edited := replace(t, text, drawChange(t, value, true))
		plain := strings.ReplaceAll(edited, "\r\n", "\n")
		if !strings.HasSuffix(plain, next) || strings.ReplaceAll(plain, "\n", lineBreak) != edited {
			t.Fatalf("%q became %q", text, edited)
		}
	})
}

func TestAnAdditionKeepsEveryLine(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		value := drawMapping(t, 4, 1)
		text := author{t: t}.block(value, "")
		wanted := drawChange(t, value, false)
		t.Logf("%s", asJSON(wanted))

		edited := replace(t, text, wanted)
		rest := strings.Split(edited, "\n")
		for line := range strings.SplitSeq(text, "\n") {
			i := slices.Index(rest, line)
			if i < 0 {
				t.Fatalf("the line %q of\n%s\nis not in\n%s", line, text, edited)
			}
			rest = rest[i+1:]
		}
	})
}

func TestJSONStaysJSON(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		value := drawMapping(t, 4, 1)
		text := asJSON(value)
		if indent := (author{t: t}).pick("", "\t", "    "); indent != "" {
			spread, _ := json.MarshalIndent(value, "", indent)
			text = fmt.Sprintln(string(spread))
		}
		if edited := replace(t, text, drawChange(t, value, true)); !json.Valid([]byte(edited)) {
			t.Fatalf("%s became %s", text, edited)
		}
	})
}

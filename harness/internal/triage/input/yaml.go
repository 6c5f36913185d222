package input

import (
	"fmt"
	"io"
	"regexp"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/ccm-repro/ccm-repro/harness/internal/text/plain"
)

var (
	// Each line that yamlStart matches has to be a yamlKey too, or readYAML would never take it.
	yamlStart = regexp.MustCompile(`^[ \t]*(?:apiVersion: +\S+|kind: +\w+|items:|metadata:)(?:[ \t]+#.*|[ \t]*)$`)
	yamlKey   = regexp.MustCompile(`^[a-z]\w*:(\s|$)`)
	elision   = regexp.MustCompile(`^\s*(\.\.\.+|…|\[\.\.\.\]|\(\.\.\.\)|<snip>)\s*$`)
)

// startsYAML tests the key first, because it runs on every line of loose text and that is much faster than the pattern.
func startsYAML(line string) bool {
	key, _, _ := strings.Cut(line[plain.Indent(line):], ":")
	switch key {
	case "apiVersion", "kind", "items", "metadata":
		return yamlStart.MatchString(line)
	}
	return false
}

// isElision recognises a line such as "...", with which a person marks what they left out.
func isElision(line string) bool {
	text := strings.TrimSpace(line)
	return text != "" && strings.IndexAny(text, ".…[(<") == 0 && elision.MatchString(line)
}

// readYAML takes lines for as long as they can belong to one document. A list's items are decoded one by one.
func (d *document) readYAML() error {
	d.logOf = nil
	first, _ := d.peek()
	indent := plain.Indent(first)
	value := &yamlValue{list: d.newList(), keys: map[string]bool{}, itemIndent: -1}
	value.list.fromYAML = true
	for {
		line, more := d.peek()
		isOutdented := plain.Indent(line) < indent && strings.TrimSpace(line) != ""
		if !more || isOutdented {
			break
		}
		key, isTopLevel := topLevelKey(unindent(line, indent))
		if isTopLevel && (key == "" || value.keys[key]) { // A dump puts no "---" between its lists.
			break
		}
		line = unindent(d.next(), indent)
		if err := value.addLine(line, key); err != nil {
			return err
		}
	}
	if d.readErr != nil {
		return d.readErr
	}
	if err := value.flushItem(); err != nil {
		return err
	}
	return d.finishYAML(value)
}

func unindent(line string, indent int) string { return line[min(indent, len(line)):] }

// topLevelKey reports whether a line is at the top level of a document. The key is empty if such a line is not YAML.
func topLevelKey(line string) (key string, isTopLevel bool) {
	if strings.TrimSpace(line) == "" {
		return "", false
	}
	isIndentedOrComment := strings.ContainsRune(" \t#", rune(line[0]))
	if isIndentedOrComment || strings.HasPrefix(line, "- ") || isElision(line) {
		return "", false
	}
	if yamlKey.MatchString(line) {
		key, _, _ = strings.Cut(line, ":")
	}
	return key, true
}

// A yamlValue divides the lines of one document into the items of a list and the rest, which is the header.
type yamlValue struct {
	list         *list
	header, item []byte
	// keys are the top-level keys so far, and lastKey is the one that the next line belongs to.
	keys    map[string]bool
	lastKey string
	// itemIndent is the column of the items' dashes, or -1 before the first.
	itemIndent int
}

// addLine takes a line, and the top-level key that it starts if it starts one.
func (v *yamlValue) addLine(line, key string) error {
	if key != "" {
		v.keys[key] = true
		v.lastKey = key
	}
	switch {
	case key == "items", strings.Contains(line, "..") && isElision(line):
	case v.lastKey == "items":
		if err := v.addItemLine(line); err != nil {
			return err
		}
	default:
		v.header = appendLine(v.header, line)
	}
	return v.list.checkObjectSize(len(v.header) + len(v.item))
}

func (v *yamlValue) addItemLine(line string) error {
	indent := plain.Indent(line)
	hasDash := strings.HasPrefix(line[indent:], "- ")
	if hasDash && v.itemIndent < 0 {
		v.itemIndent = indent
	}
	if hasDash && indent == v.itemIndent {
		if err := v.flushItem(); err != nil {
			return err
		}
		line = line[:indent] + " " + line[indent+1:]
	}
	v.item = appendLine(v.item, line)
	return nil
}

func appendLine(text []byte, line string) []byte {
	text = append(text, line...)
	return append(text, '\n')
}

func (v *yamlValue) flushItem() error {
	item := v.item
	v.item = nil
	if len(item) == 0 {
		return nil
	}
	return v.list.add(item, yaml.YAMLToJSON)
}

// finishYAML decodes the header. If that is no object, its lines are read as loose text.
func (d *document) finishYAML(value *yamlValue) error {
	header, syntaxErr := yaml.YAMLToJSON(value.header)
	if kind := kindOf(header); kind != "" || d.itemKind != "" {
		value.list.setKind(kind)
		return value.list.finish(header)
	}
	if err := value.list.finish(nil); err != nil {
		return err
	}
	// kubectl writes a list's kind after its items.
	if value.keys["items"] && d.generated {
		return io.ErrUnexpectedEOF
	}
	d.partial = true
	if syntaxErr != nil {
		d.noteUnseen(fmt.Sprintf("some YAML does not parse, so only its lines were read: %v", syntaxErr))
	}
	for line := range strings.Lines(string(value.header)) {
		if err := d.readLoose(strings.TrimSuffix(line, "\n")); err != nil {
			return err
		}
	}
	return nil
}

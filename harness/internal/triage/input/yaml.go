package input

import (
	"cmp"
	"fmt"
	"io"
	"regexp"
	"strings"

	"sigs.k8s.io/yaml"
)

var (
	// Each line that yamlStart matches has to be a yamlKey too, or readYAML would never take it.
	yamlStart = regexp.MustCompile(`^[ \t]*(?:apiVersion: +\S+|kind: +\w+|items:|metadata:)(?:[ \t]+#.*|[ \t]*)$`)
	yamlKey   = regexp.MustCompile(`^[a-z]\w*:(\s|$)`)
	elision   = regexp.MustCompile(`^\s*(\.\.\.+|…|\[\.\.\.\]|\(\.\.\.\)|<snip>)\s*$`)
)

// readYAML takes lines for as long as they can belong to one document. A list's items go one by one.
func (d *document) readYAML() error {
	d.logOf = nil
	first, _ := d.peek()
	indent := indentOf(first)
	list := d.newList()
	list.fromYAML = true
	var header, item []byte
	inItems, hasItems, itemIndent := false, false, -1
	seen := map[string]bool{}
	flush := func() (err error) {
		if len(item) > 0 {
			err = list.add(item, yaml.YAMLToJSON)
		}
		item = nil
		return err
	}
	for {
		line, more := d.peek()
		blank := strings.TrimSpace(line) == ""
		if !more || (!blank && indentOf(line) < indent) {
			break
		}
		line = line[min(indent, len(line)):]
		if !blank && !strings.ContainsRune(" \t#", rune(line[0])) && !strings.HasPrefix(line, "- ") && !elision.MatchString(line) {
			key, _, _ := strings.Cut(line, ":")
			if !yamlKey.MatchString(line) || seen[key] { // A dump puts no "---" between its lists.
				break
			}
			seen[key], inItems = true, key == "items"
			if hasItems = hasItems || inItems; inItems {
				d.next()
				continue
			}
		}
		line = d.next()
		switch line = line[min(indent, len(line)):]; {
		case strings.Contains(line, "..") && elision.MatchString(line):
		case inItems:
			if itemIndent < 0 && strings.HasPrefix(strings.TrimSpace(line), "- ") {
				itemIndent = indentOf(line)
			}
			if indentOf(line) == itemIndent && strings.HasPrefix(line[itemIndent:], "- ") {
				if err := flush(); err != nil {
					return cmp.Or(list.finish(nil), err)
				}
				line = line[:itemIndent] + " " + line[itemIndent+1:]
			}
			item = append(append(item, line...), '\n')
		default:
			header = append(append(header, line...), '\n')
		}
		if len(item)+len(header) > d.limits.objectSize {
			return cmp.Or(list.finish(nil), error(d.limits.errObjectSize))
		}
	}
	return d.finishYAML(list, header, hasItems, flush())
}

func (d *document) finishYAML(list *list, header []byte, hasItems bool, itemErr error) error {
	converted, err := yaml.YAMLToJSON(header)
	if kind := kindOf(converted); kind != "" {
		list.setKind(kind)
		return cmp.Or(list.finish(converted), itemErr)
	}
	if err := cmp.Or(list.finish(nil), itemErr); err != nil {
		return err
	}
	// kubectl writes a list's kind after its items.
	if hasItems && d.generated {
		return io.ErrUnexpectedEOF
	}
	if d.partial = true; err != nil {
		d.unseen(fmt.Sprintf("some YAML does not parse, so only its lines were read: %v", err))
	}
	for line := range strings.Lines(string(header)) {
		if err := d.readLoose(strings.TrimSuffix(line, "\n")); err != nil {
			return err
		}
	}
	return nil
}

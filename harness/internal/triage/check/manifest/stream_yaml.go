package manifest

import (
	"bytes"
	"errors"
	"regexp"

	"go.yaml.in/yaml/v3"

	"github.com/ccm-repro/ccm-repro/harness/internal/text/yamlnode"
)

var (
	itemsKey    = regexp.MustCompile(`^items:(?:\s+#.*)?\s*$`)
	errNotItems = errors.New("some lines that looked like the items of a list are not")
)

// An itemText is the text of one item of a list, from its dash on.
type itemText struct {
	firstLine int
	text      []byte
}

func streamYAML(file string, text []byte, visit visitor) error {
	rest, lists := cutItems(text)
	aliases := &aliasChecker{file: file}
	for root, err := range yamlnode.Documents(rest) {
		if err != nil {
			return err
		}
		if err := aliases.check(root); err != nil {
			return err
		}
		value, line := child(root, "items")
		texts, wasCut := lists[line]
		if !wasCut {
			visit(root)
			continue
		}
		isEmpty := value.ShortTag() == "!!null" && value.Value == ""
		if !isEmpty || root.Style&yaml.FlowStyle != 0 {
			return errNotItems
		}
		delete(lists, line)
		parseItems := func(visitItem visitor) error { return parseYAMLItems(texts, aliases, visitItem) }
		if err := visitWithItems(root, parseItems, visit); err != nil {
			return err
		}
	}
	if len(lists) > 0 {
		return errNotItems
	}
	return nil
}

// cutItems replaces the items below each top-level "items:" with empty lines, and returns them by the line of that key.
// It goes by indentation alone. If it cuts inside a quoted string or between an anchor and its alias, some part fails to parse.
func cutItems(text []byte) (rest []byte, lists map[int][]itemText) {
	if hasOtherLineBreaks(text) {
		return text, nil
	}
	lists = map[int][]itemText{}
	number := 0
	keyLine := 0 // It is 0 outside a list.
	dashColumn := 0
	offset := 0
	for line := range bytes.Lines(text) {
		number++
		items := lists[keyLine]
		indent := indentOf(line)
		content := bytes.TrimSpace(line)
		isBlank := len(content) == 0 || content[0] == '#'
		hasDash := string(content) == "-" || bytes.HasPrefix(content, []byte("- "))
		startsItem := keyLine > 0 && hasDash && (len(items) == 0 || indent == dashColumn)
		continuesItem := len(items) > 0 && (isBlank || indent > dashColumn)
		switch {
		case startsItem:
			dashColumn = indent
			lists[keyLine] = append(items, itemText{number, text[offset : offset+len(line)]})
			rest = append(rest, '\n')
		case continuesItem:
			item := &items[len(items)-1]
			item.text = text[offset-len(item.text) : offset+len(line)]
			rest = append(rest, '\n')
		default:
			if bytes.HasPrefix(line, []byte("items:")) && itemsKey.Match(line) {
				keyLine = number
			} else if !isBlank {
				keyLine = 0
			}
			rest = append(rest, line...)
		}
		offset += len(line)
	}
	return rest, lists
}

// hasOtherLineBreaks looks for what the parser takes for the end of a line, beside LF and CRLF.
func hasOtherLineBreaks(text []byte) bool {
	hasLoneCR := bytes.Count(text, []byte("\r")) > bytes.Count(text, []byte("\r\n"))
	return hasLoneCR || bytes.ContainsAny(text, "\u0085\u2028\u2029")
}

func indentOf(line []byte) int { return len(line) - len(bytes.TrimLeft(line, " ")) }

func parseYAMLItems(items []itemText, aliases *aliasChecker, visit visitor) error {
	for _, item := range items {
		roots, err := yamlnode.Roots(item.text)
		if err != nil {
			return err
		}
		if len(roots) != 1 || roots[0].Kind != yaml.SequenceNode {
			return errNotItems
		}
		sequence := roots[0]
		shiftLines(sequence, item.firstLine-1)
		if err := aliases.check(sequence); err != nil {
			return err
		}
		for _, node := range sequence.Content {
			visit(node)
		}
	}
	return nil
}

func shiftLines(node *yaml.Node, by int) {
	node.Line += by
	for _, part := range node.Content {
		shiftLines(part, by)
	}
}

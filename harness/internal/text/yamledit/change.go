package yamledit

import (
	"fmt"
	"maps"
	"reflect"
	"slices"

	"go.yaml.in/yaml/v3"
)

// firstChange finds the first difference between a collection and its wanted value, and returns the splices that remove it.
func (e *editor) firstChange(n *node, wanted any) ([]splice, error) {
	if !canEditInside(n, wanted) {
		return nil, errLayout
	}
	if list, isList := wanted.([]any); isList {
		return e.changeList(n, list)
	}
	return e.changeMapping(n, wanted.(map[string]any))
}

// canEditInside reports whether a node and a value are collections of one kind, and neither is empty.
func canEditInside(n *node, wanted any) bool {
	isSameKind := n.kind != yaml.AliasNode && reflect.TypeOf(n.value) == reflect.TypeOf(wanted)
	return isSameKind && len(n.entries) > 0 && hasEntries(wanted)
}

func hasEntries(value any) bool {
	list, _ := value.([]any)
	mapping, _ := value.(map[string]any)
	return len(list)+len(mapping) > 0
}

func (e *editor) changeList(n *node, wanted []any) ([]splice, error) {
	current := n.value.([]any)
	i := 0
	for i < min(len(current), len(wanted)) && reflect.DeepEqual(current[i], wanted[i]) {
		i++
	}
	switch {
	case len(current) > len(wanted) && isFirstExtra(current[i:], wanted[i:]):
		return e.remove(n, i), nil
	case len(current) < len(wanted) && isFirstExtra(wanted[i:], current[i:]):
		return e.insert(n, i, "", wanted[i]), nil
	}
	return e.changeEntry(n, n.entries[i], wanted[i])
}

// isFirstExtra reports whether more items of two lists stay as they are if the first of the longer one has no partner in the other.
func isFirstExtra(longer, shorter []any) bool {
	return len(shorter) == 0 || mostUnchanged(longer[1:], shorter) > mostUnchanged(longer[1:], shorter[1:])
}

// mostUnchanged gives each item of the shorter list a partner in the longer one, in order, so that as many as possible are equal.
func mostUnchanged(longer, shorter []any) int {
	// best has the count so far for each number of items that may have been passed over.
	best := make([]int, len(longer)-len(shorter)+1)
	for i, item := range shorter {
		for passed := range best {
			if reflect.DeepEqual(item, longer[i+passed]) {
				best[passed]++
			}
			best[passed] = max(best[passed], best[max(passed-1, 0)])
		}
	}
	return best[len(best)-1]
}

// changeMapping adds keys before it removes any, so that a new key takes the place of one that goes.
func (e *editor) changeMapping(n *node, wanted map[string]any) ([]splice, error) {
	unwanted := -1
	for i, en := range n.entries {
		if en.isMerge() {
			continue
		}
		value, isWanted := wanted[en.name()]
		if !isWanted {
			unwanted = i
		} else if !reflect.DeepEqual(en.value.value, value) {
			return e.changeEntry(n, en, value)
		}
	}
	place := len(n.entries)
	lacksLastBreak := !n.isFlow() && lineEnd(e.text, n.end) == len(e.text)
	switch {
	case unwanted >= 0:
		place = unwanted + 1
	case lacksLastBreak && place > 1: // The last line would gain one, and show as changed.
		place--
	}
	current := n.value.(map[string]any)
	for _, key := range slices.Sorted(maps.Keys(wanted)) {
		value, isThere := current[key]
		switch {
		case !isThere:
			return e.insert(n, place, key, wanted[key]), nil
		case !reflect.DeepEqual(value, wanted[key]): // It comes from a merge.
			return e.insert(n, len(n.entries), key, wanted[key]), e.refuseSharing()
		}
	}
	if unwanted < 0 {
		return nil, fmt.Errorf("a key that has to go comes from a merge with <<, on line %d", e.line(n.start))
	}
	return e.remove(n, unwanted), nil
}

func (e *editor) changeEntry(parent *node, en entry, wanted any) ([]splice, error) {
	n := en.value
	if n.kind == yaml.AliasNode {
		return e.replace(parent, en, wanted), e.refuseSharing()
	}
	if n.anchor != "" {
		e.changedAnchor = n.anchor
	}
	if canEditInside(n, wanted) {
		return e.firstChange(n, wanted)
	}
	_, wasText := n.value.(string)
	text, isText := wanted.(string)
	if wasText && isText {
		return e.changeText(parent, en, text), nil
	}
	return e.replace(parent, en, wanted), nil
}

// refuseSharing keeps an alias from being written out only because its anchor has changed under it.
func (e *editor) refuseSharing() error {
	if e.changedAnchor == "" {
		return nil
	}
	return fmt.Errorf("the change would also reach the other uses of the anchor &%s", e.changedAnchor)
}

func (e *editor) line(offset int) int { return 1 + len(newline.FindAllString(e.text[:offset], -1)) }

// insert adds an entry at an index. The key is for a mapping, in which the index is never zero.
func (e *editor) insert(n *node, index int, key string, value any) []splice {
	if n.isFlow() {
		return e.insertInFlow(n, index, key, value)
	}
	return e.insertInBlock(n, index, key, value)
}

// remove takes an entry out of a collection that has others.
func (e *editor) remove(n *node, index int) []splice {
	if n.isFlow() {
		return e.removeFromFlow(n, index)
	}
	return e.removeFromBlock(n, index)
}

// replace writes the whole value of an entry anew.
func (e *editor) replace(parent *node, en entry, value any) []splice {
	if parent.isFlow() {
		return e.replaceInFlow(parent, en, value)
	}
	return e.replaceInBlock(parent, en, value)
}

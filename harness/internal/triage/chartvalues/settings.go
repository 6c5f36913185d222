package chartvalues

import (
	"fmt"
	"slices"
	"strings"
)

// Action is what a setting does to the user's values.
type Action string

// The actions. All but Set are for what the user has supplied, which is changed in place so that it need not be repeated.
const (
	// Set gives a key or an item its value. Null takes a default out.
	Set Action = "set"
	// Add appends an item to a list. The path ends in the item's index.
	Add Action = "add"
	// Remove takes a key or an item out.
	Remove Action = "remove"
	// Edit is for a value that cannot be shown, because it has more in it than the fix.
	Edit Action = "edit"
)

// Setting is one change to the user's values.
type Setting struct {
	Action Action `json:"action"`
	// Path has the names of keys and the indexes of items. Those of Remove count before any removal, and the others after all.
	Path  []any `json:"path"`
	Value any   `json:"value"`
}

var keyEscaper = strings.NewReplacer(`\`, `\\`, `.`, `\.`, `,`, `\,`, `=`, `\=`, `[`, `\[`)

// Key spells the path as helm's --set does.
func (s Setting) Key() string {
	var text strings.Builder
	for _, step := range s.Path {
		if name, isName := step.(string); isName {
			text.WriteString("." + keyEscaper.Replace(name))
		} else {
			fmt.Fprintf(&text, "[%d]", step)
		}
	}
	return strings.TrimPrefix(text.String(), ".")
}

// JSON is the value on one line.
func (s Setting) JSON() string { return asJSON(s.Value) }

// IsOverlay reports whether a further file of values can make the change.
func (s Setting) IsOverlay() bool {
	isIndex := func(step any) bool {
		_, isName := step.(string)
		return !isName
	}
	return s.Action == Set && !slices.ContainsFunc(s.Path, isIndex)
}

// String tells the user what to do.
func (s Setting) String() string {
	switch s.Action {
	case Add:
		return fmt.Sprintf("add %s to the list %s", s.JSON(), Setting{Path: s.Path[:len(s.Path)-1]}.Key())
	case Remove:
		return "remove " + s.Key()
	case Edit:
		return "make the diff's change in " + s.Key() + ", which is not shown because it may hold a credential"
	}
	return fmt.Sprintf("set %s to %s", s.Key(), s.JSON())
}

// Overlay returns the settings that a further file of values can hold, and the others, which need an edit of the user's own.
func Overlay(settings []Setting) (values Values, others []Setting) {
	for _, setting := range settings {
		if !setting.IsOverlay() {
			others = append(others, setting)
			continue
		}
		var k key
		for _, name := range setting.Path {
			k = append(k, asText(name))
		}
		values = with(values, k, setting.Value)
	}
	return values, others
}

// changesBetween returns the assignments, as deep in maps as they go, that make after of before.
func changesBetween(before, after Values, under key) []assignment {
	var changes []assignment
	for _, name := range namesOf(before, after) {
		value, isThere := after[name]
		oldFields, _ := before[name].(Values)
		newFields, isMap := value.(Values)
		switch {
		case equal(before[name], value):
		case !isThere:
			changes = append(changes, assignment{under.child(name), absent{}})
		case isMap && len(oldFields)+len(newFields) > 0:
			changes = append(changes, changesBetween(oldFields, newFields, under.child(name))...)
		default:
			changes = append(changes, assignment{under.child(name), value})
		}
	}
	return changes
}

// supplied returns the user's values, changed so that the chart sees the given ones.
func (s *search) supplied(values Values) Values {
	supplied := coalesce(s.chart.Values, nil)
	for _, a := range changesBetween(s.start, values, nil) {
		if s.removesDefault(a) {
			a.value = nil
		}
		supplied = with(supplied, a.key, a.value)
	}
	return supplied
}

func (s *search) removesDefault(a assignment) bool {
	_, removes := a.value.(absent)
	_, hasDefault := lookUp(s.contents.defaults, a.key)
	return removes && hasDefault
}

// settings words what supplied does, without anything else that the user has supplied.
func (s *search) settings() []Setting {
	var settings []Setting
	for _, a := range changesBetween(s.start, s.current(), nil) {
		var path []any
		for _, name := range a.key {
			path = append(path, name)
		}
		if s.removesDefault(a) {
			settings = append(settings, Setting{Action: Set, Path: path})
		} else {
			settings = append(settings, s.editOwn(path, path, valueAt(s.chart.Values, a.key), a.value)...)
		}
	}
	return settings
}

// editOwn changes a value of the user's, if there is one. oldPath leads to it before any item is removed, and path afterwards.
func (s *search) editOwn(oldPath, path []any, own, value any) []Setting {
	ownFields, wasMap := own.(Values)
	fields, isMap := value.(Values)
	ownItems, _ := own.([]any)
	items, isList := value.([]any)
	_, removes := value.(absent)
	switch {
	case removes:
		return []Setting{{Action: Remove, Path: oldPath}}
	case equal(own, value):
		return nil
	case wasMap && isMap:
		var settings []Setting
		for _, name := range namesOf(ownFields, fields) {
			inner, isThere := fields[name]
			if !isThere {
				inner = absent{}
			}
			settings = append(settings, s.editOwn(below(oldPath, name), below(path, name), ownFields[name], inner)...)
		}
		return settings
	case isList && len(ownItems) > 0 && len(items) > 0:
		return s.editOwnList(oldPath, path, ownItems, items)
	case s.repeatsOwnText(own, value):
		return []Setting{{Action: Edit, Path: path}}
	}
	return []Setting{{Action: Set, Path: path, Value: value}}
}

func (s *search) editOwnList(oldPath, path []any, own, items []any) []Setting {
	var settings []Setting
	next := 0
	for i, old := range own {
		isKept := next < len(items) && equal(old, items[next])
		isChanged := next < len(items) && indexOf(own, items[next]) < 0 && identity(old) == identity(items[next])
		if !isKept && !isChanged {
			settings = append(settings, Setting{Action: Remove, Path: below(oldPath, i)})
			continue
		}
		settings = append(settings, s.editOwn(below(oldPath, i), below(path, next), old, items[next])...)
		next++
	}
	for ; next < len(items); next++ {
		settings = append(settings, Setting{Action: Add, Path: below(path, next), Value: items[next]})
	}
	return settings
}

// repeatsOwnText reports whether a new text, made from one of the user's, says more than the fix does.
func (s *search) repeatsOwnText(own, value any) bool {
	ownText, _ := own.(string)
	text, _ := value.(string)
	isPartOfFix := func(f field) bool { return strings.Contains(s.wanted[f], text) }
	return ownText != "" && !slices.ContainsFunc(s.fix, isPartOfFix)
}

func below(path []any, step any) []any { return append(slices.Clone(path), step) }

package rewrite

import (
	"maps"
	"reflect"
	"slices"
	"strings"
)

// A field is one thing in a rendered object that has to change. Each may be decided by another file.
type field struct {
	path []any
	// before and after are nil where the object lacks the field.
	before, after any
}

// changedFields takes a list as one field, unless its items have names.
func changedFields(path []any, before, after any) []field {
	if reflect.DeepEqual(before, after) {
		return nil
	}
	steps := stepsInto(before, after)
	if len(steps) == 0 {
		return []field{{path, before, after}}
	}
	var fields []field
	for _, step := range steps {
		down := []any{step}
		fields = append(fields, changedFields(slices.Concat(path, down), at(before, down), at(after, down))...)
	}
	return fields
}

// stepsInto lists the keys of two mappings, or the items of two lists that have the same names.
func stepsInto(before, after any) []any {
	var steps []any
	beforeMapping, wasMapping := before.(map[string]any)
	afterMapping, isMapping := after.(map[string]any)
	if wasMapping && isMapping {
		both := maps.Clone(beforeMapping)
		maps.Copy(both, afterMapping)
		for _, key := range slices.Sorted(maps.Keys(both)) {
			steps = append(steps, key)
		}
		return steps
	}
	beforeList, _ := before.([]any)
	afterList, _ := after.([]any)
	haveSameName := func(a, b any) bool { return nameOf(a) != "" && nameOf(a) == nameOf(b) }
	if slices.EqualFunc(beforeList, afterList, haveSameName) {
		for i, item := range beforeList {
			steps = append(steps, namedItem{nameOf(item), i})
		}
	}
	return steps
}

func (f field) isImage() bool { return f.path[len(f.path)-1] == "image" }

// carryTo returns what has to take the place of the value that a file gives the field.
func (f field) carryTo(written any) any {
	if f.after == nil {
		return absent{}
	}
	writtenName, _ := splitTag(written)
	oldName, _ := splitTag(f.before)
	newName, newTag := splitTag(f.after)
	if f.isImage() && oldName == newName { // An entry of images may give it another name later.
		return writtenName + ":" + newTag
	}
	return carry(written, f.before, f.after)
}

func splitTag(image any) (name, tag string) {
	name, _ = image.(string)
	colon := strings.LastIndex(name, ":")
	if colon <= strings.LastIndex(name, "/") {
		return name, ""
	}
	return name[:colon], name[colon+1:]
}

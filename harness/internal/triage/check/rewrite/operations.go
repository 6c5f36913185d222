package rewrite

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
)

// This file is about JSON patches, which are lists of operations.

var pointerEscapes = strings.NewReplacer("~", "~0", "/", "~1")

func pointerTo(path []any) string {
	var pointer strings.Builder
	for _, step := range path {
		if item, isNamed := step.(namedItem); isNamed {
			step = item.index
		}
		pointer.WriteString("/" + pointerEscapes.Replace(fmt.Sprint(step)))
	}
	return pointer.String()
}

func (f field) pointer() string { return pointerTo(f.path) }

func operation(op, pointer string, value any) any {
	if value == nil {
		return map[string]any{"op": op, "path": pointer}
	}
	return map[string]any{"op": op, "path": pointer, "value": value}
}

// operations makes the change as a JSON patch. It tests an item before it touches it, since the base may move its items later.
func (f field) operations() []any {
	before, wasList := f.before.([]any)
	after, isList := f.after.([]any)
	switch {
	case f.after == nil:
		return []any{operation("remove", f.pointer(), nil)}
	case !wasList || !isList:
		return []any{operation("add", f.pointer(), f.after)}
	}
	var operations []any
	for i, item := range slices.Backward(before) {
		pointer := fmt.Sprintf("%s/%d", f.pointer(), i)
		if indexOf(after, item) < 0 {
			operations = append(operations, operation("test", pointer, item), operation("remove", pointer, nil))
		}
	}
	for i, item := range after {
		if indexOf(before, item) < 0 {
			operations = append(operations, operation("add", fmt.Sprintf("%s/%d", f.pointer(), i), item))
		}
	}
	return operations
}

// inOperations changes each operation of a document that sets the field, something around it, or one of its items.
func inOperations(document fragment, f field) []attempt {
	var attempts []attempt
	operations, _ := document.value.([]any)
	for i, op := range document.items() {
		if op.text("op") != "add" && op.text("op") != "replace" {
			continue
		}
		if changed, bearsOnField := changeOperation(op, f); bearsOnField {
			attempts = append(attempts, attempt{document, slices.Concat(operations[:i], changed, operations[i+1:])})
		}
	}
	return attempts
}

// changeOperation returns the operations that take the place of one.
func changeOperation(op fragment, f field) (changed []any, bearsOnField bool) {
	pointer := op.text("path")
	written := op.part("value").value
	for depth := range len(f.path) + 1 {
		if pointer != pointerTo(f.path[:depth]) {
			continue
		}
		rest := f.path[depth:]
		value := with(written, rest, f.carryTo(at(written, rest)))
		if value == (absent{}) {
			return nil, true
		}
		return []any{with(op.value, []any{"value"}, value)}, true
	}
	before, _ := f.before.([]any)
	after, _ := f.after.([]any)
	setsItem := strings.HasPrefix(pointer, f.pointer()+"/") && indexOf(before, written) >= 0
	if !setsItem {
		return nil, false
	}
	for _, item := range carryList([]any{written}, before, after) {
		if len(changed) == 0 && (len(before) == len(after) || reflect.DeepEqual(item, written)) {
			changed = append(changed, with(op.value, []any{"value"}, item))
		} else {
			changed = append(changed, operation("add", f.pointer()+"/-", item))
		}
	}
	return changed, true
}

package rewrite

import (
	"maps"
	"reflect"
	"slices"
)

// carry does to a written value what turned before into after, and nothing else. What was written may differ from before:
// it may spell a quantity in another way, have fields that this release does not know, or be only one layer of a kustomization.
func carry(written, before, after any) any {
	if reflect.DeepEqual(before, after) {
		return written
	}
	if reflect.DeepEqual(written, before) {
		return after
	}
	switch after := after.(type) {
	case map[string]any:
		writtenMapping, _ := written.(map[string]any)
		beforeMapping, _ := before.(map[string]any)
		return carryMapping(writtenMapping, beforeMapping, after)
	case []any:
		writtenList, _ := written.([]any)
		beforeList, _ := before.([]any)
		return carryList(writtenList, beforeList, after)
	}
	return after
}

func carryMapping(written, before, after map[string]any) map[string]any {
	result := map[string]any{}
	maps.Copy(result, written)
	for key := range before {
		if _, stays := after[key]; !stays {
			delete(result, key)
		}
	}
	for key, value := range after {
		if !reflect.DeepEqual(before[key], value) {
			result[key] = carry(written[key], before[key], value)
		}
	}
	return result
}

// carryList leaves out a change to an item that is not written here. New items go to the end.
func carryList(written, before, after []any) []any {
	result := append([]any{}, written...)
	for i, item := range before {
		place := placeOf(written, before, i)
		switch {
		case place < 0:
			continue
		case len(before) == len(after):
			result[place] = carry(result[place], item, after[i])
		case indexOf(after, item) < 0:
			result[place] = absent{}
		}
	}
	for _, item := range after {
		if len(before) != len(after) && indexOf(before, item) < 0 {
			result = append(result, item)
		}
	}
	return withoutAbsent(result)
}

// placeOf finds where one of the items was written, or returns -1.
func placeOf(written, items []any, i int) int {
	if len(written) == len(items) {
		return i
	}
	if name := nameOf(items[i]); name != "" {
		return indexIn(written, namedItem{name: name})
	}
	return indexOf(written, items[i])
}

func indexOf(list []any, wanted any) int {
	return slices.IndexFunc(list, func(item any) bool { return reflect.DeepEqual(item, wanted) })
}

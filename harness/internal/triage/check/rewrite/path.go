package rewrite

import (
	"maps"
	"slices"
)

// A path has keys (string), indexes (int) and named items. No function here changes the value that it is given.

// A namedItem is the item of a list that has a name. Its index is the one in the rendered object.
type namedItem struct {
	name  string
	index int
}

// absent, given to with, removes what is at the path.
type absent struct{}

func nameOf(item any) string {
	mapping, _ := item.(map[string]any)
	name, _ := mapping["name"].(string)
	return name
}

// indexIn returns -1 where the list has no such item.
func indexIn(list []any, step any) int {
	switch step := step.(type) {
	case namedItem:
		return slices.IndexFunc(list, func(item any) bool { return nameOf(item) == step.name })
	case int:
		if step < len(list) {
			return step
		}
	}
	return -1
}

// at returns nil where the path does not exist.
func at(value any, path []any) any {
	for _, step := range path {
		mapping, _ := value.(map[string]any)
		list, _ := value.([]any)
		value = nil
		if key, isKey := step.(string); isKey {
			value = mapping[key]
		} else if i := indexIn(list, step); i >= 0 {
			value = list[i]
		}
	}
	return value
}

// with returns a value that has another at a path, and creates what leads there.
func with(value any, path []any, inner any) any {
	if len(path) == 0 {
		return inner
	}
	if key, isKey := path[0].(string); isKey {
		old, _ := value.(map[string]any)
		mapping := map[string]any{}
		maps.Copy(mapping, old)
		mapping[key] = with(old[key], path[1:], inner)
		if mapping[key] == (absent{}) {
			delete(mapping, key)
		}
		return mapping
	}
	old, _ := value.([]any)
	list := slices.Clone(old)
	i := indexIn(list, path[0])
	if i < 0 {
		named, _ := path[0].(namedItem)
		i = len(list)
		list = append(list, map[string]any{"name": named.name})
	}
	list[i] = with(list[i], path[1:], inner)
	return withoutAbsent(list)
}

func withoutAbsent(list []any) []any {
	return slices.DeleteFunc(list, func(item any) bool { return item == absent{} })
}

// withoutNulls drops the keys that are null. The API server does not see them, and kustomize drops them when it patches.
func withoutNulls(value any) any {
	switch value := value.(type) {
	case map[string]any:
		kept := map[string]any{}
		for key, inner := range value {
			if inner != nil {
				kept[key] = withoutNulls(inner)
			}
		}
		return kept
	case []any:
		kept := make([]any, len(value))
		for i, item := range value {
			kept[i] = withoutNulls(item)
		}
		return kept
	}
	return value
}

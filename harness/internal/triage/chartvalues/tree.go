package chartvalues

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
)

// A key is the way to a value through maps.
type key []string

func (k key) String() string { return strings.Join(k, ".") }

func (k key) child(name string) key { return append(slices.Clone(k), name) }

func (k key) name() string { return k[len(k)-1] }

func (k key) parent() key { return k[:len(k)-1] }

// lookUp returns the value at a key, and whether there is one.
func lookUp(values Values, k key) (any, bool) {
	parent := values
	for _, name := range k.parent() {
		parent, _ = parent[name].(Values)
	}
	value, found := parent[k.name()]
	return value, found
}

func valueAt(values Values, k key) any {
	value, _ := lookUp(values, k)
	return value
}

// absent, as the value of an assignment, takes the key out.
type absent struct{}

// with returns values with one of them set, and leaves its argument as it is.
func with(values Values, k key, value any) Values {
	changed := Values{}
	maps.Copy(changed, values)
	_, removes := value.(absent)
	switch {
	case len(k) > 1:
		inner, _ := values[k[0]].(Values)
		changed[k[0]] = with(inner, k[1:], value)
	case removes:
		delete(changed, k[0])
	default:
		changed[k[0]] = value
	}
	return changed
}

// coalesce lays values over defaults as Helm does: maps are merged, and null takes a default out.
func coalesce(defaults, values Values) Values {
	merged := Values{}
	maps.Copy(merged, defaults)
	for name, value := range values {
		under, hasDefault := defaults[name]
		underMap, isOverMap := under.(Values)
		valueMap, isMap := value.(Values)
		switch {
		case value == nil && hasDefault:
			delete(merged, name)
		case isMap && isOverMap:
			merged[name] = coalesce(underMap, valueMap)
		default:
			merged[name] = value
		}
	}
	return merged
}

// keysOf lists the keys of all maps in values that are not inside a list.
func keysOf(values Values, under key) []key {
	var keys []key
	for _, name := range namesOf(values) {
		inner, _ := values[name].(Values)
		keys = append(keys, under.child(name))
		keys = append(keys, keysOf(inner, under.child(name))...)
	}
	return keys
}

// namesOf returns the names that any of the maps has, in order.
func namesOf(all ...Values) []string {
	var names []string
	for _, values := range all {
		names = slices.AppendSeq(names, maps.Keys(values))
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// asJSON writes a value on one line.
func asJSON(value any) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // It came from JSON.
	return strings.TrimSpace(text.String())
}

// asText writes a value as a template would print it.
func asText(value any) string {
	if text, isText := value.(string); isText || value == nil {
		return text
	}
	return asJSON(value)
}

// equal does not tell an integer from the same number as a float.
func equal(a, b any) bool { return asJSON(a) == asJSON(b) }

func indexOf(list []any, item any) int {
	return slices.IndexFunc(list, func(other any) bool { return equal(other, item) })
}

// without returns the items of a list that another lacks.
func without(list, other []any) []any {
	return slices.DeleteFunc(slices.Clone(list), func(item any) bool { return indexOf(other, item) >= 0 })
}

func isScalar(value any) bool {
	switch value.(type) {
	case Values, []any:
		return false
	}
	return true
}

// byName returns the items of a list by their names, if each has a name of its own.
func byName(list []any) (Values, bool) {
	named := Values{}
	for _, item := range list {
		if name := nameOf(item); name != "" {
			named[name] = item
		}
	}
	return named, len(named) == len(list)
}

func nameOf(item any) string {
	fields, _ := item.(Values)
	name, _ := fields["name"].(string)
	return name
}

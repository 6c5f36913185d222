package chartvalues

import (
	"encoding/json"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"
)

// reshape returns the ways in which a value may have to change for the goal. Charts keep the same thing in several shapes.
func (g goal) reshape(current any) []any {
	if !g.isCollection() {
		return g.reshapeScalar(current)
	}
	_, wasList := g.before.([]any)
	_, isList := g.after.([]any)
	ofList := wasList || isList
	switch {
	case ofList && asText(current) == "":
		return append(g.fromNothing(ofList), g.listAsText("")...)
	case isEmpty(current):
		return g.fromNothing(ofList)
	}
	switch current := current.(type) {
	case string:
		if parsed := parseCollection(current); parsed != nil { // A template puts it in as it is.
			return []any{asYAML(carry(parsed, g.before, g.after))}
		}
		if ofList {
			return g.listAsText(current)
		}
	case Values:
		if ofList {
			return g.listAsMap(current)
		}
		return []any{carry(current, g.before, g.after)}
	case []any:
		if ofList {
			return []any{carry(current, g.before, g.after)}
		}
	}
	return nil
}

// replacedWhole are fields for which a template may have a default of its own, which a value replaces. None holds a credential.
var replacedWhole = []string{"tolerations", "nodeSelector", "affinity", "resources"}

// fromNothing tries each shape, because an empty default need not have the one that the template takes.
func (g goal) fromNothing(ofList bool) []any {
	added := carry(nil, g.before, g.after)
	var shapes []any
	if !isEmpty(added) {
		shapes = append(shapes, added, asYAML(added))
	}
	if ofList {
		shapes = append(shapes, g.listAsMap(nil)...)
	}
	if slices.Contains(replacedWhole, g.name) {
		shapes = append(shapes, g.after)
	}
	return slices.DeleteFunc(shapes, isEmpty)
}

func isEmpty(value any) bool {
	return slices.Contains([]string{"null", `""`, "[]", "{}"}, asJSON(value))
}

func (g goal) reshapeScalar(current any) []any {
	_, isSwitch := current.(bool)
	_, isText := current.(string)
	switch {
	case !isScalar(current), g.after == nil && current == nil:
		return nil
	case isSwitch && (g.after == nil || g.after == ""): // The latter is a flag without a value.
		return []any{g.after != nil}
	case isSwitch:
		if wanted, isWantedSwitch := typedLike(current, g.after).(bool); isWantedSwitch {
			return []any{wanted}
		}
		return nil
	case g.after == nil && isText:
		return []any{"", absent{}}
	case g.after == nil:
		return []any{absent{}}
	}
	return []any{typedLike(current, g.after)}
}

// typedLike turns text into a number or a switch, if it replaces one.
func typedLike(current, value any) any {
	text, isText := value.(string)
	_, wasText := current.(string)
	var parsed any
	if !isText || wasText || current == nil || json.Unmarshal([]byte(text), &parsed) != nil || !isScalar(parsed) {
		return value
	}
	return parsed
}

// separators are what a template may split a text at.
var separators = []string{" ", ",", "\n"}

// listAsText is for a chart that keeps flags, or the entries of one, in a text that its template splits.
func (g goal) listAsText(current string) []any {
	var shapes []any
	for _, separator := range separators {
		items, _ := carry(splitAt(current, separator), g.before, g.after).([]any)
		var words []string
		for _, item := range items {
			word, isWord := item.(string)
			if !isWord {
				return nil
			}
			words = append(words, word)
		}
		shapes = append(shapes, strings.Join(words, separator))
	}
	return shapes
}

// listAsMap is for a chart that keeps flags or variables in a map.
func (g goal) listAsMap(current Values) []any {
	before, after := parts(g.before), parts(g.after)
	if len(before)+len(after) == 0 {
		return nil
	}
	spellings := []func(name string, part any) (string, any){
		func(name string, part any) (string, any) { return name, plainValue(part) },
		func(name string, part any) (string, any) {
			if fields, isNamedItem := part.(Values); isNamedItem {
				return name, with(fields, key{"name"}, absent{})
			}
			return "--" + name, part
		},
	}
	var shapes []any
	for _, spell := range spellings {
		shapes = append(shapes, carry(current, respell(before, spell), respell(after, spell)))
	}
	return shapes
}

func plainValue(part any) any {
	if variable, isNamedItem := part.(Values); isNamedItem {
		return variable["value"]
	}
	return part
}

func respell(all Values, spell func(string, any) (string, any)) Values {
	spelt := Values{}
	for name, part := range all {
		name, part = spell(name, part)
		spelt[name] = part
	}
	return spelt
}

// carry makes the change from before to after in another value, and leaves the rest of that value as it is.
func carry(current, before, after any) any {
	oldFields, wasMap := before.(Values)
	newFields, isMap := after.(Values)
	oldItems, wasList := before.([]any)
	newItems, isList := after.([]any)
	switch {
	case wasMap || isMap:
		fields, _ := current.(Values)
		return carryFields(fields, oldFields, newFields)
	case wasList || isList:
		items, _ := current.([]any)
		return carryItems(items, oldItems, newItems)
	}
	return typedLike(current, after)
}

func carryFields(current, before, after Values) Values {
	current = coalesce(current, nil)
	for _, name := range namesOf(before, after) {
		switch {
		case equal(before[name], after[name]):
		case after[name] == nil:
			delete(current, name)
		default:
			current[name] = carry(current[name], before[name], after[name])
		}
	}
	return current
}

func carryItems(current, before, after []any) []any {
	items := append([]any{}, current...)
	added := without(after, before)
	for _, old := range without(before, after) {
		at := slices.IndexFunc(items, func(item any) bool { return equal(item, old) || (nameOf(old) != "" && nameOf(item) == nameOf(old)) })
		successor := slices.IndexFunc(added, func(item any) bool { return identity(item) == identity(old) })
		switch {
		case at < 0:
		case successor < 0:
			items = slices.Delete(items, at, at+1)
		default:
			items[at] = carry(items[at], old, added[successor])
			added = slices.Delete(added, successor, successor+1)
		}
	}
	return append(items, added...)
}

// identity is what an item keeps when it is changed: its name, or a flag's.
func identity(item any) string {
	word, isWord := item.(string)
	if !isWord {
		return nameOf(item)
	}
	name, _, _ := strings.Cut(word, "=")
	return name
}

// parseCollection returns the list or the map that a text spells in YAML, or nil.
func parseCollection(text string) any {
	var parsed any
	if yaml.Unmarshal([]byte(text), &parsed) != nil || isScalar(parsed) {
		return nil
	}
	return parsed
}

func asYAML(value any) string {
	if isEmpty(value) {
		return ""
	}
	text, _ := yaml.Marshal(value) // It came from JSON.
	return string(text)
}

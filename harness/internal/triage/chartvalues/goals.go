package chartvalues

import (
	"slices"
	"strings"
)

// A goal is a part of an object that has to change: a field, a named item, a flag, or an entry in a flag's value.
// A chart may have a value for a part at any depth.
type goal struct {
	name          string
	before, after any
}

func (g goal) isCollection() bool { return !isScalar(g.before) || !isScalar(g.after) }

func isArguments(name string) bool { return name == "args" || name == "command" }

// wrappers are fields that are too general to be a goal.
var wrappers = []string{"", "spec", "template", "metadata", "containers", "initContainers"}

func goalsOf(name string, before, after any) []goal {
	if equal(before, after) {
		return nil
	}
	var goals []goal
	if !slices.Contains(wrappers, name) {
		goals = append(goals, goal{name, before, after})
	}
	if isArguments(name) {
		goals = append(goals, goal{name, withoutDashes(before), withoutDashes(after)})
	}
	oldText, wasText := before.(string)
	newText, isText := after.(string)
	if strings.ContainsAny(oldText+newText, ",=") || ((wasText || isText) && name == "controllers") {
		oldEntries, newEntries := splitAt(oldText, ","), splitAt(newText, ",")
		goals = append(goals, goal{name, oldEntries, newEntries})
		return append(goals, scalarGoals(parts(oldEntries), parts(newEntries))...)
	}
	oldParts, newParts := parts(before), parts(after)
	for _, part := range namesOf(oldParts, newParts) {
		goals = append(goals, goalsOf(part, oldParts[part], newParts[part])...)
	}
	return goals
}

func scalarGoals(before, after Values) []goal {
	var goals []goal
	for _, name := range namesOf(before, after) {
		if !equal(before[name], after[name]) {
			goals = append(goals, goal{name, before[name], after[name]})
		}
	}
	return goals
}

// withoutDashes spells arguments for a template that puts the dashes before each.
func withoutDashes(arguments any) []any {
	words, _ := arguments.([]any)
	var bare []any
	for _, word := range words {
		bare = append(bare, strings.TrimPrefix(asText(word), "--"))
	}
	return bare
}

// splitAt returns the entries of a text, without the space around them.
func splitAt(text, separator string) []any {
	var entries []any
	for entry := range strings.SplitSeq(text, separator) {
		if entry = strings.TrimSpace(entry); entry != "" {
			entries = append(entries, entry)
		}
	}
	return entries
}

// parts returns what a map or a list is made of, by name. A word such as --name=value is a name with its value.
func parts(value any) Values {
	list, isList := value.([]any)
	if !isList {
		fields, _ := value.(Values)
		return fields
	}
	if named, hasNames := byName(list); hasNames {
		return named
	}
	words := Values{}
	for _, item := range list {
		if word, isWord := item.(string); isWord {
			name, value, _ := strings.Cut(word, "=")
			words[strings.TrimPrefix(name, "--")] = value
		}
	}
	return words
}

package chartvalues

import (
	"slices"
	"strings"
)

// A field is one place in a document.
type field struct {
	document, path string
	// item is a flag's name, or the whole of an item in a list whose items have no names. It may hold a credential.
	item string
}

// list returns the field of the list that an item is in.
func (f field) list() field { return field{document: f.document, path: f.path} }

func (f field) name() string { return f.path[strings.LastIndex(f.path, ".")+1:] }

func (f field) isFlag() bool { return f.name() == "args" && strings.HasPrefix(f.item, "-") }

// facts are documents taken apart, so that they can be compared whatever the order of their lists.
// A field that is there has a text that is not empty.
type facts map[field]string

// present starts the text of each field, and of each further word of a flag. No argument can hold it.
const present = "\x00"

func factsOf(documents ...document) facts {
	all := facts{}
	for _, d := range documents {
		all.add(field{document: d.id}, d.normalized())
	}
	return all
}

func factsOfContent(id string, content Values) facts {
	all := facts{}
	all.add(field{document: id}, content)
	return all
}

func (all facts) add(at field, value any) {
	switch value := value.(type) {
	case nil:
	case Values:
		for name, inner := range joinCommand(value) {
			all.add(field{document: at.document, path: strings.TrimPrefix(at.path+"."+name, ".")}, inner)
		}
	case []any:
		all.addList(at, value)
	default:
		all[at] = present + asText(value)
	}
}

func (all facts) addList(at field, list []any) {
	if named, hasNames := byName(list); hasNames {
		for name, item := range named {
			all.add(field{document: at.document, path: at.path + "[" + name + "]"}, item)
		}
		return
	}
	for _, item := range list {
		text := asText(item)
		switch {
		case at.name() != "args":
			at.item = text
		case strings.HasPrefix(text, "-"): // Any other word belongs to the flag before it.
			at.item, _, _ = strings.Cut(text, "=")
		}
		all[at] += present + text
	}
}

// joinCommand moves all but the program from a container's command to its arguments, where they mean the same.
func joinCommand(fields Values) Values {
	command, _ := fields["command"].([]any)
	if len(command) == 0 {
		return fields
	}
	args, _ := fields["args"].([]any)
	return with(with(fields, key{"command"}, command[0]), key{"args"}, slices.Concat(command[1:], args))
}

// differing returns the fields that two sets of facts do not agree on.
func differing(a, b facts) []field {
	var fields []field
	for f, text := range a {
		if b[f] != text {
			fields = append(fields, f)
		}
	}
	for f := range b {
		if a[f] == "" {
			fields = append(fields, f)
		}
	}
	return fields
}

// describeFields names fields without their content, in order. Each starts with what prefix returns for it.
func describeFields(fields []field, prefix func(field) string) []string {
	var names []string
	for _, f := range fields {
		name := prefix(f) + strings.TrimPrefix(f.path, "spec.template.spec.")
		if f.isFlag() && strings.HasPrefix(f.item, "--") { // A short flag may have its value in the same word.
			name += "[" + strings.Fields(f.item)[0] + "]"
		}
		names = append(names, name)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

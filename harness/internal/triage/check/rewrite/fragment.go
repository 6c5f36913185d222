package rewrite

import (
	"strings"

	"github.com/ccm-repro/ccm-repro/harness/internal/text/yamledit"
)

// A fragment is a value that is written somewhere in a file.
type fragment struct {
	file  *file
	value any
	// rewrite returns the text of the file with another value in that place.
	rewrite func(value any) (string, error)
}

func (d *Draft) documents(f *file) ([]fragment, error) {
	asText := func(text any) (string, error) { return text.(string), nil }
	return fragment{file: f, value: d.text(f), rewrite: asText}.documents()
}

// documents reads a fragment that is text, such as a whole file or an inline patch.
func (f fragment) documents() ([]fragment, error) {
	text := f.text()
	values, err := yamledit.Values(text)
	documents := make([]fragment, len(values))
	for i, value := range values {
		rewrite := func(value any) (string, error) {
			edited, err := yamledit.Replace(text, i, value)
			if err != nil {
				return "", err
			}
			return f.rewrite(edited)
		}
		documents[i] = fragment{f.file, value, rewrite}
	}
	return documents, err
}

// part is the fragment at a path within this one. It need not exist yet.
func (f fragment) part(path ...any) fragment {
	rewrite := func(value any) (string, error) { return f.rewrite(with(f.value, path, value)) }
	return fragment{f.file, at(f.value, path), rewrite}
}

// text is empty for anything but text.
func (f fragment) text(path ...any) string {
	text, _ := at(f.value, path).(string)
	return text
}

// items is empty for anything but a list.
func (f fragment) items() []fragment {
	list, _ := f.value.([]any)
	items := make([]fragment, len(list))
	for i := range list {
		items[i] = f.part(i)
	}
	return items
}

// flatten replaces each List with its items.
func flatten(fragments []fragment) []fragment {
	var all []fragment
	for _, f := range fragments {
		if strings.HasSuffix(f.text("kind"), "List") {
			all = append(all, flatten(f.part("items").items())...)
		} else {
			all = append(all, f)
		}
	}
	return all
}

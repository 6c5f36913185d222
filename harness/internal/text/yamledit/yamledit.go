// Package yamledit changes the text of YAML or JSON so that it has another value, and leaves every other line as it is.
//
// A value is nil, a bool, an int64, a float64, a string, a []any or a map[string]any.
package yamledit

import (
	"errors"
	"reflect"
	"slices"
	"strings"
)

// maxSteps is far more than any real change takes.
const maxSteps = 200

var errLayout = errors.New("its layout is one that cannot be edited in place")

// Values returns the value of each document that is not empty. They share what their aliases share, so do not change them.
func Values(text string) ([]any, error) {
	roots, err := parse(text)
	return valuesOf(roots), err
}

// Replace returns the text in which a document, counted as by Values, has the wanted value.
// It makes one small change at a time, and reads the text again after each.
func Replace(text string, document int, wanted any) (string, error) {
	roots, err := parse(text)
	if err != nil {
		return "", err
	}
	all := valuesOf(roots)
	all[document] = wanted
	e := editor{text: text}
	for range maxSteps {
		if reflect.DeepEqual(valuesOf(roots), all) {
			return e.text, nil
		}
		e.root = roots[document]
		if reflect.DeepEqual(e.root.value, wanted) {
			break
		}
		splices, err := e.firstChange(e.root, wanted)
		if err != nil {
			return "", err
		}
		e.apply(splices)
		roots, err = parse(e.text)
		if err != nil || len(roots) != len(all) {
			break
		}
	}
	return "", errLayout
}

// Format writes a mapping or a list that is not empty as a new document, with no line break at its end.
func Format(value any) string {
	return strings.Join(defaultStyle().block(value), "\n")
}

// An editor has a text, and the tree of the document that is being changed.
type editor struct {
	text string
	root *node
	// changedAnchor names an anchor whose value has been changed, if there is one.
	changedAnchor string
}

// A splice puts text in the place of the bytes from start to end.
type splice struct {
	start, end int
	text       string
}

// apply takes splices in the order of the text.
func (e *editor) apply(splices []splice) {
	for _, s := range slices.Backward(splices) {
		e.text = e.text[:s.start] + s.text + e.text[s.end:]
	}
}

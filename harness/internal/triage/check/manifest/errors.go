package manifest

import (
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// A fieldError is a mistake at a path within an object. Only the object's origin can give it a line.
type fieldError struct {
	path    []any
	message string
}

func fieldErrorf(path []any, format string, args ...any) *fieldError {
	return &fieldError{path, fmt.Sprintf(format, args...)}
}

// under returns the error with its path as the parent node sees it.
func (f *fieldError) under(step any) *fieldError {
	return &fieldError{slices.Insert(f.path, 0, step), f.message}
}

// in returns the error with its file and line.
func (f *fieldError) in(object *yaml.Node, from origin) error {
	locate := from(object)
	return fmt.Errorf("%s: %s", locate(f.path), f.message)
}

// formatPath writes a path as spec.containers[0].image.
func formatPath(path []any) string {
	var text strings.Builder
	for _, step := range path {
		if index, ok := step.(int); ok {
			fmt.Fprintf(&text, "[%d]", index)
		} else {
			fmt.Fprintf(&text, ".%s", step)
		}
	}
	return strings.TrimPrefix(text.String(), ".")
}

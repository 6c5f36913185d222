// Package bom turns the bytes of a user's file into UTF-8 text.
package bom

import (
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// NewReader removes a byte order mark, and decodes UTF-16 if the mark says so. Other input passes unchanged.
func NewReader(source io.Reader) io.Reader {
	return transform.NewReader(source, unicode.BOMOverride(transform.Nop))
}

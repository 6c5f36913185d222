package scenario

import (
	"bytes"
	"maps"
	"regexp"
	"slices"
)

// podAddress matches the start of one, also as a regular expression would spell it.
var podAddress = regexp.MustCompile(`\b10\W{1,4}244\b`)

// NamesPodRange reports whether the scenario may rely on which part of the pod network a node gets.
func (s *Scenario) NamesPodRange() bool {
	files, err := Write(s)
	return err != nil || slices.ContainsFunc(slices.Collect(maps.Values(files)), func(text []byte) bool {
		return podAddress.Match(bytes.ReplaceAll(text, []byte("10.244.0.0/16"), nil))
	})
}

package scenario

import (
	"bytes"
	"regexp"
)

// podAddress matches the start of an address in the pod network, even where a regular expression spells it.
var podAddress = regexp.MustCompile(`\b10\W{1,4}244\b`)

// NamesPodRange reports whether the scenario may rely on which part of the pod network a node gets.
func (s *Scenario) NamesPodRange() bool {
	files, err := Write(s)
	if err != nil {
		return true // That is the safe answer, since it only costs a plain boot.
	}
	for _, text := range files {
		// Naming the whole network says nothing about any node's part of it.
		text = bytes.ReplaceAll(text, []byte("10.244.0.0/16"), nil)
		if podAddress.Match(text) {
			return true
		}
	}
	return false
}

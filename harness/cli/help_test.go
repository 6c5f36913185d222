package cli

import (
	"strings"
	"testing"
)

func TestEveryCommandHasAnExample(t *testing.T) {
	for _, cmd := range newRoot().Commands() {
		if !strings.Contains(cmd.Example, "repro "+cmd.Name()) {
			t.Errorf("the help of %s has no example of it", cmd.Name())
		}
	}
}

package run

import (
	"slices"
	"testing"

	"github.com/ccm-repro/ccm-repro/harness/internal/lab/scenario"
)

func TestSideBySideTheLargestStartFirstAndInstallersAlternate(t *testing.T) {
	all := sized(1, 2, 2, 2, 2, 2, 3)
	all[2].Installer, all[3].Installer = &scenario.Installer{}, &scenario.Installer{}
	given := []int{0, 1, 2, 3, 4, 5, 6}
	for name, test := range map[string]struct {
		suite Suite
		want  []int
	}{
		"side by side":  {Suite{Scenarios: all, Parallel: 2}, []int{6, 2, 1, 3, 4, 5, 0}},
		"one at a time": {Suite{Scenarios: all, Parallel: 1}, given},
		"shuffled":      {Suite{Scenarios: all, Parallel: 2, Shuffled: true}, given},
	} {
		if got := test.suite.startingOrder(); !slices.Equal(got, test.want) {
			t.Errorf("%s: got %v, want %v", name, got, test.want)
		}
	}
}

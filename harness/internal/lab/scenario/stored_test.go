package scenario_test

import (
	"maps"
	"os"
	"slices"
	"testing"

	"github.com/ccm-repro/ccm-repro/harness/internal/fixtures"
	"github.com/ccm-repro/ccm-repro/harness/internal/lab/scenario"
)

func TestAScenarioOfVersion1OpensWhole(t *testing.T) {
	const file = "testdata/v1/scenario.yaml"
	stored, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	s, err := scenario.Open(file)
	if err != nil {
		t.Fatal(err)
	}
	written, err := scenario.Write(s)
	if err != nil {
		t.Fatal(err)
	}
	fixtures.WantWhole(t, stored, written["scenario.yaml"])
	if got := slices.Sorted(maps.Keys(s.Files)); !slices.Equal(got, []string{"ccm.yaml", "token"}) {
		t.Errorf("got the files %q", got)
	}
}

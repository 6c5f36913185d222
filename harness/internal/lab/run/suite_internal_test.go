package run

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/ccm-repro/ccm-repro/harness/internal/lab/scenario"
)

// runWithErrors runs the scenarios a, b, c and d in turn. Those that have no error pass.
func runWithErrors(t *testing.T, errorOf map[string]error) (passed []string, results []Result, err error) {
	t.Helper()
	suite := Suite{
		Scenarios: []*scenario.Scenario{{Name: "a"}, {Name: "b"}, {Name: "c"}, {Name: "d"}},
		Announce:  func(*scenario.Scenario) Progress { return nil },
		Finished:  func(result Result) { passed = append(passed, result.Name) },
	}
	runScenario := func(_ context.Context, s *scenario.Scenario, _ Options) (Result, error) {
		return NewResult(s.Name), errorOf[s.Name]
	}
	results, err = suite.runInOrder(t.Context(), suite.startingOrder(), runScenario, Options{})
	return passed, results, err
}

func TestAnImageThatCannotBeHadStopsOnlyItsScenarios(t *testing.T) {
	noGo := fmt.Errorf("prepare: %w", imageError{image: "ccm:v1", err: errors.New("it needs Go")})
	passed, results, err := runWithErrors(t, map[string]error{"a": noGo, "c": noGo})
	if !slices.Equal(passed, []string{"b", "d"}) || len(results) != 4 {
		t.Errorf("%q passed, and there are %d results", passed, len(results))
	}
	if want := "a and c could not be run: prepare: the image ccm:v1: it needs Go"; fmt.Sprint(err) != want {
		t.Errorf("got %v, want %s", err, want)
	}
}

func TestAFaultOfTheMachineStopsASuite(t *testing.T) {
	noEngine := errors.New("no engine")
	passed, results, err := runWithErrors(t, map[string]error{"b": noEngine})
	if !slices.Equal(passed, []string{"a"}) || len(results) != 2 || !errors.Is(err, noEngine) {
		t.Errorf("%q passed, and there are %d results and %v", passed, len(results), err)
	}
}

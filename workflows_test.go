package repro_test

import (
	"go/version"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/mod/modfile"
	"sigs.k8s.io/yaml"
)

type usedAction struct {
	Uses string
	With map[string]any
}

// usedActions returns the steps of a workflow or of a composite action.
func usedActions(t *testing.T, file string) []usedAction {
	t.Helper()
	var parsed struct {
		Runs struct{ Steps []usedAction }
		Jobs map[string]struct{ Steps []usedAction }
	}
	if err := yaml.Unmarshal([]byte(read(file)), &parsed); err != nil {
		t.Fatal(err)
	}
	steps := parsed.Runs.Steps
	for _, job := range parsed.Jobs {
		steps = append(steps, job.Steps...)
	}
	return steps
}

func TestGitHubBuildsWithTheNewestPatchOfTheModulesGo(t *testing.T) {
	module, err := modfile.Parse("go.mod", []byte(read("go.mod")), nil)
	if err != nil {
		t.Fatal(err)
	}
	minor := strings.TrimPrefix(version.Lang("go"+module.Go.Version), "go")
	workflows, err := filepath.Glob(".github/workflows/*.yaml")
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range append(workflows, "action.yml") {
		setUps := 0
		for _, step := range usedActions(t, file) {
			if !strings.HasPrefix(step.Uses, "actions/setup-go@") {
				continue
			}
			setUps++
			if step.With["go-version"] != minor || step.With["check-latest"] != true {
				t.Errorf("%s sets Go up with %v; want go-version %q and check-latest", file, step.With, minor)
			}
		}
		if setUps == 0 {
			t.Errorf("%s does not set Go up", file)
		}
	}
}

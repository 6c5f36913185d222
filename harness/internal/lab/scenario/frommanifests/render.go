package frommanifests

import (
	"bytes"
	_ "embed" // The template is a file of its own, so that it reads as the result does.
	"errors"
	"strings"
	"text/template"

	"go.yaml.in/yaml/v3"

	"github.com/ccm-repro/ccm-repro/harness/internal/lab/scenario"
	"github.com/ccm-repro/ccm-repro/harness/internal/text/plain"
)

//go:embed scenario.yaml.tmpl
var scenarioTemplate string

// renderScenario writes scenario.yaml, with comments on what was done and what to change.
func renderScenario(s *scenario.Scenario, archives, removed []string) ([]byte, error) {
	parsed, err := template.New("").Funcs(template.FuncMap{"field": yamlField, "oneLine": oneLine}).Parse(scenarioTemplate)
	if err != nil {
		return nil, err
	}
	var text bytes.Buffer
	err = parsed.Execute(&text, struct {
		*scenario.Scenario
		Archives, Removed []string
	}{s, archives, removed})
	return text.Bytes(), err
}

// yamlField writes one field of the top level.
func yamlField(name string, value any) (string, error) {
	var text strings.Builder
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	err := errors.Join(encoder.Encode(map[string]any{name: value}), encoder.Close())
	return strings.TrimSuffix(text.String(), "\n"), err
}

// oneLine keeps a user's text inside a comment.
func oneLine(text string) string { return strings.Join(strings.Fields(plain.Text(text)), " ") }

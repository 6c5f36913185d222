package scenario_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
	"sigs.k8s.io/yaml"

	"github.com/ccm-repro/ccm-repro/harness/internal/lab/scenario"
	"github.com/ccm-repro/ccm-repro/scenarios"
)

// publishedSchema reads the schema back from its JSON, as an editor does.
func publishedSchema(t *testing.T) *jsonschema.Resolved {
	t.Helper()
	text, err := scenario.Schema()
	if err != nil {
		t.Fatal(err)
	}
	var schema jsonschema.Schema
	if err := json.Unmarshal(text, &schema); err != nil {
		t.Fatal(err)
	}
	resolved, err := schema.Resolve(nil)
	if err != nil {
		t.Fatal(err)
	}
	return resolved
}

func validate(t *testing.T, schema *jsonschema.Resolved, text string) error {
	t.Helper()
	var document any
	if err := yaml.Unmarshal([]byte(text), &document); err != nil {
		t.Fatal(err)
	}
	return schema.Validate(document)
}

func TestBuiltInScenariosFitTheSchema(t *testing.T) {
	schema := publishedSchema(t)
	for _, name := range scenario.Names() {
		text, err := scenarios.FS.ReadFile(name + "/scenario.yaml")
		if err != nil {
			t.Fatal(err)
		}
		if err := validate(t, schema, string(text)); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestSchemaIsDescribedByTheTypesComments(t *testing.T) {
	root := publishedSchema(t).Schema()
	for name, definition := range root.Definitions {
		if definition.Description == "" {
			t.Errorf("%s has no description; give the type a comment in scenario.go", name)
		}
	}
	if root.Definitions["Node"].Properties["files"].Description == "" {
		t.Error("a field's comment was lost")
	}
}

func TestSchemaAndLoaderAgree(t *testing.T) {
	const check, step, token = "taintedNodes: 1", "apply: ccm.yaml", "token: t"
	schema := publishedSchema(t)
	for name, test := range map[string]struct {
		old, new string
		valid    bool
	}{
		"a number for text":       {token, "token: 123", true},
		"a boolean for a pattern": {check, "cloud: {path: '{.a}', matches: true}", true},
		"a duration":              {token, token + ", signInDelay: 1m0.5s", true},
		"no time":                 {token, token + ", signInDelay: 0", true},
		"a script on nodes":       {step, "{run: ls, nodes: [node-1]}", true},
		"an awaited check":        {step, "await: {taintedNodes: 0}", true},
		"an expectation of wait":  {"symptom:", "wait: {for: Pod a/b, expect: passes}\n    symptom:", true},

		"an unknown outcome":       {"symptom:", "wait: {expect: hangs}\n    symptom:", false},
		"another version":          {"ccm-repro/v1", "ccm-repro/v2", false},
		"an unknown field":         {"faults:", "fault:", false},
		"an unknown inner field":   {token, token + ", tokn: t", false},
		"a field that is not YAML": {"faults:", "name: x\nfaults:", false},
		"a missing field":          {"summary: It hangs.\n", "", false},
		"a missing inline field":   {check, "cloud: {path: '{.a}'}", false},
		"nothing for text":         {"It hangs.", "", false},
		"a list for text":          {"It hangs.", "[a]", false},
		"text for a list":          {"faults:", "differences: a\nfaults:", false},
		"text for a boolean":       {"faults:", "hypothesis: maybe\nfaults:", false},
		"a list in a map":          {"faults:", "cluster: {nodes: [{role: control-plane, labels: {a: [b]}}]}\nfaults:", false},
		"an unknown choice":        {"faults:", "cluster: {cni: calico}\nfaults:", false},
		"an unknown cause":         {"unknown-flag", "unknown-flg", false},
		"a provider in capitals":   {"zork", "Zork", false},
		"a negative count":         {check, "taintedNodes: -1", false},
		"a fraction":               {check, "taintedNodes: 1.5", false},
		"no pending pods":          {check, "pendingPods: 0", false},
		"a duration with no unit":  {token, token + ", signInDelay: 30", false},
		"a negative duration":      {token, token + ", signInDelay: -1s", false},
		"an object with no kind":   {"Deployment kube", "kube", false},
		"a path with no braces":    {check, "cloud: {path: .a, matches: b}", false},
		"no symptom":               {"\n      - " + check, " []", false},
		"an empty check":           {check, "{}", false},
		"two checks in one":        {check, "{taintedNodes: 1, pendingPods: 1}", false},
		"an empty step":            {step, "{}", false},
		"two steps in one":         {step, "{apply: ccm.yaml, run: ls}", false},
		"nodes with no script":     {step, "{apply: ccm.yaml, nodes: [node-1]}", false},
	} {
		t.Run(name, func(t *testing.T) {
			text := strings.Replace(sound, test.old, test.new, 1)
			if text == sound {
				t.Fatalf("the scenario has no %q", test.old)
			}
			_, byLoader := open(t, text, manifest)
			bySchema := validate(t, schema, text)
			if (bySchema == nil) != test.valid || (byLoader == nil) != test.valid {
				t.Errorf("want valid = %v\nschema: %v\nloader: %v", test.valid, bySchema, byLoader)
			}
		})
	}
}

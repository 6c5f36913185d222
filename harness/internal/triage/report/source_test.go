package report_test

import (
	"strings"
	"testing"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/chartvalues"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/remedy"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/report"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/report/reporttest"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/source"
)

func planWithAdvice(advice source.Advice) string {
	found := reporttest.MissingToleration(cause.Position{})
	advice.Owner = "the Helm release zork"
	advice.Objects = []object.Ref{found.Object}
	change := remedy.Change{Object: found.Object, Action: remedy.Patch, Patch: []byte(`{"spec":{"paused":false}}`)}
	chosen := remedy.Option{Fix: reporttest.Tolerate, Changes: []remedy.Change{change}}
	var out strings.Builder
	report.New(&out).Plan(remedy.Plan{Cause: found, Options: []remedy.Option{chosen}, Owner: advice.Owner, Source: &advice}, chosen)
	return out.String()
}

func TestValuesTakeThePlaceOfThePatch(t *testing.T) {
	got := planWithAdvice(source.Advice{
		Chart: "zork 1.0.0",
		Settings: []chartvalues.Setting{
			{Action: chartvalues.Set, Path: []any{"secret", "name"}, Value: "cloud"},
			{Action: chartvalues.Remove, Path: []any{"args", 1}},
		},
		Instruction: "Upgrade it.",
		Command:     `helm upgrade zork --kube-token="$TOKEN"`,
	})
	const want = `  With these values, the chart zork 1.0.0 renders the fix and no other change:
    secret:
      name: cloud
    # In your own values, remove args[1]
  Upgrade it.
    helm upgrade zork --kube-token="$TOKEN"
`
	if !strings.HasSuffix(got, want) || strings.Contains(got, "paused") {
		t.Errorf("got\n%s", got)
	}
}

func TestWithoutValuesThePlanHasThePatchAndTheReason(t *testing.T) {
	got := planWithAdvice(source.Advice{Unavailable: "helm is not on the PATH"})
	if !strings.HasSuffix(got, "      paused: false\n  No values are offered: helm is not on the PATH.\n") {
		t.Errorf("got\n%s", got)
	}
}

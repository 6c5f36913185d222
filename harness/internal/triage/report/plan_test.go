package report_test

import (
	"strings"
	"testing"

	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/remedy"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/report"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/report/reporttest"
)

func TestAPlanEndsWithWhatTheChosenFixDoesToPods(t *testing.T) {
	for afterwards, want := range map[string]string{
		"":                              "+new\n",
		"Afterwards, pods are deleted.": "+new\n\n! Afterwards, pods are deleted.\n",
	} {
		change := remedy.Change{Object: reporttest.CCM, Action: remedy.Patch, Diff: "--- a\n+++ a\n+new\n"}
		chosen := remedy.Option{Fix: reporttest.Tolerate, Changes: []remedy.Change{change}, Afterwards: afterwards}
		other := remedy.Option{Fix: cause.Fix{ID: cause.UseHostNetwork}, Afterwards: "This is not applied."}
		plan := remedy.Plan{Cause: reporttest.MissingToleration(cause.Position{}), Options: []remedy.Option{other, chosen}}
		var out strings.Builder
		report.New(&out).Plan(plan, chosen)
		if got := out.String(); !strings.HasSuffix(got, want) || strings.Contains(got, other.Afterwards) {
			t.Errorf("got\n%s\nwant it to end in\n%s", got, want)
		}
	}
}

func TestAPlanShowsTheSizeOfASecretsValue(t *testing.T) {
	const sizes = "+data:\n+  token: (13 bytes)\n+  password: (8 bytes)\n   api-key: (1024 bytes)\n"
	change := remedy.Change{Object: reporttest.CCM, Action: remedy.Create, Diff: "--- a\n+++ a\n" + sizes + "+  password: (hunter22)\n"}
	chosen := remedy.Option{Fix: reporttest.Tolerate, Changes: []remedy.Change{change}}
	plan := remedy.Plan{Cause: reporttest.MissingToleration(cause.Position{}), Options: []remedy.Option{chosen}}
	var out strings.Builder
	report.New(&out).Plan(plan, chosen)
	if got := out.String(); !strings.Contains(got, sizes) || strings.Contains(got, "hunter22") {
		t.Errorf("got\n%s\nwant it to have\n%s\nand no password", got, sizes)
	}
}

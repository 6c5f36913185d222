package report_test

import (
	"strings"
	"testing"

	"github.com/ccm-repro/ccm-repro/harness/internal/triage/check"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/report"
)

func TestANullIsToBeDeletedFromAChartsOwnValues(t *testing.T) {
	for want, port := range map[string]any{
		"Put these in its values.yaml, or in a last file": "0",
		"delete each key that is null here":               nil,
	} {
		values := map[string]any{"flags": map[string]any{"port": port}}
		var out strings.Builder
		report.New(&out).Fixed(check.Fixed{Charts: []check.ChartFix{{Chart: "ccm", Values: values}}})
		if !strings.Contains(out.String(), want) {
			t.Errorf("got\n%s", out.String())
		}
	}
}

func TestWhatIsLeftIsToldFromWhatWasFixed(t *testing.T) {
	var out strings.Builder
	report.New(&out).Fixed(check.Fixed{
		Repairs: []check.Repair{{ID: "missing-toleration", Summary: "Tolerate the cloud's taint"}},
		Unfixed: []check.Unfixed{
			{ID: "missing-toleration", Summary: "it fits only a worker", Reason: "it is only a warning"},
			{ID: "dns-deadlock"},
		},
	})
	for _, want := range []string{"left another missing-toleration", "it fits only a worker", "it is only a warning", "left dns-deadlock"} {
		if !strings.Contains(out.String(), want) {
			t.Errorf("want %q in\n%s", want, out.String())
		}
	}
}

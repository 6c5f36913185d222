package report_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"

	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/report"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/report/reporttest"
)

// sarifResults returns the results of a report that fits the SARIF schema, and has what code scanning requires.
func sarifResults(t *testing.T, v cause.Verdict) []*sarif.Result {
	t.Helper()
	log, err := sarif.FromString(reporttest.Render(t, report.SARIF, v), sarif.WithStrictValidation())
	if err != nil {
		t.Fatal(err)
	}
	if err := log.Validate(); err != nil {
		t.Fatal(err)
	}
	for _, result := range log.Runs[0].Results {
		rule := log.Runs[0].Tool.Driver.Rules[result.RuleIndex]
		if *rule.ID != *result.RuleID || *rule.Help.Text == "" || *result.Locations[0].PhysicalLocation.Region.StartLine < 1 {
			t.Errorf("%s lacks its rule or its line", *result.RuleID)
		}
	}
	return log.Runs[0].Results
}

func TestSARIFHasEachFinding(t *testing.T) {
	results := sarifResults(t, checkVerdict())
	var got []string
	for _, result := range results {
		got = append(got, *result.RuleID+" "+result.Level)
	}
	want := []string{"missing-toleration error", "cni-deadlock warning", "config-object-missing note", "dns-deadlock note"}
	if !slices.Equal(got, want) {
		t.Fatalf("got %q", got)
	}
	if len(results[0].Suppressions) != 0 || len(results[3].Suppressions) != 1 {
		t.Error("only the ignored cause should be suppressed")
	}
	if line := *results[0].Locations[0].PhysicalLocation.Region.StartLine; line != 7 {
		t.Errorf("the first cause is at line %d, not 7", line)
	}
	reporttest.WantInOrder(t, *results[0].Message.Text,
		"Deployment kube-system/ccm: It does not",
		"Patch:\nkind: Deployment\nspec:\n  replicas: 1",
	)
	reporttest.WantInOrder(t, *results[0].Message.Markdown, "```yaml\nkind: Deployment\n")
}

func TestSARIFWithNoCause(t *testing.T) {
	reporttest.WantInOrder(t, reporttest.Render(t, report.SARIF, cause.Verdict{Status: cause.Healthy}), `"results": []`)
	results := sarifResults(t, inconclusiveVerdict())
	if len(results) != 1 || *results[0].RuleID != "inconclusive" {
		t.Fatalf("got %+v", results)
	}
	reporttest.WantInOrder(t, *results[0].Message.Text, "Too little", "rbac-denied", "the logs", "kubectl logs")
}

func TestSARIFKeepsTextAsText(t *testing.T) {
	v := verdictFilledWith("{0} [a](1)\x1b[31m\x00")
	reporttest.WantInOrder(t, *sarifResults(t, v)[0].Message.Text, "→ {{0}} [a] (1)\n")
}

func TestSARIFLocations(t *testing.T) {
	folder, link := t.TempDir(), filepath.Join(t.TempDir(), "link")
	if err := os.Symlink(folder, link); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(folder, "real.yaml"), nil, 0o600); err != nil {
		t.Fatal(err)
	}
	t.Chdir(link)
	for file, want := range map[string]string{
		"./a/../b/c.yaml":     "b/c.yaml",
		link + "/a.yaml":      "a.yaml",
		folder + "/real.yaml": "real.yaml",
		"a:b #1?%é.yaml":      "a%3Ab%20%231%3F%25%C3%A9.yaml",
		"..a.yaml":            "..a.yaml",
		"/else where/a.yaml":  "file:///else%20where/a.yaml",
		"<stdin>":             "%3Cstdin%3E",
		"":                    "%3Cmanifests%3E",
	} {
		c := reporttest.MissingToleration(cause.Position{File: file})
		result := sarifResults(t, cause.Verdict{Status: cause.Broken, Causes: []cause.Cause{c}})[0]
		if got := *result.Locations[0].PhysicalLocation.ArtifactLocation.URI; got != want {
			t.Errorf("%q: got %s, want %s", file, got, want)
		}
	}
}

func TestSARIFFingerprints(t *testing.T) {
	fingerprints := func(causes ...cause.Cause) (all []string) {
		for _, result := range sarifResults(t, cause.Verdict{Status: cause.Broken, Causes: causes}) {
			all = append(all, result.PartialFingerprints["ccmRepro/v1"])
		}
		return all
	}
	first := reporttest.MissingToleration(cause.Position{File: "a.yaml", Line: 1})
	moved := reporttest.MissingToleration(cause.Position{File: "./a.yaml", Line: 9})
	moved.Summary = "Reworded."
	other := first
	other.Object.Name = "other"
	before := fingerprints(other, first, first)
	if before[0] == before[1] || before[1] == before[2] || fingerprints(moved)[0] != before[1] {
		t.Errorf("each finding should have its own, which a move leaves alone: %v, then %v", before, fingerprints(moved))
	}
}

package diagnose_test

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/report"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/snapshot"
)

func denialOf(user string) string {
	return `E0102 03:04:05.000001 1 node_controller.go:1] cloud provider: nodes is forbidden: User "` + user +
		`" cannot patch resource "nodes"`
}

func TestRedactionDamagesNoCommand(t *testing.T) {
	const want = "kubectl create clusterrolebinding anonymous-nodes --clusterrole=anonymous-nodes --user=system:anonymous"
	for _, password := range []string{"", "kubectl", "clusterrolebinding"} {
		verdict := diagnose.Run(&snapshot.Snapshot{Lines: []string{"password=" + password, denialOf("system:anonymous")}})
		if steps := verdict.Causes[0].Fixes[0].Steps; !slices.Contains(steps, want) {
			t.Errorf("with the password %q, the steps are %q", password, steps)
		}
		var text, page bytes.Buffer
		report.New(&text).Verdict(verdict)
		if err := report.VerdictMarkdown(&page, verdict); err != nil {
			t.Fatal(err)
		}
		if !strings.Contains(text.String(), want) || !strings.Contains(page.String(), want) {
			t.Errorf("with the password %q, it prints\n%s%s", password, &text, &page)
		}
	}
}

func TestACredentialIsNotPutIntoACommand(t *testing.T) {
	const want = "kubectl create clusterrolebinding REDACTED-nodes --clusterrole=REDACTED-nodes --user=REDACTED"
	verdict := diagnose.Run(&snapshot.Snapshot{Lines: []string{"password=swordfish", denialOf("swordfish")}})
	if steps := verdict.Causes[0].Fixes[0].Steps; !slices.Contains(steps, want) || verdict.Summary != "REDACTED may not patch nodes" {
		t.Errorf("got %q and %q", verdict.Summary, steps)
	}
}

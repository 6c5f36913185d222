package report_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/report"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/report/reporttest"
)

func TestAnnotations(t *testing.T) {
	workspace := t.TempDir()
	if err := os.Mkdir(filepath.Join(workspace, "deploy"), 0o700); err != nil {
		t.Fatal(err)
	}
	t.Setenv("GITHUB_WORKSPACE", workspace)
	t.Chdir(filepath.Join(workspace, "deploy"))
	warning := func(file string, line int, summary string) cause.Verdict {
		return cause.Verdict{Status: cause.Healthy, Causes: []cause.Cause{
			{ID: diagnose.CNIDeadlock, Severity: cause.Warning, Summary: summary, Position: cause.Position{File: file, Line: line}},
		}}
	}
	for _, test := range []struct {
		verdict cause.Verdict
		want    string
	}{
		{cause.Verdict{Status: cause.Healthy}, ""},
		{
			warning("a,b::%\n", 2, "1%0A, a\r\n::error::b"),
			"::warning file=deploy/a%2Cb%3A%3A%25%0A,line=2,title=cni-deadlock::1%250A, a%0A::error::b\n",
		},
		{warning("/elsewhere/a", 0, "b"), "::warning file=/elsewhere/a,title=cni-deadlock::b\n"},
		{warning("<stdin>", 3, "b"), "::warning title=cni-deadlock::<stdin>:3: b\n"},
		{
			inconclusiveVerdict(),
			"::error title=inconclusive::Too little was seen.%0ACould be: rbac-denied%0ANot seen: the logs%0ANext: kubectl logs\n",
		},
	} {
		var out strings.Builder
		report.AnnotateVerdict(&out, test.verdict)
		if out.String() != test.want {
			t.Errorf("got  %q\nwant %q", out.String(), test.want)
		}
	}

	var out strings.Builder
	report.AnnotateVerdict(&out, checkVerdict())
	reporttest.WantInOrder(t, out.String(),
		"::error file=deploy/ccm.yaml,line=7,title=missing-toleration::Deployment kube-system/ccm: ", "Patch:%0Akind: Deployment",
		"\n::warning title=cni-deadlock::", "\n::notice file=deploy/ccm.yaml,line=7,title=config-object-missing::")
	if lines := strings.Count(out.String(), "\n"); lines != 3 {
		t.Errorf("an ignored cause is annotated:\n%s", out.String())
	}
}

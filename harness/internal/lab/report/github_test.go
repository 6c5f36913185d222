package report_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ccm-repro/ccm-repro/harness/internal/lab/report"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/report/reporttest"
)

func TestAnnotations(t *testing.T) {
	workspace := t.TempDir()
	if err := os.Mkdir(filepath.Join(workspace, "deploy"), 0o700); err != nil {
		t.Fatal(err)
	}
	t.Setenv("GITHUB_WORKSPACE", workspace)
	t.Chdir(filepath.Join(workspace, "deploy"))

	var out strings.Builder
	report.AnnotateResults(&out, sampleResults())
	reporttest.WantInOrder(t, "\n"+out.String(),
		"\n::error file=deploy/ccm.yaml,line=7,title=bad failed::it hung%0Afor long",
		"\n::error title=unrun could not be run::no engine\n",
	)
	if lines := strings.Count(out.String(), "\n"); lines != 2 {
		t.Errorf("a run that passed is annotated:\n%s", out.String())
	}
}

package cli

import (
	"strings"
	"testing"

	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
)

// A command could offer the formats of one kind of result, and then write another kind.
func TestAFormatWithNoWriterIsAnError(t *testing.T) {
	for _, name := range []string{"sarif", "absent"} {
		root := newRoot()
		var out strings.Builder
		root.SetOut(&out)
		if err := root.PersistentFlags().Set(outputFlag, name); err != nil {
			t.Fatal(err)
		}
		err := diagnosisOutput.write(root, cause.Verdict{Status: cause.Healthy})
		if err == nil || !strings.Contains(err.Error(), "has no output format") || out.Len() > 0 {
			t.Errorf("-o %s: got the error %v, and the output %q", name, err, out.String())
		}
	}
}

package redact_test

import (
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/redact"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/snapshot"
)

func TestAFolderOfLogsIsCopiedRedacted(t *testing.T) {
	r := redact.For(&snapshot.Snapshot{Values: []snapshot.Value{{Kind: object.Secret, Key: "password", Text: "swordfish"}}})
	target := t.TempDir()
	err := r.CopyFolder(t.Context(), fstest.MapFS{
		"node/kubelet.log": {Data: []byte("refused swordfish\nEnvVar{Name:REGION,Value:north,ValueFrom:nil,}\n")},
		"node/old.log.gz":  {Data: []byte("\x1f\x8b\x08\x00")},
	}, target)
	if err != nil {
		t.Fatal(err)
	}
	files, err := filepath.Glob(filepath.Join(target, "node", "*"))
	if err != nil || len(files) != 1 {
		t.Fatalf("got %v, %v", files, err)
	}
	got, err := os.ReadFile(files[0])
	if want := "refused REDACTED\nEnvVar{Name:REGION,Value:REDACTED,ValueFrom:nil,}\n"; err != nil || string(got) != want {
		t.Errorf("got %q, %v", got, err)
	}
}

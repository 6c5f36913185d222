package input_test

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"io"
	"os"
	"testing"

	"github.com/ccm-repro/ccm-repro/harness/internal/fixtures"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/snapshot"
)

// These are files as users have stored them. Unlike the recordings, they are never written anew.
func TestASnapshotOfVersion1OpensWhole(t *testing.T) {
	for _, file := range []string{"testdata/snapshot-v1.json.gz", storedSnapshot} {
		compressed := bytes.NewReader(must(os.ReadFile(file)))
		stored := must(io.ReadAll(must(gzip.NewReader(compressed))))
		opened := snapshot.File{APIVersion: snapshot.FileVersion, Snapshot: open(t, file)}
		fixtures.WantWhole(t, stored, must(json.Marshal(opened)))
	}
}

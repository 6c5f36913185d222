package input_test

import (
	"bytes"
	"encoding/json"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/bundle"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/input"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/redact"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/snapshot"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/workloads"
)

// A release that had no field for refusals wrote these two files. Never write them again.
const (
	storedSnapshot = "testdata/refused-snapshot-v1.json.gz"
	storedBundle   = "testdata/refused-bundle-v1.tar.gz"
)

var storedRefusals = []snapshot.Refusal{
	{Kind: object.Pod, Allowed: []snapshot.Scope{{Namespace: "kube-system"}, {Namespace: "default"}}},
	{Kind: object.Node},
}

func open(t *testing.T, inputs ...string) *snapshot.Snapshot {
	t.Helper()
	return must(input.Read(t.Context(), inputs, strings.NewReader("some pasted text"), workloads.Suspects()))
}

func wantStoredRefusals(t *testing.T, s *snapshot.Snapshot) {
	t.Helper()
	if !reflect.DeepEqual(s.Refusals, storedRefusals) {
		t.Errorf("got the refusals %v, want %v", s.Refusals, storedRefusals)
	}
	if !s.SecretUnread {
		t.Error("the refused Secret is not recorded")
	}
}

func TestRefusalsInStoredFilesAreMigrated(t *testing.T) {
	wantUnseen := []string{
		"pods outside the namespaces [kube-system default]: this user may not list them",
		"nodes: this user may not list them",
		"Secret kube-system/cloud: this user may not get it",
	}
	for _, inputs := range [][]string{{storedSnapshot}, {storedBundle}, {storedSnapshot, "-"}, {storedBundle, "-"}} {
		s := open(t, inputs...)
		wantStoredRefusals(t, s)
		if !s.Hides(object.Node, "") || !s.Hides(object.Pod, "shop") {
			t.Errorf("%s: what was refused is not hidden", inputs)
		}
		if s.Hides(object.Pod, "default") || s.Hides(object.Job, "shop") {
			t.Errorf("%s: what was allowed is hidden", inputs)
		}
		verdict := diagnose.Run(s)
		first, _ := verdict.FirstError()
		if first.ID != diagnose.HostFileMissing || first.Confidence != cause.Likely {
			t.Errorf("%s: got %s, %s", inputs, first.ID, first.Confidence)
		}
		if !slices.Equal(verdict.Unseen, wantUnseen) {
			t.Errorf("%s: got %q", inputs, verdict.Unseen)
		}
	}
}

func TestRefusalsAreStoredAsFields(t *testing.T) {
	s := open(t, storedSnapshot)
	s.Unseen = nil
	// Redaction must not take a namespace or a kind for the Secret that has the same text.
	s.Values = []snapshot.Value{{Kind: object.Secret, Key: "namespace", Text: "kube-system"}}
	wantStoredRefusals(t, redact.For(s).Copy(s))

	saved := must(json.Marshal(snapshot.File{APIVersion: snapshot.FileVersion, Snapshot: s}))
	wantStoredRefusals(t, must(input.Read(t.Context(), []string{"-"}, bytes.NewReader(saved), workloads.Suspects())))

	file := filepath.Join(t.TempDir(), "bundle.tar.gz")
	must(0, must(bundle.Make(t.Context(), s, true)).Save(t.Context(), file))
	wantStoredRefusals(t, open(t, file))
}

package bundle_test

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/ccm-repro/ccm-repro/harness/internal/fixtures"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/input"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/snapshot"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/workloads"
)

// This is a file as users have stored it. It has to keep opening, whole, so it is never written anew.
const version1 = "testdata/bundle-v1.tar.gz"

func repack(entries ...entry) []byte {
	var packed bytes.Buffer
	zipped := gzip.NewWriter(&packed)
	writer := tar.NewWriter(zipped)
	for _, e := range entries {
		must(0, writer.WriteHeader(&tar.Header{Name: e.name, Size: int64(len(e.content))}))
		must(io.WriteString(writer, e.content))
	}
	must(0, writer.Close())
	must(0, zipped.Close())
	return packed.Bytes()
}

func inZip(content []byte) []byte {
	var packed bytes.Buffer
	writer := zip.NewWriter(&packed)
	must(must(writer.Create("bundle.tar.gz")).Write(content))
	must(0, writer.Close())
	return packed.Bytes()
}

func TestABundleOfVersion1(t *testing.T) {
	s := must(input.ReadUntrusted(t.Context(), version1, nil, workloads.Suspects()))
	verdict := diagnose.Run(s)
	got := fmt.Sprintln(s.Taken, s.Whole, s.Nodes[0].Name, len(s.Pods), len(s.Deployments), len(s.ReplicaSets), len(s.DaemonSets),
		len(s.Services), len(s.Events), len(s.Logs), s.Pruned) +
		fmt.Sprintln(s.Configs[0].Ref, s.Configs[0].Keys, s.Lines) +
		fmt.Sprintln(causes(verdict), verdict.Causes[0].Object, verdict.Causes[0].Summary)
	const want = `2026-12-25 12:35:53 +0000 UTC true node-1 9 2 2 2 2 9 1 map[]
Secret kube-system/cloud [token] [--- It began after an upgrade.]
broken error:rbac-denied Deployment kube-system/cloud-controller-manager ` +
		`system:serviceaccount:kube-system:cloud-controller-manager may not get leases
`
	if got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

func TestABundleOfVersion1OpensWhole(t *testing.T) {
	evidence := unpack(must(os.ReadFile(version1)))[0]
	opened := snapshot.Bundle{APIVersion: snapshot.BundleVersion, Snapshot: read(t, version1)}
	fixtures.WantWhole(t, []byte(evidence.content), must(json.Marshal(opened)))
}

func TestEveryFormOfABundle(t *testing.T) {
	archive := must(os.ReadFile(version1))
	want := read(t, version1)
	entries := unpack(archive)
	// Neither a report nor a stored verdict is evidence, whatever it says.
	const misleading = "kind: Node\nmetadata: {name: intruder}\n"
	entries[1].content = misleading
	entries[2].content = misleading
	folder := t.TempDir()
	var files []string
	for _, e := range entries {
		files = append(files, filepath.Join(folder, filepath.Base(e.name)))
		must(0, os.WriteFile(files[len(files)-1], []byte(e.content), 0o600))
	}
	edited := entry{entries[0].name, "\ufeff" + strings.ReplaceAll(entries[0].content, "\n", "\r\n")}
	for form, got := range map[string]any{
		"a folder":          read(t, folder),
		"its files":         read(t, files...),
		"in a zip":          must(readBytes(t, inZip(archive))),
		"backwards":         must(readBytes(t, repack(entries[2], entries[1], entries[0]))),
		"edited on Windows": must(readBytes(t, repack(edited))),
	} {
		if !reflect.DeepEqual(got, any(want)) {
			t.Errorf("%s reads differently", form)
		}
	}
}

func TestABundleHasItsOwnClock(t *testing.T) {
	s := fixtures.Load(t, "slow-start.converging")
	s.Nodes[0].Status.Conditions[0].LastHeartbeatTime.Time = s.Taken.AddDate(0, 0, 1) // This node's clock is wrong.
	got := captureAndRead(t, s, false)
	if !got.Taken.Equal(s.Taken) || causes(diagnose.Run(got)) != "converging" {
		t.Errorf("got %v, want %v", got.Taken, s.Taken)
	}
}

func TestADumpsOwnReportIsEvidence(t *testing.T) {
	s := must(readBytes(t, repack(entry{"report.md", "kind: Node\nmetadata: {name: a}\n"})))
	if len(s.Nodes) != 1 {
		t.Errorf("got %+v", s)
	}
}

func TestANewerOrDamagedBundleIsRefused(t *testing.T) {
	archive := must(os.ReadFile(version1))
	entries := unpack(archive)
	with := func(content string) []byte { return repack(entries[2], entry{entries[0].name, content}, entries[1]) }
	newer := strings.Replace(entries[0].content, "bundle/v1", "bundle/v2", 1)
	otherShapes := repack(
		entry{"repro-bundle/nodes.pb", "\x00\x01"},
		entry{entries[0].name, `{"snapshot": [1], "apiVersion": "ccm-repro/bundle/v2"}`},
	)
	flipped := slices.Clone(archive)
	flipped[len(flipped)-6] ^= 1
	const upgrade = `it is a "ccm-repro/bundle/v2", and this repro reads ccm-repro/bundle/v1; upgrade repro`
	for name, test := range map[string]struct {
		content []byte
		want    string
	}{
		"newer":                  {with(newer), upgrade},
		"newer, in a zip":        {inZip(with(newer)), upgrade},
		"newer, of other shapes": {otherShapes, upgrade},
		"without its evidence":   {repack(entries[1:]...), "bundle.json is missing"},
		"half its evidence":      {with(entries[0].content[:5000]), "damaged"},
		"empty evidence":         {with(""), "it is empty"},
		"other text":             {with("hello"), "names no version"},
		"no snapshot":            {with(`{"apiVersion": "ccm-repro/bundle/v1"}`), "damaged"},
		"a null":                 {with(`{"apiVersion": "ccm-repro/bundle/v1", "snapshot": {"pods": [null]}}`), "damaged"},
		"a wrong checksum":       {flipped, "damaged"},
		"truncated, in a zip":    {inZip(archive[:len(archive)/2]), "truncated"},
	} {
		if _, err := readBytes(t, test.content); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%s: got %v, want %q", name, err, test.want)
		}
	}
	for length := len(archive) - 1; length > 2; length -= 97 {
		if _, err := readBytes(t, archive[:length]); err == nil || !strings.Contains(err.Error(), "truncated") {
			t.Errorf("cut at %d bytes: got %v", length, err)
		}
	}
}

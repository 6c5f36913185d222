package run

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"time"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/input"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/redact"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/snapshot"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/workloads"
)

const snapshotTimeout = 15 * time.Second

// buildFolder matches the folder of a file in a stack trace. Recordings are shared, so they must not say where a stand-in was built.
var buildFolder = regexp.MustCompile(`(?m)^\t/.*/`)

func (r *run) record(ctx context.Context, s *snapshot.Snapshot, moment string) error {
	if r.Record == "" {
		return nil
	}
	recording := r.redactor(ctx, s).Copy(s)
	for i, log := range recording.Logs {
		recording.Logs[i].Text = buildFolder.ReplaceAllString(log.Text, "\t")
	}
	return recording.Save(filepath.Join(r.Record, r.scenario.Name+"."+moment+".json.gz"))
}

// redactor knows the credentials of a snapshot, of the scenario's files, and of the Secrets that the suspects use.
func (r *run) redactor(ctx context.Context, s *snapshot.Snapshot) *redact.Redactor {
	withSecrets := *s
	withSecrets.Configs = nil
	withSecrets.Unseen = nil
	withSecrets.Values = slices.Concat(s.Values, valuesIn(ctx, r.scenario.Files))
	if r.cluster.Client != nil {
		ctx, cancel := context.WithTimeout(ctx, snapshotTimeout)
		defer cancel()
		// It fails only at its deadline, and keeps what it has read.
		_ = withSecrets.ReadConfigs(ctx, r.cluster.Typed, workloads.Suspects())
	}
	return redact.For(&withSecrets)
}

// valuesIn returns what may be a credential in a scenario's manifests, and in the files that it puts on nodes.
func valuesIn(ctx context.Context, files map[string][]byte) []snapshot.Value {
	var values []snapshot.Value
	for name, content := range files {
		values = append(values, snapshot.Value{Kind: object.ConfigMap, Key: filepath.Base(name), Text: string(content)})
		read, err := input.Read(ctx, []string{"-"}, bytes.NewReader(content), workloads.Suspects())
		if err == nil { // Not every file is a manifest.
			values = append(values, read.Values...)
		}
	}
	return values
}

// saveArtifacts saves what it can, redacted. What it cannot save is listed beside the last state seen.
func (r *run) saveArtifacts(ctx context.Context, failure error) {
	folder, err := r.makeArtifactsFolder()
	if err != nil {
		r.Progress.Note(fmt.Sprintf("cannot save the evidence: %v; choose a folder with --artifacts", err))
		return
	}
	r.Progress.Note("saving the snapshot, the kind logs and the last state seen in " + folder)
	problems := []error{failure}

	s, err := r.finalSnapshot(ctx)
	redactor := r.redactor(ctx, cmp.Or(s, &snapshot.Snapshot{}))
	if s != nil {
		err = redactor.Copy(s).Save(filepath.Join(folder, "snapshot.json.gz"))
	}
	if err != nil {
		problems = append(problems, fmt.Errorf("there is no snapshot: %w", err))
	}

	err = r.saveKindLogs(ctx, redactor, filepath.Join(folder, "kind-logs"))
	if err != nil {
		problems = append(problems, fmt.Errorf("the kind logs are incomplete: %w", err))
	}

	lastState := redactor.Text(errors.Join(problems...).Error()) + "\n"
	err = os.WriteFile(filepath.Join(folder, "last-state.txt"), []byte(lastState), 0o600)
	if err != nil {
		r.Progress.Note(fmt.Sprintf("cannot save the last state: %v", err))
	}
	r.result.Artifacts = folder
	r.secrets = *redactor
}

func (r *run) makeArtifactsFolder() (string, error) {
	parent := cmp.Or(r.Artifacts, "artifacts")
	folder, err := filepath.Abs(filepath.Join(parent, r.scenario.Name+"-"+r.cluster.Name()))
	if err != nil {
		return "", err
	}
	return folder, os.MkdirAll(folder, 0o750)
}

// finalSnapshot returns no snapshot and no error for a cluster that never had an API server.
func (r *run) finalSnapshot(ctx context.Context) (*snapshot.Snapshot, error) {
	if r.cluster.Client == nil {
		return nil, nil
	}
	ctx, cancel := context.WithTimeout(ctx, snapshotTimeout)
	defer cancel()
	s, _, err := r.snapshotAndDiagnose(ctx)
	return s, err
}

// saveKindLogs has kind write to a private folder, so that nothing unredacted is ever among the artifacts.
func (r *run) saveKindLogs(ctx context.Context, redactor *redact.Redactor, folder string) error {
	raw, err := os.MkdirTemp("", "repro-kind-logs-")
	if err != nil {
		return err
	}
	exportErr := r.cluster.ExportLogs(ctx, raw)
	copyErr := redactor.CopyFolder(ctx, os.DirFS(raw), folder)
	return errors.Join(exportErr, copyErr, os.RemoveAll(raw))
}

package run

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"time"

	"github.com/ccm-repro/ccm-repro/harness/internal/snapshot"
)

const snapshotTimeout = 15 * time.Second

// A stack trace names the folders in which a stand-in was built, and recordings are shared.
var buildFolder = regexp.MustCompile(`(?m)^\t/.*/`)

func (r *run) record(s *snapshot.Snapshot, moment string) error {
	if r.Record == "" {
		return nil
	}
	for i, log := range s.Logs {
		s.Logs[i].Text = buildFolder.ReplaceAllString(log.Text, "\t")
	}
	return s.Save(filepath.Join(r.Record, r.scenario.Name+"."+moment+".json.gz"))
}

// saveArtifacts keeps all that it can. What it cannot is listed beside the last state seen.
func (r *run) saveArtifacts(ctx context.Context, failure error) {
	folder, err := filepath.Abs(filepath.Join(cmp.Or(r.Artifacts, "artifacts"), r.scenario.Name+"-"+r.cluster.Name()))
	if err == nil {
		err = os.MkdirAll(folder, 0o750)
	}
	if err != nil {
		r.Progress.Note(fmt.Sprintf("cannot save the evidence: %v; choose a folder with --artifacts", err))
		return
	}
	r.Progress.Note("saving the snapshot, the kind logs and the last state seen in " + folder)
	problems := []error{failure}
	if r.cluster.Client != nil {
		ctx, cancel := context.WithTimeout(ctx, snapshotTimeout)
		defer cancel()
		s, _, err := r.look(ctx)
		if err == nil {
			err = s.Save(filepath.Join(folder, "snapshot.json.gz"))
		}
		if err != nil {
			problems = append(problems, fmt.Errorf("there is no snapshot: %w", err))
		}
	}
	if err := r.cluster.ExportLogs(ctx, filepath.Join(folder, "kind-logs")); err != nil {
		problems = append(problems, fmt.Errorf("the kind logs are incomplete: %w", err))
	}
	if err := os.WriteFile(filepath.Join(folder, "last-state.txt"), []byte(errors.Join(problems...).Error()+"\n"), 0o600); err != nil {
		r.Progress.Note(fmt.Sprintf("cannot save the last state: %v", err))
	}
	r.result.Artifacts = folder
}

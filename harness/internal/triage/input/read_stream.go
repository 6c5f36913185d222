package input

import (
	"context"
	"io"

	corev1 "k8s.io/api/core/v1"

	"github.com/ccm-repro/ccm-repro/harness/internal/triage/limits"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/snapshot"
)

// ReadStream reads the objects of one file that is open already. Its errors do not name the file.
func ReadStream(ctx context.Context, name string, source io.Reader) (*snapshot.Snapshot, error) {
	noSuspects := func(*corev1.Pod) bool { return false }
	r := newReader(ctx, newCollection(noSuspects, limits.Diagnose))
	if err := r.stream(name, source); err != nil {
		return nil, err
	}
	r.chooseCluster()
	return r.snapshot(), nil
}

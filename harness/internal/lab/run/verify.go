package run

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/snapshot"
)

func (r *run) verify(ctx context.Context) error {
	return r.verifyWithin(ctx, cmp.Or(r.RecoveryTimeout, r.Timeout)+r.scenario.Recovery.StaysUp.Duration)
}

func (r *run) verifyWithin(ctx context.Context, timeout time.Duration) error {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	seen, err := r.recovery.Await(ctx)
	if err != nil {
		return err
	}
	for _, line := range seen {
		r.Progress.Note(line)
	}
	return r.awaitHealthy(ctx)
}

// awaitHealthy may take longer than recovery, because the rules want a container to outlast its last crash.
func (r *run) awaitHealthy(ctx context.Context) error {
	s, _, err := r.awaitStatus(ctx, "the detector to call the recovered cluster healthy", cause.Healthy)
	if err != nil {
		return err
	}
	return r.record(ctx, s, "recovered")
}

// converge verifies a sound cluster, and fails if the diagnosis finds an error in it at any time.
func (r *run) converge(parent context.Context) error {
	group, ctx := errgroup.WithContext(parent)
	watching, stopWatching := context.WithCancel(ctx)
	defer stopWatching()
	var converging *snapshot.Snapshot
	group.Go(func() error {
		defer stopWatching()
		return r.verify(ctx)
	})
	group.Go(func() (err error) {
		converging, err = r.watchForFalseAlarm(watching)
		return err
	})
	if r.Observe != nil {
		group.Go(func() error { return r.Observe(ctx, r.cluster.Kubeconfig(), "") })
	}
	if err := group.Wait(); err != nil {
		return err
	}
	if converging == nil {
		return nil
	}
	return r.record(parent, converging, "converging")
}

// watchForFalseAlarm diagnoses the cluster until ctx ends or an error is found.
// It returns the last snapshot in which the cluster was converging, if it saw one.
func (r *run) watchForFalseAlarm(ctx context.Context) (converging *snapshot.Snapshot, falseAlarm error) {
	// The wait's own error only says that ctx has ended.
	_ = kube.AwaitClosely(ctx, "a false alarm", func(ctx context.Context) error {
		s, verdict, err := r.snapshotAndDiagnose(ctx)
		if err != nil {
			return err
		}
		if first, broken := verdict.FirstError(); broken {
			r.addRound(first)
			falseAlarm = fmt.Errorf("the detector names %s in a scenario that has no fault: %s", first.ID, first.Summary)
			return nil
		}
		if verdict.Status == cause.Converging {
			converging = s
		}
		return errors.New("no cause")
	})
	return converging, falseAlarm
}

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
	return r.verifyWithin(ctx, cmp.Or(r.RecoveryTimeout, r.Timeout))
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

// The detector wants a container to outlast its last crash, which may take longer than recovery.
func (r *run) awaitHealthy(ctx context.Context) error {
	var s *snapshot.Snapshot
	err := kube.Await(ctx, "the detector to call the recovered cluster healthy", func(ctx context.Context) (err error) {
		var verdict cause.Verdict
		if s, verdict, err = r.look(ctx); err == nil && verdict.Status != cause.Healthy {
			return fmt.Errorf("%s: %s", verdict.Status, verdict.Summary)
		}
		return err
	})
	if err != nil {
		return err
	}
	return r.record(ctx, s, "recovered")
}

// converge verifies a sound cluster, and fails if the detector blames it at any time.
func (r *run) converge(parent context.Context) error {
	group, ctx := errgroup.WithContext(parent)
	watching, stop := context.WithCancel(ctx)
	defer stop()
	var converging *snapshot.Snapshot
	group.Go(func() error {
		defer stop()
		return r.verify(ctx)
	})
	group.Go(func() error {
		var blamed error
		_ = kube.Await(watching, "a false alarm", func(ctx context.Context) error { // It ends when the watching does.
			s, verdict, err := r.look(ctx)
			if first, broken := verdict.FirstError(); broken {
				r.result.Causes, r.result.Rounds = []cause.ID{first.ID}, []Round{{Cause: first}}
				blamed = fmt.Errorf("the detector names %s in a scenario that has no fault: %s", first.ID, first.Summary)
				return nil
			}
			if verdict.Status == cause.Converging {
				converging = s
			}
			return cmp.Or(err, errors.New("no cause"))
		})
		return blamed
	})
	if r.Observe != nil {
		group.Go(func() error { return r.Observe(ctx, r.cluster.Kubeconfig(), "") })
	}
	if err := group.Wait(); err != nil || converging == nil {
		return err
	}
	return r.record(parent, converging, "converging")
}

package run

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/ready"
	"github.com/ccm-repro/ccm-repro/harness/internal/lab/scenario"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
)

// A cause has to hold this long before it fails manifests: briefly if it is permanent, and else for
// longer than a sound controller takes to get over an early restart.
const (
	confirmPermanent = time.Second
	confirmOthers    = 20 * time.Second
)

// bootstrap passes when the cluster comes up by itself, and fails as soon as a cause shows that it will not.
func (r *run) bootstrap(ctx context.Context) error {
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return r.awaitBootstrap(ctx) })
	if r.Observe != nil {
		group.Go(func() error { return r.Observe(ctx, r.cluster.Kubeconfig(), "") })
	}
	return group.Wait()
}

func (r *run) awaitBootstrap(ctx context.Context) error {
	timeout := r.Timeout + r.scenario.Recovery.StaysUp.Duration
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	verified := make(chan error, 1)
	watching, stop := context.WithCancel(ctx)
	defer stop()
	go func() {
		defer stop()
		verified <- r.verifyWithin(ctx, timeout)
	}()
	found, confirmed := r.awaitLastingCause(watching)
	if confirmed {
		cancel()
	}
	err := <-verified
	if err == nil || found.ID == "" {
		return err
	}
	if manifests := r.scenario.UserManifests; manifests != nil {
		found.Position = manifests.Locate(found)
		if found.Detail.HostPath != "" {
			r.Progress.Note("if your installer writes that file, say so with --node-file")
		}
	}
	r.addRound(found)
	return fmt.Errorf("%s: %s", found.ID, found.Summary)
}

// awaitLastingCause returns a first error that has held for long enough, or else the one that stood when ctx ended.
func (r *run) awaitLastingCause(ctx context.Context) (found cause.Cause, confirmed bool) {
	var steady ready.Steady
	err := kube.Await(ctx, "a cause", func(ctx context.Context) error {
		_, verdict, err := r.snapshotAndDiagnose(ctx)
		if err != nil {
			return err
		}
		first, broken := r.firstDefect(verdict)
		if first.ID != found.ID {
			steady.Reset()
		}
		found = first
		steady.For = confirmOthers
		if first.Permanent {
			steady.For = confirmPermanent
		}
		if broken && steady.Holds(time.Now(), nil) {
			return nil
		}
		return errors.New(cmp.Or(first.Summary, "no cause"))
	})
	return found, err == nil
}

// firstDefect returns the first error, or else a cause in a paired workload. On a user's cluster such a cause is only
// a warning, since the nodes get initialised, but it is a defect of the manifests all the same.
func (r *run) firstDefect(verdict cause.Verdict) (defect cause.Cause, found bool) {
	if first, broken := verdict.FirstError(); broken {
		return first, true
	}
	for _, c := range verdict.Causes {
		if slices.Contains(r.scenario.Recovery.Paired, scenario.Ref{Ref: c.Object}) {
			c.Severity = cause.Error
			return c, true
		}
	}
	return cause.Cause{}, false
}

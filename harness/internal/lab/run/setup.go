package run

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/ccm-repro/ccm-repro/harness/internal/lab/assert"
	"github.com/ccm-repro/ccm-repro/harness/internal/lab/build"
	"github.com/ccm-repro/ccm-repro/harness/internal/lab/cluster"
	"github.com/ccm-repro/ccm-repro/harness/internal/lab/host"
	"github.com/ccm-repro/ccm-repro/harness/internal/lab/host/engine"
	"github.com/ccm-repro/ccm-repro/harness/internal/lab/scenario"
)

func (r *run) prepare(ctx context.Context) (err error) {
	r.spec = cluster.Spec{Scenario: r.scenario, Own: r.Own, APIServerPort: r.APIServerPort, Kept: r.Keep, Fresh: r.Fresh}
	if r.spec.Engine, err = engine.Detect(ctx); err != nil {
		return err
	}
	swept, err := cluster.Sweep(ctx, r.spec.Engine)
	for _, name := range swept {
		r.Progress.Note("deleted " + name + ", which an earlier run left")
	}
	if err != nil { // That is no reason not to run.
		r.Progress.Note(err.Error())
	}
	if err := errors.Join(host.CheckSpace(r.spec.Engine, len(r.scenario.Cluster.Nodes)), host.CheckPort(ctx, r.APIServerPort)); err != nil {
		return err
	}
	for _, own := range r.Own {
		if err := own.Check(ctx, r.spec.Engine); err != nil {
			return err
		}
	}
	defer r.showLife()()
	builds, building := errgroup.WithContext(ctx)
	builds.Go(func() (err error) {
		r.spec.Image, err = build.EnsureNodeImage(building, r.spec.Engine, r.NodeImage, r.Kubernetes, r.Progress.Note)
		return err
	})
	builds.Go(func() (err error) {
		r.spec.Programs, err = build.BuildPrograms(building, r.spec.Engine.Architecture, r.Progress.Note)
		return err
	})
	if err := builds.Wait(); err != nil {
		return err
	}
	if r.cluster, r.spec.Reusable = r.pool.take(r.scenario); r.cluster != nil {
		r.result.Reused = true
		return nil
	}
	r.cluster, err = cluster.Reserve(r.spec)
	return err
}

func (r *run) describeCluster() string {
	doing := fmt.Sprintf("%d kind nodes", len(r.scenario.Cluster.Nodes))
	if len(r.scenario.Cluster.Nodes) == 1 {
		doing = "1 kind node"
	}
	if r.scenario.Cluster.CloudProvider != scenario.None {
		doing += " with --cloud-provider=external"
	}
	return doing + ", and a simulated cloud"
}

// showLife breaks the silence of a compiler or a download until it is stopped.
func (r *run) showLife() (stop func()) {
	const period = 15 * time.Second
	start, stopped := time.Now(), make(chan struct{})
	var noting sync.WaitGroup
	noting.Go(func() {
		for tick := time.Tick(period); ; {
			select {
			case <-tick:
				r.Progress.Note(fmt.Sprintf("still at it after %s", time.Since(start).Round(time.Second)))
			case <-stopped:
				return
			}
		}
	})
	return func() {
		close(stopped)
		noting.Wait()
	}
}

func (r *run) boot(ctx context.Context) error {
	defer func() { r.checker = assert.Checker{Client: r.cluster.Client, CloudState: r.cluster.CloudState} }()
	if r.result.Reused {
		r.Progress.Note("reusing " + r.cluster.Name() + ", which was reset and proven clean")
		err := r.cluster.Reuse(ctx, r.scenario)
		if err == nil || ctx.Err() != nil {
			return err
		}
		r.Progress.Note(fmt.Sprintf("replacing it, because it does not come up again: %v", err))
		replacement, err := cluster.Reserve(r.spec)
		if err != nil {
			return err
		}
		err = r.cluster.Delete(ctx)
		if r.cluster, r.result.Reused = replacement, false; err != nil {
			return err
		}
	}
	return r.cluster.Boot(ctx, r.Progress.Note)
}

// reset hands the cluster on if it can be proven clean, and else deletes it.
func (r *run) reset(ctx context.Context) error {
	err := r.cluster.Reset(ctx)
	if err == nil {
		r.pool.fulfil(r.scenario, r.cluster)
		return nil
	}
	r.pool.fulfil(r.scenario, nil)
	if ctx.Err() == nil {
		r.Progress.Note(fmt.Sprintf("deleting it instead, because it cannot be proven clean: %v", err))
	}
	return errors.Join(context.Cause(ctx), r.cluster.Delete(ctx))
}

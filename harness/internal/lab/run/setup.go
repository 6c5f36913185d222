package run

import (
	"context"
	"errors"
	"fmt"
	"strings"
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

func (r *run) prepare(ctx context.Context) error {
	detected, err := engine.Detect(ctx)
	if err != nil {
		return err
	}
	r.spec = cluster.Spec{
		Scenario:      r.scenario,
		Engine:        detected,
		Own:           r.Own,
		APIServerPort: r.APIServerPort,
		Kept:          r.Keep,
		Fresh:         r.Fresh,
	}
	r.deleteLeftovers(ctx)
	if err := r.checkMachine(ctx); err != nil {
		return err
	}
	stopHeartbeat := r.startHeartbeat()
	defer stopHeartbeat()
	if err := r.buildImages(ctx); err != nil {
		r.pool.forget(r.scenario)
		return err
	}
	return r.acquireCluster(ctx)
}

func (r *run) deleteLeftovers(ctx context.Context) {
	deleted, err := cluster.DeleteAbandoned(ctx, r.spec.Engine)
	for _, name := range deleted {
		r.Progress.Note("deleted " + name + ", which an earlier run left")
	}
	if err != nil { // That is no reason not to run.
		r.Progress.Note(err.Error())
	}
}

func (r *run) checkMachine(ctx context.Context) error {
	spaceErr := host.CheckSpace(r.spec.Engine, len(r.scenario.Cluster.Nodes))
	portErr := host.CheckPort(ctx, r.APIServerPort)
	if err := errors.Join(spaceErr, portErr); err != nil {
		return err
	}
	for _, own := range r.Own {
		if err := own.Check(ctx, r.spec.Engine); err != nil {
			return err
		}
	}
	return nil
}

func (r *run) buildImages(ctx context.Context) error {
	builds, ctx := errgroup.WithContext(ctx)
	builds.Go(func() (err error) {
		r.spec.Image, err = build.EnsureNodeImage(ctx, r.spec.Engine, r.NodeImage, r.Kubernetes, r.Progress.Note)
		return err
	})
	builds.Go(func() (err error) {
		r.spec.Programs, err = build.CompilePrograms(ctx, r.spec.Engine.Architecture, r.Progress.Note)
		if err != nil {
			return err
		}
		// A module comes after the stand-ins, so that the packages that they share are compiled once.
		return r.prepareRealImages(ctx, r.scenario)
	})
	return builds.Wait()
}

// acquireCluster takes a cluster from the pool, or else reserves a new one.
func (r *run) acquireCluster(ctx context.Context) (err error) {
	if err := deleteAll(ctx, r.pool.evictFor(r.scenario)); err != nil {
		return err
	}
	r.cluster, r.spec.Reusable = r.pool.take(r.scenario)
	if r.cluster != nil {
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

// startHeartbeat prints a line now and then until it is stopped, because a compiler or a download may be silent for minutes.
func (r *run) startHeartbeat() (stop func()) {
	const period = 15 * time.Second
	start := time.Now()
	stopped := make(chan struct{})
	var printing sync.WaitGroup
	printing.Go(func() {
		tick := time.Tick(period)
		for {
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
		printing.Wait()
	}
}

func (r *run) boot(ctx context.Context) error {
	defer func() { r.checker = assert.Checker{Client: r.cluster.Client, CloudState: r.cluster.CloudState} }()
	if r.result.Reused {
		r.Progress.Note("reusing " + r.cluster.Name() + ", which was reset and proven clean")
		err := r.cluster.Reuse(ctx, r.scenario, r.spec.Modules)
		if err == nil || ctx.Err() != nil {
			return err
		}
		r.Progress.Note(fmt.Sprintf("replacing it, because it does not come up again: %v", err))
		if err := r.replaceCluster(ctx); err != nil {
			return err
		}
	}
	return r.cluster.Boot(ctx, r.Progress.Note)
}

func (r *run) replaceCluster(ctx context.Context) error {
	replacement, err := cluster.Reserve(r.spec)
	if err != nil {
		return err
	}
	broken := r.cluster
	r.cluster = replacement
	r.result.Reused = false
	return broken.Delete(ctx)
}

// reset hands the cluster on if it can be proven clean, and else deletes it.
func (r *run) reset(ctx context.Context) error {
	err := r.cluster.Reset(ctx)
	if err == nil {
		r.pool.put(r.scenario, r.cluster)
		return nil
	}
	r.pool.put(r.scenario, nil)
	if ctx.Err() == nil {
		// Each difference gets a note of its own, because a long note is cut short.
		for line := range strings.SplitSeq("deleting it instead, because it cannot be proven clean: "+err.Error(), "\n") {
			r.Progress.Note(line)
		}
	}
	return errors.Join(context.Cause(ctx), r.cluster.Delete(ctx))
}

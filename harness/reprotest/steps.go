package reprotest

import (
	"context"
	"fmt"

	"sigs.k8s.io/e2e-framework/pkg/env"
	"sigs.k8s.io/e2e-framework/pkg/envconf"

	"github.com/ccm-repro/ccm-repro/harness/internal/lab/cluster"
	"github.com/ccm-repro/ccm-repro/harness/internal/lab/scenario"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose"
)

// Boot creates the cluster, and points the environment at it.
func Boot(c *Cluster) env.Func {
	return func(ctx context.Context, config *envconf.Config) (context.Context, error) {
		kubeconfig, err := c.Create(ctx)
		if err == nil {
			config.WithKubeconfigFile(kubeconfig)
		}
		return ctx, err
	}
}

// Destroy deletes the cluster.
func Destroy(c *Cluster) env.Func {
	return func(ctx context.Context, _ *envconf.Config) (context.Context, error) { return ctx, c.Destroy(ctx) }
}

// ApplyScenario installs a scenario, by name or folder, with its pod network. A cluster takes one scenario,
// which has to fit its Shape.
func ApplyScenario(c *Cluster, nameOrFolder string) env.Func {
	return c.step(func(ctx context.Context) error {
		s, err := scenario.Open(nameOrFolder)
		if err != nil {
			return err
		}
		return c.session.Install(ctx, s)
	})
}

// InstallPodNetwork is for a test that installs its own workloads in place of a scenario.
func InstallPodNetwork(c *Cluster) env.Func {
	return c.step(func(ctx context.Context) error { return c.session.Cluster().Apply(ctx, cluster.DefaultCNI(true)) })
}

func (c *Cluster) step(do func(context.Context) error) env.Func {
	return func(ctx context.Context, _ *envconf.Config) (context.Context, error) {
		if c.session == nil {
			return ctx, errNotBooted
		}
		return ctx, do(ctx)
	}
}

// ExpectCause waits for the diagnosis to find an error, and fails unless the first one has this id.
// Like each wait here, it gives up after 3 minutes or when ctx ends, and then says what it last saw.
func (c *Cluster) ExpectCause(ctx context.Context, id string) error {
	if _, err := diagnose.ParseID(id); err != nil {
		return err
	}
	if c.session == nil {
		return errNotBooted
	}
	found, err := c.session.AwaitCause(ctx)
	if err == nil && string(found.ID) != id {
		return fmt.Errorf("the first cause is %s, not %s: %s: %s", found.ID, id, found.Object, found.Summary)
	}
	return err
}

// Repair applies the fix that follows from each of the scenario's causes, as 'repro run' does.
func (c *Cluster) Repair(ctx context.Context) error {
	if c.session == nil {
		return errNotBooted
	}
	return c.session.Repair(ctx)
}

// ExpectRecovery waits for what the scenario calls recovery. Without one, it waits until the diagnosis
// calls the cluster healthy.
func (c *Cluster) ExpectRecovery(ctx context.Context) error {
	if c.session == nil {
		return errNotBooted
	}
	return c.session.Verify(ctx)
}

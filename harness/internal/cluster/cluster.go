// Package cluster boots and deletes kind clusters, each with its own simulated cloud and registry.
package cluster

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"

	"sigs.k8s.io/kind/pkg/cluster"
	"sigs.k8s.io/kind/pkg/cluster/nodes"
	kindexec "sigs.k8s.io/kind/pkg/exec"

	"github.com/ccm-repro/ccm-repro/harness/internal/engine"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube"
	"github.com/ccm-repro/ccm-repro/harness/internal/scenario"
	"github.com/ccm-repro/ccm-repro/harness/internal/supply"
)

const (
	bootTimeout = 8 * time.Minute
	abortPoll   = 500 * time.Millisecond
)

// Spec is what to boot.
type Spec struct {
	Scenario *scenario.Scenario
	Engine   engine.Engine
	Image    supply.NodeImage
	Programs supply.Programs
	// Own images are served in place of the stand-ins that they replace.
	Own []supply.OwnImage
	// APIServerPort is the API server's port on this machine. Zero picks a free one.
	APIServerPort uint16
}

// Cluster is a kind cluster that this process owns.
type Cluster struct {
	*kube.Client // set by Boot

	spec    Spec
	record  *record
	kind    *cluster.Provider
	nodes   map[string]nodes.Node // by Kubernetes name
	served  []scenario.Image      // besides the scenario's
	control string                // host and port of the registry and the cloud's state
}

// Reserve names a cluster and records it as this process's. Call Delete or Keep in the end.
func Reserve(spec Spec) (*Cluster, error) {
	chooseNetwork()
	record, err := newRecord(spec.Engine)
	if err != nil {
		return nil, err
	}
	return &Cluster{spec: spec, record: record, kind: kindProvider(spec.Engine)}, nil
}

func kindProvider(e engine.Engine) *cluster.Provider {
	if e.Name == engine.Podman {
		return cluster.NewProvider(cluster.ProviderWithPodman())
	}
	return cluster.NewProvider(cluster.ProviderWithDocker())
}

// Name is the cluster's name in kind.
func (c *Cluster) Name() string { return c.record.name }

// Kubeconfig is the path of the cluster's private kubeconfig.
func (c *Cluster) Kubeconfig() string { return c.record.kubeconfig() }

// Boot creates the cluster and all that surrounds it. No pod network is installed yet.
func (c *Cluster) Boot(ctx context.Context) error {
	ctx, cancel := context.WithTimeoutCause(ctx, bootTimeout, fmt.Errorf("the cluster did not boot in %s", bootTimeout))
	defer cancel()
	for _, step := range []func(context.Context) error{
		c.create, c.connect, c.hastenDNS, c.prepareNodes, c.pushImages, c.shapeNodes, c.awaitServices,
	} {
		if err := step(ctx); err != nil {
			return err
		}
	}
	return nil
}

// Adopt sets a cluster that has nothing installed up for another scenario of the same shape.
func (c *Cluster) Adopt(ctx context.Context, next *scenario.Scenario) error {
	wanted := c.spec
	wanted.Scenario = next
	if !reflect.DeepEqual(kindConfig(wanted), kindConfig(c.spec)) {
		return fmt.Errorf("%s needs other nodes or kubelet flags than this cluster has; boot one for it", next.Name)
	}
	c.spec = wanted
	for _, step := range []func(context.Context) error{c.prepareNodes, c.pushImages, c.shapeNodes} {
		if err := step(ctx); err != nil {
			return err
		}
	}
	return nil
}

// kind takes no context. To stop it, its nodes are deleted under it until it gives up.
func (c *Cluster) create(ctx context.Context) error {
	done := make(chan error, 1)
	go func() {
		done <- c.kind.Create(c.Name(), cluster.CreateWithV1Alpha4Config(kindConfig(c.spec)),
			cluster.CreateWithKubeconfigPath(c.Kubeconfig()), cluster.CreateWithRetain(true))
	}()
	select {
	case err := <-done:
		return withOutput(err)
	case <-ctx.Done():
	}
	for retry := time.Tick(abortPoll); ; {
		_ = c.kind.Delete(c.Name(), c.Kubeconfig()) // The caller's Delete reports what still fails.
		select {
		case <-done:
			return context.Cause(ctx)
		case <-retry:
		}
	}
}

func (c *Cluster) connect(ctx context.Context) error {
	listed, err := c.kind.ListNodes(c.Name())
	if err != nil {
		return withOutput(err)
	}
	c.nodes = map[string]nodes.Node{}
	for i, name := range c.spec.Scenario.Cluster.NodeNames() {
		container := containerName(c.Name(), i)
		found := slices.IndexFunc(listed, func(node nodes.Node) bool { return node.String() == container })
		if found < 0 {
			return fmt.Errorf("kind created no container named %s", container)
		}
		c.nodes[name] = listed[found]
	}
	if c.control, err = c.spec.Engine.PublishedAddress(ctx, containerName(c.Name(), 0), controlPort); err != nil {
		return err
	}
	c.Client, err = kube.FromFile(c.Kubeconfig())
	return err
}

func containerName(cluster string, index int) string {
	switch index {
	case 0:
		return cluster + "-control-plane"
	case 1:
		return cluster + "-worker"
	}
	return fmt.Sprintf("%s-worker%d", cluster, index)
}

// ExportLogs writes what 'kind export logs' does.
func (c *Cluster) ExportLogs(folder string) error {
	return withOutput(c.kind.CollectLogs(c.Name(), folder))
}

// Keep leaves the cluster running after this process, until 'repro clean' is asked for it.
func (c *Cluster) Keep() error { return c.record.keep() }

// Delete removes the cluster. If that fails, its record stays for 'repro clean'.
func (c *Cluster) Delete(ctx context.Context) error {
	return c.record.delete(context.WithoutCancel(ctx), c.spec.Engine)
}

// AwaitStop returns when the control plane's node or the engine has stopped, or ctx has ended.
func (c *Cluster) AwaitStop(ctx context.Context) {
	c.spec.Engine.AwaitStop(ctx, containerName(c.Name(), 0))
}

// withOutput adds what a failed command printed, which kind leaves out of its errors.
func withOutput(err error) error {
	if failed := kindexec.RunErrorForError(err); failed != nil {
		const shown = 12
		lines := strings.Split(strings.TrimSpace(string(failed.Output)), "\n")
		step, _, _ := strings.Cut(err.Error(), `command "`)
		return errors.New(step + strings.Join(lines[max(0, len(lines)-shown):], "\n") + " (" + failed.Inner.Error() + ")")
	}
	return err
}

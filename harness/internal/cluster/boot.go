package cluster

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"golang.org/x/sync/errgroup"
	"sigs.k8s.io/kind/pkg/apis/config/v1alpha4"
	"sigs.k8s.io/kind/pkg/cluster"
	"sigs.k8s.io/kind/pkg/cluster/nodes"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube"
)

const (
	bootTimeout = 10 * time.Minute
	// shortcutTimeout leaves a plain boot its time. Saving or restoring takes a tenth of it.
	shortcutTimeout  = 2 * time.Minute
	stragglerTimeout = 6 * time.Second
	clusterLabel     = "io.x-k8s.kind.cluster"
	abortPoll        = 500 * time.Millisecond
)

// Boot creates the cluster and all that surrounds it. No pod network is installed yet.
func (c *Cluster) Boot(ctx context.Context, note func(string)) error {
	ctx, cancel := context.WithTimeoutCause(ctx, bootTimeout, fmt.Errorf("the cluster did not boot in %s", bootTimeout))
	defer cancel()
	if !c.spec.Fresh {
		err := c.bootFromSeed(ctx, note)
		if _, plain := errors.AsType[plainError](err); err == nil || plain || ctx.Err() != nil {
			return err
		}
		note(fmt.Sprintf("booting afresh, because a saved control plane cannot be used: %v", err))
		c.pristine = nil
		if err := c.deleteNodes(ctx); err != nil {
			return withOutput(err)
		}
	}
	return sequence(ctx, c.createWithKubeadm, c.findNodes, c.connect, c.hastenDNS, c.startCloud, c.pointAtRegistry, c.pointAtCloud, c.pushImages,
		c.checkKubelets, c.furnishNodes, c.awaitServices)
}

func sequence(ctx context.Context, steps ...func(context.Context) error) error {
	for _, step := range steps {
		if err := step(ctx); err != nil {
			return err
		}
	}
	return nil
}

func together(ctx context.Context, steps ...func(context.Context) error) error {
	group, ctx := errgroup.WithContext(ctx)
	for _, step := range steps {
		group.Go(func() error { return step(ctx) })
	}
	return group.Wait()
}

func (c *Cluster) createWithKubeadm(ctx context.Context) error {
	return c.create(ctx, kindConfig(c.spec))
}

// kind takes no context. To stop it, its nodes are deleted under it until it gives up.
func (c *Cluster) create(ctx context.Context, config *v1alpha4.Cluster, options ...cluster.CreateOption) error {
	ensureNetwork(ctx, c.spec.Engine)
	c.halfCreated = true
	done := make(chan error, 1)
	go func() {
		done <- c.kind.Create(c.Name(), append(options, cluster.CreateWithV1Alpha4Config(config),
			cluster.CreateWithKubeconfigPath(c.Kubeconfig()), cluster.CreateWithRetain(true))...)
	}()
	select {
	case err := <-done:
		c.halfCreated = err != nil
		return withOutput(err)
	case <-ctx.Done():
	}
	for retry := time.Tick(abortPoll); ; {
		_ = c.deleteNodes(context.WithoutCancel(ctx)) // The caller's Delete reports what still fails.
		select {
		case <-done:
			return context.Cause(ctx)
		case <-retry:
		}
	}
}

// Ctrl-C in a terminal kills the engine's client too, and the engine goes on to create the node. Such a node
// cannot be listed yet, but it holds its name. So once each name can be taken, no node is still to appear.
func (c *Cluster) awaitStragglers(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, stragglerTimeout)
	defer cancel()
	_ = kube.Await(ctx, "the nodes' names", func(ctx context.Context) error { // Delete reports an engine that fails.
		err := c.deleteNodes(ctx)
		for i := range c.spec.Scenario.Cluster.Nodes {
			err = errors.Join(err, c.spec.Engine.Create(ctx, containerName(c.Name(), i), clusterLabel+"="+c.Name(), c.spec.Image.Name))
		}
		return err
	})
}

func (c *Cluster) deleteNodes(ctx context.Context) error {
	return deleteNodes(ctx, c.spec.Engine, c.Name(), c.Kubeconfig())
}

func (c *Cluster) findNodes(ctx context.Context) error {
	listed, err := c.kind.ListNodes(c.Name())
	if err != nil {
		return withOutput(err)
	}
	c.nodes, c.addresses, c.uploaded = map[string]nodes.Node{}, map[string]string{}, map[v1.Hash]bool{}
	for i, name := range c.spec.Scenario.Cluster.NodeNames() {
		container := containerName(c.Name(), i)
		found := slices.IndexFunc(listed, func(node nodes.Node) bool { return node.String() == container })
		if found < 0 {
			return fmt.Errorf("kind created no container named %s", container)
		}
		c.nodes[name] = listed[found]
		if c.addresses[name], _, err = listed[found].IP(); err != nil {
			return withOutput(err)
		}
	}
	c.control, err = c.spec.Engine.PublishedAddress(ctx, containerName(c.Name(), 0), controlPort)
	return err
}

func (c *Cluster) connect(context.Context) (err error) {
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

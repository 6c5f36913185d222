package cluster

import (
	"context"
	"errors"
	"fmt"
	"net"
	"path/filepath"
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
	shortcutTimeout = 2 * time.Minute
	abortPoll       = 500 * time.Millisecond
)

// Boot creates the cluster and all that surrounds it. No pod network is installed yet.
func (c *Cluster) Boot(ctx context.Context, note func(string)) error {
	ctx, cancel := context.WithTimeoutCause(ctx, bootTimeout, fmt.Errorf("the cluster did not boot in %s", bootTimeout))
	defer cancel()
	if c.spec.Fresh {
		return c.bootPlainly(ctx)
	}
	discard, err := c.bootFromSeed(ctx, note)
	if err == nil {
		return c.furnishNodes(ctx)
	}
	if _, plain := errors.AsType[plainError](err); plain || errors.Is(err, ErrNodeStopped) || ctx.Err() != nil {
		return err
	}
	note(fmt.Sprintf("booting afresh, because a saved control plane cannot be used: %v", err))
	c.pristine = nil
	if err := sequence(ctx, c.deleteNodes, c.bootPlainly); err != nil {
		return err
	}
	return discard() // Only now is it plain that the seed was at fault, and not the scenario or the machine.
}

func (c *Cluster) bootPlainly(ctx context.Context) error {
	if err := c.create(ctx, kindConfig(c.spec)); err != nil {
		return err
	}
	return c.WhileNodeRuns(ctx, func(ctx context.Context) error {
		return sequence(ctx,
			c.findNodes,
			c.writeKubeconfig,
			c.connect,
			c.hastenDNS,
			c.startCloud,
			c.pointAtRegistry,
			c.pointAtCloud,
			c.isolate,
			c.replaceWorkerProxies,
			c.pushImages,
			c.checkKubelets,
			c.furnishNodes,
			c.awaitServices,
		)
	})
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

// kind takes no context. To stop it, its nodes are deleted under it until it gives up.
func (c *Cluster) create(ctx context.Context, config *v1alpha4.Cluster, options ...cluster.CreateOption) error {
	ensureNetwork(ctx, c.spec.Engine, filepath.Dir(c.record.folder))
	if err := c.record.expectNodes(c.spec.Image.Name, len(config.Nodes)); err != nil {
		return err
	}
	done := make(chan error, 1)
	go func() {
		done <- c.kind.Create(c.Name(), append(options, cluster.CreateWithV1Alpha4Config(config),
			cluster.CreateWithKubeconfigPath(c.Kubeconfig()), cluster.CreateWithRetain(true))...)
	}()
	select {
	case err := <-done:
		if err != nil {
			return withOutput(err)
		}
		return c.record.nodesExist()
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

func (c *Cluster) findNodes(ctx context.Context) error {
	listed, err := c.kind.ListNodes(c.Name())
	if err != nil {
		return withOutput(err)
	}
	c.nodes, c.addresses, c.uploaded = map[string]nodes.Node{}, map[string]string{}, map[v1.Hash]bool{}
	c.ipv6Addresses = nil
	for i, name := range c.spec.Scenario.Cluster.NodeNames() {
		container := containerName(c.Name(), i)
		found := slices.IndexFunc(listed, func(node nodes.Node) bool { return node.String() == container })
		if found < 0 {
			return fmt.Errorf("kind created no container named %s", container)
		}
		c.nodes[name] = listed[found]
		ipv4, ipv6, err := listed[found].IP()
		if err != nil {
			return withOutput(err)
		}
		c.addresses[name] = ipv4
		if net.ParseIP(ipv6) != nil { // For an address that is not set, Docker 29's client prints "invalid IP".
			c.ipv6Addresses = append(c.ipv6Addresses, ipv6)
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

package cluster

import (
	"bytes"
	"cmp"
	"context"
	_ "embed"
	"fmt"
	"io"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/ccm-repro/ccm-repro/harness/internal/lab/scenario"
)

// Shell runs a script on a node, and returns all that it printed. On node-1, kubectl is cluster-admin.
func (c *Cluster) Shell(ctx context.Context, node, script string) (string, error) {
	return c.shell(ctx, node, script, nil)
}

func (c *Cluster) shell(ctx context.Context, node, script string, stdin io.Reader) (string, error) {
	var output bytes.Buffer
	cmd := c.nodes[node].CommandContext(ctx, "bash", "-eo", "pipefail", "-c", script).SetStdout(&output).SetStderr(&output)
	if stdin != nil {
		cmd.SetStdin(stdin)
	}
	if err := cmd.Run(); err != nil {
		return output.String(), fmt.Errorf("on %s: %w", node, withOutput(err))
	}
	return output.String(), nil
}

//go:embed node.sh
var nodeScript string

// callOnNode calls a function of node.sh, and returns its standard output.
func (c *Cluster) callOnNode(ctx context.Context, node, function string, stdin io.Reader) ([]byte, error) {
	var stdout, stderr bytes.Buffer
	cmd := c.nodes[node].CommandContext(ctx, "bash", "-eo", "pipefail", "-c", nodeScript+function)
	cmd.SetStdout(&stdout).SetStderr(&stderr)
	if stdin != nil {
		cmd.SetStdin(stdin)
	}
	if err := cmd.Run(); err != nil { // kind's error would quote the output, which may be keys.
		return nil, fmt.Errorf("on %s: %s", node, cmp.Or(strings.TrimSpace(stderr.String()), function+" did not finish"))
	}
	return stdout.Bytes(), nil
}

func (c *Cluster) callOnEachNode(ctx context.Context, function string) error {
	return c.eachNode(ctx, func(ctx context.Context, name string, _ scenario.Node) error {
		_, err := c.callOnNode(ctx, name, function, nil)
		return err
	})
}

func (c *Cluster) eachNode(ctx context.Context, do func(ctx context.Context, name string, node scenario.Node) error) error {
	group, ctx := errgroup.WithContext(ctx)
	for i, node := range c.spec.Scenario.Cluster.Nodes {
		group.Go(func() error { return do(ctx, scenario.NodeName(i), node) })
	}
	return group.Wait()
}

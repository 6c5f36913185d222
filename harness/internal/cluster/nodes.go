package cluster

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/kind/pkg/cluster/nodeutils"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube"
	"github.com/ccm-repro/ccm-repro/harness/internal/scenario"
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

// prepareNodes points each node at the cloud, its name server and its registry, and starts those.
func (c *Cluster) prepareNodes(ctx context.Context) error {
	addresses := map[string]string{}
	for name, node := range c.nodes {
		ipv4, _, err := node.IP()
		if err != nil {
			return withOutput(err)
		}
		addresses[name] = ipv4
	}
	if err := c.startCloud(ctx, addresses); err != nil {
		return err
	}
	cloudNode := addresses[scenario.NodeName(0)]
	group, ctx := errgroup.WithContext(ctx)
	for i, node := range c.spec.Scenario.Cluster.Nodes {
		group.Go(func() error {
			name := scenario.NodeName(i)
			files := map[string]string{
				// containerd 1.7 ignores a file that has no host table.
				"/etc/containerd/certs.d/_default/hosts.toml": fmt.Sprintf("server = \"http://%s:%d\"\n[host]\n", cloudNode, controlPort),
			}
			for target, source := range node.Files {
				files[target] = string(c.spec.Scenario.Files[source])
			}
			for target, content := range files {
				if err := nodeutils.WriteFile(c.nodes[name], target, content); err != nil {
					return fmt.Errorf("writing %s on %s: %w", target, name, withOutput(err))
				}
			}
			script := fmt.Sprintf("echo nameserver %s >/etc/resolv.conf\n", cloudAddress)
			if i > 0 {
				script += fmt.Sprintf("ip route replace %s via %s\n", cloudAddress, cloudNode)
			}
			commandLine, err := c.Shell(ctx, name, script+`cat "/proc/$(systemctl show --value --property=MainPID kubelet)/cmdline"`)
			if err != nil {
				return err
			}
			return checkKubeletArgs(name, strings.Split(commandLine, "\x00"), kubeletArgs(c.spec.Scenario.Cluster, node))
		})
	}
	return group.Wait()
}

// kind drops a kubeadm patch that it cannot apply without a word, so the outcome is checked.
func checkKubeletArgs(node string, actual []string, wanted patch) error {
	for _, name := range slices.Sorted(maps.Keys(wanted)) {
		var got any
		for _, arg := range actual {
			if value, found := strings.CutPrefix(arg, "--"+name+"="); found {
				got = value
			}
		}
		if got != wanted[name] {
			return fmt.Errorf("the kubelet on %s runs with --%s set to %v instead of %v: this node image ignores the kubeadm patch",
				node, name, got, wanted[name])
		}
	}
	return nil
}

// shapeNodes adds labels and taints through the API, because a kubelet may not claim a role.
func (c *Cluster) shapeNodes(ctx context.Context) error {
	for i, wanted := range c.spec.Scenario.Cluster.Nodes {
		if len(wanted.Labels)+len(wanted.Taints) == 0 && !wanted.Bare {
			continue
		}
		err := retry.RetryOnConflict(retry.DefaultBackoff, func() error {
			node, err := c.Typed.CoreV1().Nodes().Get(ctx, scenario.NodeName(i), metav1.GetOptions{})
			if err != nil {
				return err
			}
			if wanted.Bare {
				const role = "node-role.kubernetes.io/control-plane"
				delete(node.Labels, role)
				delete(node.Labels, corev1.LabelNodeExcludeBalancers)
				node.Spec.Taints = slices.DeleteFunc(node.Spec.Taints, func(taint corev1.Taint) bool { return taint.Key == role })
			}
			maps.Copy(node.Labels, wanted.Labels)
			for _, t := range wanted.Taints {
				taint := corev1.Taint{Key: t.Key, Value: t.Value, Effect: t.Effect}
				node.Spec.Taints = append(slices.DeleteFunc(node.Spec.Taints, func(old corev1.Taint) bool { return old.MatchTaint(&taint) }), taint)
			}
			_, err = c.Typed.CoreV1().Nodes().Update(ctx, node, metav1.UpdateOptions{})
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// A sound CCM that starts before kube-proxy's rules exist exits once, which would blur each scenario.
func (c *Cluster) awaitServices(ctx context.Context) error {
	// The node polls by itself, because each command from outside costs the engine a tenth of a second.
	const poll = `for _ in {1..25}; do iptables-save -t nat | grep -c 'default/kubernetes:https' && exit; sleep 0.2; done; echo "no rule for the API yet"; false`
	for _, node := range c.spec.Scenario.Cluster.NodeNames() {
		err := kube.Await(ctx, "kube-proxy's rules on "+node, func(ctx context.Context) error {
			_, err := c.Shell(ctx, node, poll)
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

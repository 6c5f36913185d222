package cluster

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/kind/pkg/cluster/nodeutils"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube"
	"github.com/ccm-repro/ccm-repro/harness/internal/lab/scenario"
)

const controlPlaneRole = "node-role.kubernetes.io/control-plane"

// pointAtRegistry sends every pull of each node to the cloud's registry.
func (c *Cluster) pointAtRegistry(ctx context.Context) error {
	// containerd 1.7 ignores a file that has no host table.
	const script = `mkdir -p etc/containerd/certs.d/_default
printf 'server = "http://%s:%d"\n[host]\n' >etc/containerd/certs.d/_default/hosts.toml`
	return c.callOnEachNode(ctx, fmt.Sprintf(script, c.addresses[scenario.NodeName(0)], controlPort))
}

// pointAtCloud gives each node a route to the cloud, and the cloud's name server. That server knows the nodes' names,
// which the API server must not be able to resolve. So this step comes after the API server has started.
func (c *Cluster) pointAtCloud(ctx context.Context) error {
	return c.eachNode(ctx, func(ctx context.Context, name string, _ scenario.Node) error {
		script := fmt.Sprintf("echo nameserver %s >/etc/resolv.conf", cloudAddress)
		if name != scenario.NodeName(0) {
			script = fmt.Sprintf("ip route replace %s via %s\n", cloudAddress, c.addresses[scenario.NodeName(0)]) + script
		}
		_, err := c.Shell(ctx, name, script)
		return err
	})
}

func (c *Cluster) checkKubelets(ctx context.Context) error {
	return c.eachNode(ctx, func(ctx context.Context, name string, node scenario.Node) error {
		commandLine, err := c.Shell(ctx, name, `cat "/proc/$(systemctl show --value --property=MainPID kubelet)/cmdline"`)
		if err != nil {
			return err
		}
		return checkKubeletArgs(name, strings.Split(commandLine, "\x00"), kubeletArgs(c.spec.Scenario.Cluster, node))
	})
}

// checkKubeletArgs is needed because kind silently drops a kubeadm patch that it cannot apply.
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

// configureNodes writes the scenario's files. It adds labels and taints through the API, because a kubelet may not claim a role.
func (c *Cluster) configureNodes(ctx context.Context) error {
	return c.eachNode(ctx, func(ctx context.Context, name string, wanted scenario.Node) error {
		for target, source := range wanted.Files {
			if err := nodeutils.WriteFile(c.nodes[name], target, string(c.spec.Scenario.Files[source])); err != nil {
				return fmt.Errorf("writing %s on %s: %w", target, name, withOutput(err))
			}
		}
		return c.editNode(ctx, name, func(node *corev1.Node) { setLabelsAndTaints(node, wanted) })
	})
}

func setLabelsAndTaints(node *corev1.Node, wanted scenario.Node) {
	if wanted.Bare {
		delete(node.Labels, controlPlaneRole)
		delete(node.Labels, corev1.LabelNodeExcludeBalancers)
		node.Spec.Taints = slices.DeleteFunc(node.Spec.Taints, isControlPlaneTaint)
	}
	maps.Copy(node.Labels, wanted.Labels)
	for _, t := range wanted.Taints {
		taint := corev1.Taint{Key: t.Key, Value: t.Value, Effect: t.Effect}
		node.Spec.Taints = slices.DeleteFunc(node.Spec.Taints, func(old corev1.Taint) bool { return old.MatchTaint(&taint) })
		node.Spec.Taints = append(node.Spec.Taints, taint)
	}
}

func isControlPlaneTaint(taint corev1.Taint) bool { return taint.Key == controlPlaneRole }

// editNode retries after a conflict, since the kubelet and several controllers all write to a node that is new.
func (c *Cluster) editNode(ctx context.Context, name string, edit func(*corev1.Node)) error {
	return kube.Await(ctx, "an edit of "+name, func(ctx context.Context) error {
		node, err := c.Typed.CoreV1().Nodes().Get(ctx, name, metav1.GetOptions{})
		if err == nil {
			edit(node)
			_, err = c.Typed.CoreV1().Nodes().Update(ctx, node, metav1.UpdateOptions{})
		}
		if err == nil || apierrors.IsConflict(err) {
			return err
		}
		return kube.Final(err)
	})
}

// awaitServices waits for kube-proxy's rules. A sound CCM that starts before they exist exits once, which would look like a fault.
func (c *Cluster) awaitServices(ctx context.Context) error {
	return c.eachNode(ctx, func(ctx context.Context, name string, _ scenario.Node) error {
		return kube.Await(ctx, "kube-proxy's rules", func(ctx context.Context) error {
			_, err := c.callOnNode(ctx, name, "await_services", nil)
			return err
		})
	})
}

package cluster

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube"
	"github.com/ccm-repro/ccm-repro/harness/internal/lab/scenario"
)

func (c *Cluster) startControlPlane(ctx context.Context) error {
	return c.startKubelet(ctx, scenario.NodeName(0), c.spec.Scenario.Cluster.Nodes[0], "start_control_plane")
}

func (c *Cluster) startAllKubelets(ctx context.Context) error {
	return c.eachNode(ctx, func(ctx context.Context, name string, node scenario.Node) error {
		return c.startKubelet(ctx, name, node, "systemctl start kubelet")
	})
}

func (c *Cluster) startWorkerKubelets(ctx context.Context) error {
	return c.eachNode(ctx, func(ctx context.Context, name string, node scenario.Node) error {
		if node.Role == scenario.ControlPlane {
			return nil
		}
		return c.startKubelet(ctx, name, node, "systemctl start kubelet")
	})
}

// startKubelet gives a kubelet the flags that kubeadm would have written for this scenario.
func (c *Cluster) startKubelet(ctx context.Context, name string, node scenario.Node, command string) error {
	flags := withKubeletArgs(c.controlPlane.KubeletFlags[name], kubeletArgs(c.spec.Scenario.Cluster, node))
	_, err := c.callOnNode(ctx, name, "write_flags; "+command, strings.NewReader(strings.Join(flags, " ")))
	return err
}

func withKubeletArgs(flags []string, args patch) []string {
	flags = slices.DeleteFunc(slices.Clone(flags), func(flag string) bool {
		name, _, _ := strings.Cut(strings.TrimPrefix(flag, "--"), "=")
		_, replaced := args[name]
		return replaced
	})
	for _, name := range slices.Sorted(maps.Keys(args)) {
		if args[name] != nil {
			flags = append(flags, fmt.Sprintf("--%s=%s", name, args[name]))
		}
	}
	return flags
}

func (c *Cluster) createObjects(ctx context.Context) error {
	err := kube.Await(ctx, "the API server", func(ctx context.Context) error {
		_, err := c.Typed.CoreV1().Namespaces().Get(ctx, metav1.NamespaceSystem, metav1.GetOptions{})
		return err
	})
	if err != nil {
		return err
	}
	return c.Apply(ctx, []byte(c.controlPlane.Objects))
}

// markNodes waits for each kubelet to register its node, taint and all, and then marks it as kubeadm did.
func (c *Cluster) markNodes(ctx context.Context) error {
	return c.eachNode(ctx, func(ctx context.Context, name string, _ scenario.Node) error {
		i := slices.IndexFunc(c.controlPlane.Nodes, func(node corev1.Node) bool { return node.Name == name })
		if i < 0 {
			return fmt.Errorf("it has no node %s", name)
		}
		mark := func(node *corev1.Node) { copyKubeadmMarks(&c.controlPlane.Nodes[i], node) }
		return kube.Await(ctx, name+" to register", func(ctx context.Context) error { return c.editNode(ctx, name, mark) })
	})
}

// awaitControllers waits until the DaemonSets have adopted their pods,
// which would otherwise be taken for workloads of their own.
func (c *Cluster) awaitControllers(ctx context.Context) error {
	return kube.Await(ctx, "the controller manager", func(ctx context.Context) error {
		pods, err := c.Typed.CoreV1().Pods("").List(ctx, metav1.ListOptions{})
		if err != nil {
			return err
		}
		for _, pod := range pods.Items {
			if len(pod.OwnerReferences) == 0 {
				return fmt.Errorf("pod %s has no owner", pod.Name)
			}
		}
		return nil
	})
}

// copyKubeadmMarks copies what kubeadm puts on a node, and nothing that the kubelet or a controller does.
func copyKubeadmMarks(original, node *corev1.Node) {
	for _, key := range []string{controlPlaneRole, corev1.LabelNodeExcludeBalancers} {
		if value, has := original.Labels[key]; has {
			metav1.SetMetaDataLabel(&node.ObjectMeta, key, value)
		}
	}
	for key, value := range original.Annotations {
		if strings.HasPrefix(key, "kubeadm.") {
			metav1.SetMetaDataAnnotation(&node.ObjectMeta, key, value)
		}
	}
	i := slices.IndexFunc(original.Spec.Taints, isControlPlaneTaint)
	if i >= 0 && !slices.ContainsFunc(node.Spec.Taints, isControlPlaneTaint) {
		node.Spec.Taints = append(node.Spec.Taints, original.Spec.Taints[i])
	}
}

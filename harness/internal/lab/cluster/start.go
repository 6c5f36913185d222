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

// startKubelets leaves out the first few, which run already.
func (c *Cluster) startKubelets(running int) func(context.Context) error {
	return func(ctx context.Context) error {
		return c.eachNode(ctx, func(ctx context.Context, name string, node scenario.Node) error {
			if slices.Index(c.spec.Scenario.Cluster.NodeNames(), name) < running {
				return nil
			}
			return c.startKubelet(ctx, name, node, "systemctl start kubelet")
		})
	}
}

// startKubelet gives a kubelet the flags that kubeadm would have written for this scenario.
func (c *Cluster) startKubelet(ctx context.Context, name string, node scenario.Node, how string) error {
	flags := withKubeletArgs(c.seed.KubeletFlags[name], kubeletArgs(c.spec.Scenario.Cluster, node))
	_, err := c.onNode(ctx, name, "write_flags; "+how, strings.NewReader(strings.Join(flags, " ")))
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
	return c.Apply(ctx, []byte(c.seed.Objects))
}

// markNodes waits for each kubelet to register its node, taint and all, and then marks it as kubeadm did.
func (c *Cluster) markNodes(ctx context.Context) error {
	return c.eachNode(ctx, func(ctx context.Context, name string, _ scenario.Node) error {
		was := slices.IndexFunc(c.seed.Nodes, func(node corev1.Node) bool { return node.Name == name })
		if was < 0 {
			return fmt.Errorf("it has no node %s", name)
		}
		return kube.Await(ctx, name+" to register", func(ctx context.Context) error {
			return c.editNode(ctx, name, func(node *corev1.Node) { markAs(&c.seed.Nodes[was], node) })
		})
	})
}

// awaitControllers waits until the DaemonSets have adopted their pods, which would otherwise pass for workloads of their own.
func (c *Cluster) awaitControllers(ctx context.Context) error {
	return kube.Await(ctx, "the controller manager", func(ctx context.Context) error {
		pods, err := c.Typed.CoreV1().Pods("").List(ctx, metav1.ListOptions{})
		if err != nil {
			return err
		}
		if i := slices.IndexFunc(pods.Items, func(pod corev1.Pod) bool { return len(pod.OwnerReferences) == 0 }); i >= 0 {
			return fmt.Errorf("pod %s has no owner", pods.Items[i].Name)
		}
		return nil
	})
}

// markAs copies what kubeadm puts on a node, and nothing that the kubelet or a controller does.
func markAs(was, node *corev1.Node) {
	for _, key := range []string{controlPlaneRole, corev1.LabelNodeExcludeBalancers} {
		if value, has := was.Labels[key]; has {
			metav1.SetMetaDataLabel(&node.ObjectMeta, key, value)
		}
	}
	for key, value := range was.Annotations {
		if strings.HasPrefix(key, "kubeadm.") {
			metav1.SetMetaDataAnnotation(&node.ObjectMeta, key, value)
		}
	}
	isRole := func(taint corev1.Taint) bool { return taint.Key == controlPlaneRole }
	if i := slices.IndexFunc(was.Spec.Taints, isRole); i >= 0 && !slices.ContainsFunc(node.Spec.Taints, isRole) {
		node.Spec.Taints = append(node.Spec.Taints, was.Spec.Taints[i])
	}
}

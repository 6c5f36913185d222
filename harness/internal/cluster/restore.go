package cluster

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/kind/pkg/cluster"
	kindversion "sigs.k8s.io/kind/pkg/cmd/kind/version"

	"github.com/ccm-repro/ccm-repro/harness/internal/cache"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube"
	"github.com/ccm-repro/ccm-repro/harness/internal/scenario"
	"github.com/ccm-repro/ccm-repro/harness/internal/seed"
)

const (
	seedsFolder = "control-planes"
	// seedFormat goes up whenever an older seed would no longer do.
	seedFormat = "1"
)

// seedKey digests all that kubeadm's work depends on. The month is in it because certificates expire.
func seedKey(spec Spec, now time.Time) (string, error) {
	spec.APIServerPort = 0
	config, err := json.Marshal(kindConfig(spec))
	if err != nil {
		return "", err
	}
	settings := []string{seedFormat, nodeScript, string(config), spec.Image.ID, spec.Engine.ID, kindversion.Version(), now.UTC().Format("2006-01")}
	for _, variable := range []string{"HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY"} { // kubeadm writes them into the manifests.
		settings = append(settings, os.Getenv(variable), os.Getenv(strings.ToLower(variable)))
	}
	return cache.Key(nil, nil, settings...)
}

// bootFromSeed starts from the cached seed of this shape. The first cluster of a shape runs kubeadm, and saves it.
func (c *Cluster) bootFromSeed(ctx context.Context, note func(string)) error {
	key, err := seedKey(c.spec, time.Now())
	if err != nil {
		return err
	}
	waiting := func() { note("waiting for another run to save a control plane of this shape") }
	folder, err := cache.Entry(ctx, seedsFolder, key, waiting, func(folder string) error {
		note("running kubeadm, and saving its control plane for later clusters of this shape")
		if err := sequence(ctx, c.createWithKubeadm, c.findNodes, c.connect, c.hastenDNS); err != nil {
			return plainError{err}
		}
		saved, err := c.save(ctx)
		if err != nil {
			return fmt.Errorf("saving it: %w", err)
		}
		return saved.Write(folder)
	})
	if err != nil {
		return err
	}
	saved, err := seed.Read(folder)
	if err == nil && c.nodes == nil {
		if err := sequence(ctx, c.createBare, c.findNodes); err != nil {
			return plainError{err}
		}
	}
	if err == nil {
		err = c.restore(ctx, saved)
	}
	if err != nil && ctx.Err() == nil {
		return errors.Join(err, cache.Drop(folder))
	}
	return err
}

// A plainError has nothing to do with the seed, so a plain boot would only meet it again.
type plainError struct{ error }

func (e plainError) Unwrap() error { return e.error }

func (c *Cluster) createBare(ctx context.Context) error {
	return c.create(ctx, cluster.CreateWithStopBeforeSettingUpKubernetes(true))
}

func (c *Cluster) identity() seed.Identity {
	return seed.Identity{Cluster: c.Name(), Addresses: c.addresses}
}

func (c *Cluster) restore(ctx context.Context, saved seed.Seed) (err error) {
	ctx, cancel := context.WithTimeout(ctx, shortcutTimeout)
	defer cancel()
	if c.seed, err = saved.For(c.identity()); err != nil {
		return err
	}
	surroundings := func(ctx context.Context) error {
		return sequence(ctx, c.startCloud, c.pointAtCloud, c.pushImages, c.unpackPrograms)
	}
	kubernetes := func(ctx context.Context) error {
		return sequence(ctx, c.startControlPlane, c.exportKubeconfig, c.connect, c.createObjects, c.register, c.checkKubelets, c.awaitServices, c.awaitControllers)
	}
	return sequence(ctx, c.plant, func(ctx context.Context) error { return together(ctx, kubernetes, surroundings) }, c.remember, c.furnishNodes)
}

func (c *Cluster) plant(ctx context.Context) error {
	return c.eachNode(ctx, func(ctx context.Context, name string, _ scenario.Node) error {
		archives := c.seed.Files[name]
		if name == scenario.NodeName(0) {
			archives = slices.Concat(archives, c.seed.Etcd)
		}
		_, err := c.onNode(ctx, name, "plant", bytes.NewReader(archives))
		return err
	})
}

func (c *Cluster) startControlPlane(ctx context.Context) error {
	_, err := c.onNode(ctx, scenario.NodeName(0), "start_control_plane", nil)
	return err
}

func (c *Cluster) exportKubeconfig(context.Context) error {
	return withOutput(c.kind.ExportKubeConfig(c.Name(), c.Kubeconfig(), false))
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

// register has each kubelet register its node, taint and all, and then marks it as kubeadm did.
func (c *Cluster) register(ctx context.Context) error {
	return c.eachNode(ctx, func(ctx context.Context, name string, _ scenario.Node) error {
		was := slices.IndexFunc(c.seed.Nodes, func(node corev1.Node) bool { return node.Name == name })
		if was < 0 {
			return fmt.Errorf("it has no node %s", name)
		}
		if _, err := c.Shell(ctx, name, "systemctl start kubelet"); err != nil {
			return err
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
	maps.Copy(node.Labels, filtered(was.Labels, func(key string) bool { return key == controlPlaneRole || key == corev1.LabelNodeExcludeBalancers }))
	maps.Copy(node.Annotations, filtered(was.Annotations, func(key string) bool { return strings.HasPrefix(key, "kubeadm.") }))
	isRole := func(taint corev1.Taint) bool { return taint.Key == controlPlaneRole }
	if i := slices.IndexFunc(was.Spec.Taints, isRole); i >= 0 && !slices.ContainsFunc(node.Spec.Taints, isRole) {
		node.Spec.Taints = append(node.Spec.Taints, was.Spec.Taints[i])
	}
}

func filtered(all map[string]string, keep func(key string) bool) map[string]string {
	kept := maps.Clone(all)
	maps.DeleteFunc(kept, func(key, _ string) bool { return !keep(key) })
	return kept
}

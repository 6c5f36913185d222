package cluster

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube"
	"github.com/ccm-repro/ccm-repro/harness/internal/lab/cluster/inventory"
	"github.com/ccm-repro/ccm-repro/harness/internal/lab/cluster/saved"
	"github.com/ccm-repro/ccm-repro/harness/internal/lab/scenario"
)

// createAndSave runs kubeadm, and writes its control plane to a folder.
func (c *Cluster) createAndSave(ctx context.Context, folder string) error {
	if err := c.create(ctx, savedKindConfig(c.spec)); err != nil {
		return err
	}
	err := inSequence(ctx,
		c.findNodes,
		c.writeKubeconfig,
		c.connect,
		c.speedUpDNSProbe,
		c.pointAtRegistry,
	)
	if err != nil {
		return err
	}
	return c.WhileNodeRuns(ctx, func(ctx context.Context) error {
		controlPlane, err := c.save(ctx)
		if err != nil {
			return fmt.Errorf("saving it: %w", err)
		}
		return controlPlane.Write(folder)
	})
}

// save takes the control plane out of a cluster that kubeadm has just made, and leaves the nodes ready for restore.
func (c *Cluster) save(ctx context.Context) (s saved.ControlPlane, err error) {
	ctx, cancel := context.WithTimeout(ctx, shortcutTimeout)
	defer cancel()
	if err := c.awaitServices(ctx); err != nil { // By then the controllers have made what they make in any cluster.
		return s, err
	}
	nodes, err := c.Typed.CoreV1().Nodes().List(ctx, metav1.ListOptions{})
	if err != nil {
		return s, err
	}
	s = saved.ControlPlane{
		Identity:     c.identity(),
		Nodes:        nodes.Items,
		Files:        map[string][]byte{},
		KubeletFlags: map[string][]string{},
	}
	if err := c.callOnEachNode(ctx, "stop_controllers"); err != nil {
		return s, err
	}
	if err := c.saveObjects(ctx, &s); err != nil {
		return s, err
	}
	persistent, err := c.persistentObjects(ctx, s)
	if err != nil {
		return s, err
	}
	if err := c.store().ReturnTo(ctx, persistent); err != nil {
		return s, err
	}
	s.Etcd, err = c.callOnNode(ctx, scenario.NodeName(0), "export_etcd", nil)
	if err != nil {
		return s, err
	}
	for name := range c.nodes {
		flags, err := c.callOnNode(ctx, name, "read_flags", nil)
		if err != nil {
			return s, err
		}
		s.KubeletFlags[name] = strings.Fields(string(flags))
		s.Files[name], err = c.callOnNode(ctx, name, "export_files", nil)
		if err != nil {
			return s, err
		}
	}
	return s, nil
}

// saveObjects saves the workloads, and the ConfigMaps that name this cluster. The pods of DaemonSets are among
// them, so that kube-proxy need not wait for the controller manager, which adopts them later.
func (c *Cluster) saveObjects(ctx context.Context, s *saved.ControlPlane) error {
	var manifest bytes.Buffer
	kinds := []metav1.TypeMeta{
		{APIVersion: "v1", Kind: "ConfigMap"},
		{APIVersion: "v1", Kind: "Pod"},
		{APIVersion: "apps/v1", Kind: "DaemonSet"},
		{APIVersion: "apps/v1", Kind: "Deployment"},
	}
	for _, kind := range kinds {
		list := &unstructured.UnstructuredList{Object: map[string]any{"apiVersion": kind.APIVersion, "kind": kind.Kind + "List"}}
		if err := c.Objects.List(ctx, list); err != nil {
			return err
		}
		for _, o := range list.Items {
			switch kind.Kind {
			case "ConfigMap":
				if !strings.Contains(fmt.Sprint(o.Object["data"]), c.Name()) {
					continue
				}
				s.ConfigMaps = append(s.ConfigMaps, o.GetNamespace()+"/"+o.GetName())
			case "Pod":
				owner := metav1.GetControllerOf(&o)
				if owner == nil || owner.Kind != "DaemonSet" {
					continue
				}
			}
			o.Object["metadata"] = map[string]any{"name": o.GetName(), "namespace": o.GetNamespace(), "labels": o.GetLabels()}
			delete(o.Object, "status")
			manifest.WriteString("---\n")
			if err := json.NewEncoder(&manifest).Encode(o.Object); err != nil {
				return err
			}
		}
	}
	s.Objects = manifest.String()
	return nil
}

// recreatedResources are not saved in etcd, because each start from a saved control plane makes them anew.
var recreatedResources = []string{
	"nodes",
	"csinodes",
	"certificatesigningrequests",
	"leases",
	"events",
	"deployments",
	"daemonsets",
	"replicasets",
	"controllerrevisions",
	"pods",
}

// persistentObjects lists the objects that belong in a saved control plane's etcd, given a cluster in which nothing is installed.
func (c *Cluster) persistentObjects(ctx context.Context, s saved.ControlPlane) (inventory.Inventory, error) {
	var all inventory.Inventory
	err := kube.Await(ctx, "a list of all objects", func(ctx context.Context) (err error) {
		all, err = c.store().Take(ctx)
		return err
	})
	if err != nil {
		return nil, err
	}
	isTransient := func(key inventory.Key) bool {
		switch key.Resource.Resource {
		case "secrets":
			return strings.HasPrefix(key.Name, "bootstrap-token-") // It expires within a day.
		case "configmaps":
			return slices.Contains(s.ConfigMaps, key.Namespace+"/"+key.Name)
		}
		return slices.Contains(recreatedResources, key.Resource.Resource)
	}
	return all.Without(isTransient), nil
}

func (c *Cluster) store() inventory.Store {
	return inventory.Store{Typed: c.Typed, Metadata: c.Metadata}
}

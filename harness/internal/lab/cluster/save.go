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

// save takes a seed from a cluster that kubeadm has just made, and leaves its nodes as if it never had.
func (c *Cluster) save(ctx context.Context) (s saved.Seed, err error) {
	ctx, cancel := context.WithTimeout(ctx, shortcutTimeout)
	defer cancel()
	if err := c.awaitServices(ctx); err != nil { // By then the controllers have made what they make in any cluster.
		return s, err
	}
	nodes, err := c.Typed.CoreV1().Nodes().List(ctx, metav1.ListOptions{})
	if err != nil {
		return s, err
	}
	s = saved.Seed{Identity: c.identity(), Nodes: nodes.Items, Files: map[string][]byte{}, KubeletFlags: map[string][]string{}}
	if err := c.onEachNode(ctx, "halt"); err != nil {
		return s, err
	}
	if err := c.takeObjects(ctx, &s); err != nil {
		return s, err
	}
	lasting, err := c.lasting(ctx, s)
	if err != nil {
		return s, err
	}
	if err := c.store().ReturnTo(ctx, lasting); err != nil {
		return s, err
	}
	if s.Etcd, err = c.onNode(ctx, scenario.NodeName(0), "take_etcd", nil); err != nil {
		return s, err
	}
	for name := range c.nodes {
		flags, err := c.onNode(ctx, name, "read_flags", nil)
		if err != nil {
			return s, err
		}
		s.KubeletFlags[name] = strings.Fields(string(flags))
		if s.Files[name], err = c.onNode(ctx, name, "take_files", nil); err != nil {
			return s, err
		}
	}
	return s, nil
}

// takeObjects notes the workloads, and the ConfigMaps that name this cluster. The pods of DaemonSets are among
// them, so that kube-proxy need not wait for the controller manager, which adopts them later.
func (c *Cluster) takeObjects(ctx context.Context, s *saved.Seed) error {
	var manifest bytes.Buffer
	for _, kind := range []struct{ apiVersion, name string }{{"v1", "ConfigMap"}, {"v1", "Pod"}, {"apps/v1", "DaemonSet"}, {"apps/v1", "Deployment"}} {
		list := &unstructured.UnstructuredList{Object: map[string]any{"apiVersion": kind.apiVersion, "kind": kind.name + "List"}}
		if err := c.Objects.List(ctx, list); err != nil {
			return err
		}
		for _, o := range list.Items {
			switch owner := metav1.GetControllerOf(&o); kind.name {
			case "ConfigMap":
				if !strings.Contains(fmt.Sprint(o.Object["data"]), c.Name()) {
					continue
				}
				s.ConfigMaps = append(s.ConfigMaps, o.GetNamespace()+"/"+o.GetName())
			case "Pod":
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

// Each start from a seed makes the objects of these kinds anew.
var perishable = []string{
	"nodes", "csinodes", "certificatesigningrequests", "leases", "events", "deployments", "daemonsets", "replicasets", "controllerrevisions", "pods",
}

// lasting lists the objects that are in a seed's etcd, given a cluster in which nothing is installed.
func (c *Cluster) lasting(ctx context.Context, s saved.Seed) (all inventory.Inventory, err error) {
	err = kube.Await(ctx, "a list of all objects", func(ctx context.Context) (err error) {
		all, err = c.store().Take(ctx)
		return err
	})
	return all.Without(func(key inventory.Key) bool {
		return slices.Contains(perishable, key.Resource.Resource) ||
			key.Resource.Resource == "secrets" && strings.HasPrefix(key.Name, "bootstrap-token-") || // It expires within a day.
			key.Resource.Resource == "configmaps" && slices.Contains(s.ConfigMaps, key.Namespace+"/"+key.Name)
	}), err
}

func (c *Cluster) store() inventory.Store {
	return inventory.Store{Typed: c.Typed, Metadata: c.Metadata}
}

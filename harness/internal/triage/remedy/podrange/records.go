package podrange

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/netip"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/podflags"
	"github.com/ccm-repro/ccm-repro/harness/internal/lists"
)

const (
	rangeFlag = "cluster-cidr"
	// A k3s or RKE2 server that is given no range takes one of these, by the family of its first address.
	rancherIPv4 = "10.42.0.0/16"
	rancherIPv6 = "fd00:42::/56"
)

// configFiles are the YAML files, in ConfigMaps of kube-system, that have the range.
var configFiles = []struct {
	name, key string
	field     []string
}{
	{"kubeadm-config", "ClusterConfiguration", []string{"networking", "podSubnet"}},
	{"kube-proxy", "config.conf", []string{"clusterCIDR"}},
	{"kube-proxy-config", "config", []string{"clusterCIDR"}},
}

// Read collects the records of a live cluster. It goes on without those that the user may not read.
func Read(ctx context.Context, c *kube.Client) (Cluster, error) {
	var nodes corev1.NodeList
	nodesErr := c.Objects.List(ctx, &nodes)
	var pods corev1.PodList
	podsErr := c.Objects.List(ctx, &pods, client.InNamespace(metav1.NamespaceSystem))

	cluster := Of(pointers(nodes.Items), pointers(pods.Items))
	cluster.hidesNodes = nodesErr != nil
	if err := cmp.Or(cluster.noteFailure("the nodes", nodesErr), cluster.noteFailure("the pods of kube-system", podsErr)); err != nil {
		return cluster, err
	}
	for _, file := range configFiles {
		ref := object.Ref{Kind: object.ConfigMap, Namespace: metav1.NamespaceSystem, Name: file.name}
		config, err := c.Get(ctx, ref)
		if err == nil {
			cluster.add(ref.String(), fieldOf(kube.Data(config)[file.key], file.field), false)
		}
		if err := cluster.noteFailure(ref.String(), client.IgnoreNotFound(err)); err != nil {
			return cluster, err
		}
	}
	return cluster, nil
}

// noteFailure remembers a refusal, and returns any other error.
func (c *Cluster) noteFailure(what string, err error) error {
	switch {
	case apierrors.IsForbidden(err):
		c.unread = append(c.unread, what)
	case err != nil:
		return fmt.Errorf("reading %s: %w", what, err)
	}
	return nil
}

func pointers[T any](items []T) []*T {
	all := make([]*T, len(items))
	for i := range items {
		all[i] = &items[i]
	}
	return all
}

// fieldOf returns "" unless a YAML file has text in that field.
func fieldOf(file []byte, field []string) string {
	var fields map[string]any
	if err := yaml.Unmarshal(file, &fields); err != nil {
		return ""
	}
	value, _, _ := unstructured.NestedString(fields, field...)
	return value
}

// Of collects the records in nodes and pods, which is all of them that a snapshot has.
func Of(nodes []*corev1.Node, pods []*corev1.Pod) Cluster {
	var c Cluster
	for _, pod := range pods {
		if pod.Namespace == metav1.NamespaceSystem && pod.DeletionTimestamp == nil {
			c.addFlags(pod)
		}
	}
	for _, node := range nodes {
		c.addNodeRanges(node)
	}
	for _, node := range nodes {
		c.addServerArgs(node, "k3s")
		c.addServerArgs(node, "rke2")
	}
	return c
}

// add leaves out a value that is no range, and one that the same source has shown before.
func (c *Cluster) add(source, value string, isOfAllocator bool) {
	r, err := Parse(value)
	isRepeat := func(record Record) bool { return record.Source == source && record.Range.equals(r) }
	if err == nil && !slices.ContainsFunc(c.records, isRepeat) {
		c.records = append(c.records, Record{Source: source, Range: r, isOfAllocator: isOfAllocator})
	}
}

func (c *Cluster) addFlags(pod *corev1.Pod) {
	for i := range pod.Spec.Containers {
		container := &pod.Spec.Containers[i]
		if container.Name == "kube-controller-manager" || container.Name == "kube-proxy" {
			value, _ := podflags.Value(container, rangeFlag)
			c.add(container.Name+"'s flags", value, Allocates(container))
		}
	}
}

// Allocates reports whether a controller manager gives the nodes their ranges.
func Allocates(container *corev1.Container) bool {
	value, isGiven := podflags.Value(container, "allocate-node-cidrs")
	isOn, _ := strconv.ParseBool(cmp.Or(value, "true")) // Any other word is not known to turn it on.
	return isGiven && isOn
}

func (c *Cluster) addNodeRanges(node *corev1.Node) {
	for _, text := range slices.Concat([]string{node.Spec.PodCIDR}, node.Spec.PodCIDRs) {
		if prefix, err := netip.ParsePrefix(text); err == nil {
			c.nodeRanges = append(c.nodeRanges, nodeRange{node.Name, prefix})
		}
	}
}

// addServerArgs reads the annotation in which k3s and RKE2 list their arguments, those from their configuration file too.
func (c *Cluster) addServerArgs(node *corev1.Node, program string) {
	var server corev1.Container
	if err := json.Unmarshal([]byte(node.Annotations[program+".io/node-args"]), &server.Args); err != nil {
		return
	}
	if lists.Find(server.Args, func(word string) bool { return word == "server" || word == "agent" }) != "server" {
		return
	}
	var manager corev1.Container
	for _, arg := range podflags.Values(&server, "kube-controller-manager-arg") {
		manager.Args = append(manager.Args, "--"+strings.TrimLeft(arg, "-"))
	}
	overriding, _ := podflags.Value(&manager, rangeFlag)
	given := strings.Join(podflags.Values(&server, rangeFlag), ",")
	c.add("the "+program+" server's settings", cmp.Or(overriding, given, c.rancherDefault()), true)
}

// rancherDefault goes by the nodes' ranges, since a node that is not initialised may show no address.
func (c *Cluster) rancherDefault() string {
	if len(c.nodeRanges) > 0 && c.nodeRanges[0].prefix.Addr().Is6() {
		return rancherIPv6
	}
	return rancherIPv4
}

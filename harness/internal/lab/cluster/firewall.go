package cluster

import (
	"context"
	_ "embed"
	"fmt"
	"maps"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ccm-repro/ccm-repro/harness/internal/lab/scenario"
)

//go:embed firewall.nft
var firewallRules string

// isolate keeps each node and its pods from reaching anything outside the cluster. An engine's own
// internal network would not do: it publishes no port, and leaves the host and other clusters in reach.
func (c *Cluster) isolate(ctx context.Context) error {
	ipv4 := slices.Sorted(maps.Values(c.addresses))
	ipv6 := append([]string{"::1"}, c.ipv6Addresses...) // A set may not be empty.
	var rules strings.Builder
	fmt.Fprintf(&rules, "define nodes = { %s }\n", strings.Join(ipv4, ", "))
	fmt.Fprintf(&rules, "define nodes6 = { %s }\n", strings.Join(ipv6, ", "))
	fmt.Fprintf(&rules, "define published = { %d, %d }\n", nodeAPIPort, controlPort)
	rules.WriteString(firewallRules)

	return c.eachNode(ctx, func(ctx context.Context, name string, _ scenario.Node) error {
		if _, err := c.callOnNode(ctx, name, "install_firewall", strings.NewReader(rules.String())); err != nil {
			return fmt.Errorf("cannot cut the cluster off from the outside, which takes a kernel with nftables: %w", err)
		}
		return nil
	})
}

// replaceWorkerProxies is for a cluster from kubeadm. There each worker's kube-proxy has started with the
// engine's name server, and could not find the API server again once that is out of reach.
func (c *Cluster) replaceWorkerProxies(ctx context.Context) error {
	if len(c.nodes) == 1 {
		return nil
	}
	onWorkers := metav1.ListOptions{LabelSelector: "k8s-app=kube-proxy", FieldSelector: "spec.nodeName!=" + scenario.NodeName(0)}
	return c.Typed.CoreV1().Pods(metav1.NamespaceSystem).DeleteCollection(ctx, metav1.DeleteOptions{}, onWorkers)
}

// Package profile describes the fresh nodes of Kubernetes distributions, so that manifests can be
// placed on them without a cluster.
//
// Each built-in profile is a default install of a current release, with the external cloud provider on and
// any built-in cloud controller off.
package profile

import (
	"cmp"
	"embed"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/ccm-repro/ccm-repro/harness/internal/text/suggest"
)

// Default is the profile used when none is named.
const Default = "kubeadm"

//go:embed data/*.yaml
var data embed.FS

// Profile is what a distribution's cluster looks like before any cloud controller has run.
type Profile struct {
	Name string
	// Sources are the URLs that its facts come from.
	Sources []string
	// Nodes are in the order of their roles. Each has a name of its own.
	Nodes []Node
	// DNSToleratesTaint is whether its stock cluster DNS tolerates the cloud provider's taint.
	DNSToleratesTaint bool
	// PodSecurity is the level enforced on namespaces that have no label for it, or "" for none.
	PodSecurity string
	// PodSecurityExempt are the namespaces where no level is enforced.
	PodSecurityExempt []string
}

// The roles of nodes. A node that has both etcd and the control plane has the first.
const (
	ControlPlane = "control-plane"
	Etcd         = "etcd"
	Worker       = "worker"
)

var roles = []string{ControlPlane, Etcd, Worker}

// Node is a node that has just joined.
type Node struct {
	Name, Role string
	// Labels are the distribution's own, and none that a CCM adds. They need not have those that every kubelet sets.
	Labels map[string]string
	// Taints are those that it keeps at least until it is initialised, other than the cloud provider's.
	Taints []corev1.Taint
	// HasNodeIP is whether its kubelet gets --node-ip, which gives it an address before it is initialised.
	HasNodeIP bool
	// Minimum is the least CPU and memory that such a node has.
	Minimum corev1.ResourceList
	// Ports names the component that holds each TCP port of the host, if only on loopback.
	Ports map[int32]string
	// OptionalPorts are like Ports, for components that only some installs run.
	OptionalPorts map[int32]string
}

// Names lists the built-in profiles, the default first.
func Names() []string {
	return []string{Default, "k3s", "rke2", "talos", "rke2-split", "cluster-api"}
}

// Named returns a built-in profile, which the caller is free to change.
func Named(name string) (Profile, error) {
	if !slices.Contains(Names(), name) {
		return Profile{}, fmt.Errorf("there is no profile %q: %s", name, suggest.Hint(name, Names()))
	}
	file := name + ".yaml"
	text, err := data.ReadFile("data/" + file)
	if err != nil {
		return Profile{}, err
	}
	return Parse(file, text)
}

// SortNodes puts nodes in the order of their roles.
func SortNodes(nodes []Node) {
	slices.SortStableFunc(nodes, func(a, b Node) int {
		return cmp.Compare(slices.Index(roles, a.Role), slices.Index(roles, b.Role))
	})
}

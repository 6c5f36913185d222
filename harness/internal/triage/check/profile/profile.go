// Package profile describes the fresh nodes of Kubernetes distributions, so that manifests can be
// placed on them without a cluster.
//
// Each profile is a default install of a current release, with the external cloud provider on and
// any built-in cloud controller off.
package profile

import (
	"embed"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"

	"github.com/ccm-repro/ccm-repro/harness/internal/text/suggest"
)

// Default is the profile used when none is named.
const Default = "kubeadm"

//go:embed data/*.yaml
var data embed.FS

// Profile is what a distribution's cluster looks like before any cloud controller has run.
type Profile struct {
	Name string `json:"name"`
	// Sources are the URLs that its facts come from.
	Sources []string `json:"sources"`
	// Nodes are the control-plane node, then the worker.
	Nodes []Node `json:"nodes"`
	// DNSToleratesTaint is whether its stock cluster DNS tolerates the cloud provider's taint.
	DNSToleratesTaint bool `json:"dnsToleratesTaint"`
	// PodSecurity is the level enforced on namespaces that have no label for it, or "" for none.
	PodSecurity string `json:"podSecurity"`
	// PodSecurityExempt are the namespaces where no level is enforced.
	PodSecurityExempt []string `json:"podSecurityExempt"`
}

// Node is a node that has just joined.
type Node struct {
	// Role is "control-plane" or "worker".
	Role string `json:"role"`
	// Labels are the distribution's own: not those that every kubelet sets, nor those that a CCM adds.
	Labels map[string]string `json:"labels"`
	// Taints are the permanent ones: neither the cloud provider's nor not-ready.
	Taints []corev1.Taint `json:"taints"`
	// Minimum is the least CPU and memory that the distribution documents for such a node.
	Minimum corev1.ResourceList `json:"minimum"`
	// Ports names the component that holds each TCP port of the host, if only on loopback.
	Ports map[int32]string `json:"ports"`
}

// Names lists the profiles, the default first.
func Names() []string {
	return []string{Default, "k3s", "rke2", "talos"}
}

// Named returns a profile, which the caller is free to change.
func Named(name string) (Profile, error) {
	if !slices.Contains(Names(), name) {
		return Profile{}, fmt.Errorf("there is no profile %q: %s", name, suggest.Hint(name, Names()))
	}
	text, err := data.ReadFile("data/" + name + ".yaml")
	if err != nil {
		return Profile{}, err
	}
	var profile Profile
	if err := yaml.UnmarshalStrict(text, &profile); err != nil {
		return Profile{}, fmt.Errorf("reading the built-in profile %s: %w", name, err)
	}
	return profile, nil
}

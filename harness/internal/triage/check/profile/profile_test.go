package profile_test

import (
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/ccm-repro/ccm-repro/harness/internal/triage/check/profile"
)

func named(t *testing.T, name string) profile.Profile {
	t.Helper()
	p, err := profile.Named(name)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func TestEveryFileIsAWholeProfile(t *testing.T) {
	files, err := os.ReadDir("data")
	if err != nil || len(files) != len(profile.Names()) {
		t.Fatalf("the files %v, %v do not match %v", files, err, profile.Names())
	}
	for _, name := range profile.Names() {
		t.Run(name, func(t *testing.T) {
			p := named(t, name)
			notURL := func(source string) bool { return !strings.HasPrefix(source, "https://") }
			if p.Name != name || len(p.Sources) == 0 || slices.ContainsFunc(p.Sources, notURL) {
				t.Errorf("it is named %q, with the sources %q", p.Name, p.Sources)
			}
			wantRoles := []string{"control-plane", "worker"}
			if name == "rke2-split" {
				wantRoles = []string{"control-plane", "etcd", "worker"}
			}
			if !slices.EqualFunc(p.Nodes, wantRoles, func(node profile.Node, role string) bool { return node.Role == role }) {
				t.Fatalf("its nodes are %+v", p.Nodes)
			}
			for _, node := range p.Nodes {
				if node.Minimum.Cpu().IsZero() || node.Minimum.Memory().IsZero() {
					t.Errorf("%s: its minimum is %v", node.Role, node.Minimum)
				}
				// 10258 is where a CCM listens.
				if node.Ports[10250] != "kubelet" || node.Ports[10258] != "" {
					t.Errorf("%s: its ports are %v", node.Role, node.Ports)
				}
			}
			var wantTaints []corev1.Taint
			if name == "cluster-api" {
				wantTaints = []corev1.Taint{{Key: "node.cluster.x-k8s.io/uninitialized", Effect: corev1.TaintEffectNoSchedule}}
			}
			worker := p.Nodes[len(p.Nodes)-1]
			if len(worker.Labels) != 0 || !slices.Equal(worker.Taints, wantTaints) {
				t.Errorf("its worker has %v and %v", worker.Labels, worker.Taints)
			}
		})
	}
}

func TestHowTheProfilesDiffer(t *testing.T) {
	const role = "node-role.kubernetes.io/control-plane"
	excludedFromBalancers := map[string]string{role: "", corev1.LabelNodeExcludeBalancers: ""}
	tainted := []corev1.Taint{{Key: role, Effect: corev1.TaintEffectNoSchedule}}
	for name, want := range map[string]struct {
		labels   map[string]string
		taints   []corev1.Taint
		dns      bool
		security string
		exempt   []string
	}{
		"kubeadm":     {labels: excludedFromBalancers, taints: tainted},
		"cluster-api": {labels: excludedFromBalancers, taints: tainted},
		"rke2-split":  {labels: map[string]string{role: "true"}, taints: tainted},
		"k3s":         {labels: map[string]string{role: "true"}},
		"rke2":        {labels: map[string]string{role: "true", "node-role.kubernetes.io/etcd": "true"}},
		"talos": {
			labels: excludedFromBalancers, taints: tainted, dns: true, security: "baseline", exempt: []string{"kube-system"},
		},
	} {
		p := named(t, name)
		node := p.Nodes[0]
		if !maps.Equal(node.Labels, want.labels) || !slices.Equal(node.Taints, want.taints) {
			t.Errorf("%s: its control plane has %v and %v", name, node.Labels, node.Taints)
		}
		if p.DNSToleratesTaint != want.dns || p.PodSecurity != want.security || !slices.Equal(p.PodSecurityExempt, want.exempt) {
			t.Errorf("%s: its DNS tolerates the taint: %t; it enforces %q outside %v",
				name, p.DNSToleratesTaint, p.PodSecurity, p.PodSecurityExempt)
		}
	}
}

func TestCallersGetTheirOwnCopy(t *testing.T) {
	clear(named(t, profile.Default).Nodes[0].Labels)
	if len(named(t, profile.Default).Nodes[0].Labels) == 0 {
		t.Error("one caller's change reached the next")
	}
}

func TestUnknownNames(t *testing.T) {
	for name, says := range map[string]string{
		"kubeadmin": "did you mean kubeadm?",
		"openshift": "choose from kubeadm, k3s, rke2, talos",
	} {
		if _, err := profile.Named(name); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("%s: got %v, want %q", name, err, says)
		}
	}
}

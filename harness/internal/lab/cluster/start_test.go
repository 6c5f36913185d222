package cluster

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ccm-repro/ccm-repro/harness/internal/lab/scenario"
)

func TestAScenariosKubeletFlagsReplaceTheSavedOnes(t *testing.T) {
	const saved = "--node-ip=192.0.2.2 --node-labels=a=b --provider-id=kind://a/b"
	for name, test := range map[string]struct {
		provider string
		args     map[string]string
		want     string
	}{
		"no cloud provider":    {scenario.None, nil, saved},
		"an external provider": {"external", nil, "--node-ip=192.0.2.2 --node-labels=a=b --cloud-provider=external"},
		"a provider ID of its own": {
			"external", map[string]string{"provider-id": "zork://1"},
			"--node-ip=192.0.2.2 --node-labels=a=b --cloud-provider=external --provider-id=zork://1",
		},
		"a replaced flag": {
			scenario.None, map[string]string{"node-labels": "c=d"},
			"--node-ip=192.0.2.2 --provider-id=kind://a/b --node-labels=c=d",
		},
		"a removed flag":          {scenario.None, map[string]string{"node-ip": ""}, "--node-labels=a=b --provider-id=kind://a/b"},
		"new flags, one a prefix": {scenario.None, map[string]string{"v": "4", "node": "a"}, saved + " --node=a --v=4"},
	} {
		flags := strings.Fields(saved)
		args := kubeletArgs(scenario.Cluster{CloudProvider: test.provider}, scenario.Node{KubeletArgs: test.args})
		got := withKubeletArgs(flags, args)
		if !slices.Equal(got, strings.Fields(test.want)) {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
		if !slices.Equal(flags, strings.Fields(saved)) {
			t.Errorf("%s: the saved flags became %q", name, flags)
		}
	}
}

const (
	uninitialized = "node.cloudprovider.kubernetes.io/uninitialized"
	socket        = "kubeadm.alpha.kubernetes.io/cri-socket"
)

func tainted(keys ...string) (taints []corev1.Taint) {
	for _, key := range keys {
		taints = append(taints, corev1.Taint{Key: key, Effect: corev1.TaintEffectNoSchedule})
	}
	return taints
}

func registered(taints ...string) *corev1.Node {
	return &corev1.Node{
		ObjectMeta: metav1.ObjectMeta{
			Labels:      map[string]string{corev1.LabelHostname: "new"},
			Annotations: map[string]string{"by-kubelet": "new"},
		},
		Spec: corev1.NodeSpec{Taints: tainted(taints...)},
	}
}

func TestANodeGetsKubeadmsMarksAndNoOthers(t *testing.T) {
	was := &corev1.Node{
		ObjectMeta: metav1.ObjectMeta{
			Labels: map[string]string{
				controlPlaneRole:                 "",
				corev1.LabelNodeExcludeBalancers: "",
				corev1.LabelHostname:             "old",
				corev1.LabelTopologyZone:         "old",
			},
			Annotations: map[string]string{socket: "unix:///run/cri", "by-kubelet": "old", "by-controller": "old"},
		},
		Spec: corev1.NodeSpec{
			ProviderID: "kind://a/b",
			PodCIDR:    "10.244.0.0/24",
			Taints:     tainted(uninitialized, controlPlaneRole, corev1.TaintNodeNotReady),
		},
	}
	for _, own := range [][]string{nil, {uninitialized}} {
		node, want := registered(own...), registered(append(own, controlPlaneRole)...)
		want.Labels[controlPlaneRole] = ""
		want.Labels[corev1.LabelNodeExcludeBalancers] = ""
		want.Annotations[socket] = "unix:///run/cri"
		for pass := range 2 {
			copyKubeadmMarks(was, node)
			if !reflect.DeepEqual(node, want) {
				t.Errorf("pass %d: got %v, want %v", pass+1, node, want)
			}
		}
	}
}

func TestAWorkerIsNotMarkedAsAControlPlane(t *testing.T) {
	node := registered()
	copyKubeadmMarks(registered(uninitialized, corev1.TaintNodeNotReady), node)
	if !reflect.DeepEqual(node, registered()) {
		t.Errorf("got %v", node)
	}
}

func TestANodeWithoutAnnotationsCanBeMarked(t *testing.T) {
	was, node := registered(), registered()
	was.Annotations[socket] = "unix:///run/cri"
	node.Annotations = nil
	copyKubeadmMarks(was, node)
	if node.Annotations[socket] == "" {
		t.Errorf("got %v", node.Annotations)
	}
}

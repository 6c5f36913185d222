package cluster

import (
	"errors"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/kubernetes/fake"
	k8stesting "k8s.io/client-go/testing"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube"
	"github.com/ccm-repro/ccm-repro/harness/internal/lab/scenario"
)

func TestADroppedKubeadmPatchIsNoticed(t *testing.T) {
	wanted := kubeletArgs(scenario.Cluster{}, scenario.Node{})
	for commandLine, sound := range map[string]bool{
		"kubelet --cloud-provider=external --node-ip=192.0.2.1":      true,
		"kubelet --node-ip=192.0.2.1":                                false,
		"kubelet --cloud-provider=external --provider-id=kind://a/b": false,
	} {
		if err := checkKubeletArgs("node-1", strings.Fields(commandLine), wanted); (err == nil) != sound {
			t.Errorf("%s: got %v", commandLine, err)
		}
	}
}

func TestAnEditOfANodeOutlastsConflictsAndNothingElse(t *testing.T) {
	nodes := corev1.Resource("nodes")
	for name, test := range map[string]struct {
		refusal error
		wantErr bool
	}{
		"conflicts":       {apierrors.NewConflict(nodes, "node-1", errors.New("it has been modified")), false},
		"an invalid edit": {apierrors.NewBadRequest("no such taint"), true},
	} {
		client := fake.NewClientset(&corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: "node-1"}})
		refusals := 10
		client.PrependReactor("update", "nodes", func(k8stesting.Action) (bool, runtime.Object, error) {
			refusals--
			return refusals >= 0, nil, test.refusal
		})
		c := &Cluster{Client: &kube.Client{Typed: client}}
		err := c.editNode(t.Context(), "node-1", func(node *corev1.Node) { node.Spec.Unschedulable = true })
		node, _ := client.CoreV1().Nodes().Get(t.Context(), "node-1", metav1.GetOptions{})
		if (err != nil) != test.wantErr || node.Spec.Unschedulable == test.wantErr {
			t.Errorf("%s: got %v and the spec %+v", name, err, node.Spec)
		}
	}
}

package bundle_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/uuid"

	"github.com/ccm-repro/ccm-repro/harness/internal/fixtures"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/snapshot"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/workloads"
)

// grow copies the first node with the pods on it, and adds applications, of which half run and half wait.
func grow(s *snapshot.Snapshot, nodes, pods int) *snapshot.Snapshot {
	residents := slices.DeleteFunc(slices.Clone(s.Pods), func(pod *corev1.Pod) bool {
		isSystemSingleton := workloads.OwnerOf(pod).Kind != "DaemonSet" && pod.Namespace == metav1.NamespaceSystem
		return pod.Spec.NodeName != s.Nodes[0].Name || isSystemSingleton
	})
	for i := len(s.Nodes); i < nodes; i++ {
		node := s.Nodes[0].DeepCopy()
		node.Name = fmt.Sprint("worker-", i)
		node.UID = uuid.NewUUID()
		s.Nodes = append(s.Nodes, node)
		for _, resident := range residents {
			pod := resident.DeepCopy()
			pod.Name = fmt.Sprint(pod.Name, i)
			pod.UID = uuid.NewUUID()
			pod.Spec.NodeName = node.Name
			s.Pods = append(s.Pods, pod)
		}
	}
	for i := range pods {
		pod := &corev1.Pod{
			ObjectMeta: metav1.ObjectMeta{Namespace: "shop", Name: fmt.Sprint("app-", i), UID: uuid.NewUUID()},
			Spec:       corev1.PodSpec{Containers: []corev1.Container{{Name: "c", Image: "shop"}}},
			Status:     corev1.PodStatus{Phase: corev1.PodPending},
		}
		if i%2 == 0 {
			pod.Spec.NodeName = s.Nodes[i%nodes].Name
			pod.Status.Phase = corev1.PodRunning
		}
		s.Pods = append(s.Pods, pod)
	}
	return s
}

func TestALargeClusterMakesASmallBundle(t *testing.T) {
	const nodes, pods = 300, 3000
	for _, name := range []string{
		"harvester-cloud-config.1",
		"insufficient-resources.1",
		"hetzner-pending-cni.1",
		"node-selector-mismatch.1",
		"healthy-node-manager.recovered",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := grow(fixtures.Load(t, name), nodes, pods)
			want := causes(diagnose.Run(s))
			archive := capture(t, s, false)
			kept := must(readBytes(t, archive))
			verdict := diagnose.Run(kept)
			got := causes(verdict)
			isSmall := len(kept.Nodes) <= 20 && len(kept.Pods) <= 200 && len(archive) <= 100<<10
			if got != want || !isSmall {
				t.Errorf("got %q from %d nodes and %d pods in %d bytes, want %q", got, len(kept.Nodes), len(kept.Pods), len(archive), want)
			}
			note := fmt.Sprintf("not the cluster's, as it keeps %d of 300 nodes", len(kept.Nodes))
			if len(verdict.Unseen) == 0 || !strings.Contains(verdict.Unseen[0], note) {
				t.Errorf("the bundle's counts pass for the cluster's: %q", verdict.Unseen)
			}
			report := unpack(archive)[2].content
			if !strings.Contains(report, "300 of 300 nodes") || !strings.Contains(report, "Nodes: 300,") {
				t.Errorf("the report lacks the cluster's counts:\n%s", report)
			}
		})
	}
}

// All nodes look alike, and only the last has room for the CCM.
func TestMoreIsKeptWhereTheVerdictWouldChange(t *testing.T) {
	s := grow(fixtures.Load(t, "insufficient-resources.1"), 60, 0)
	s.Nodes[59].Name = "zz-roomy"
	for _, name := range []corev1.ResourceName{corev1.ResourceCPU, corev1.ResourceMemory} {
		s.Nodes[59].Status.Allocatable[name] = resource.MustParse("1P")
	}
	want := causes(diagnose.Run(s))
	got := causes(diagnose.Run(captureAndRead(t, s, false)))
	if got != want || strings.Contains(got, "insufficient-resources") {
		t.Errorf("got %q, want %q", got, want)
	}
}

package diagnose

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ccm-repro/ccm-repro/harness/internal/lists"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/workloads"
)

// A workload's author chooses its name, its flags and its log, so those cannot show that it deserves a CCM's rights and credentials.
// This file goes by what a tenant does not choose: who may write to kube-system, the other workloads, and the nodes.

// doubtAbout says what speaks against a workload being this cluster's CCM, or is empty. The workload may be nil.
func (v *view) doubtAbout(w *workload) string {
	if w == nil || !w.IsCCM() || v.isPrediction() {
		return ""
	}
	if w.Ref.Namespace == "" || w.Ref.Namespace == metav1.NamespaceSystem {
		return ""
	}
	const outside = "it runs outside kube-system, and "
	rival := lists.Find(v.Workloads, func(other *workload) bool { return v.isRival(other, w) })
	usesCCM := func(node *corev1.Node) bool { return !workloads.IsSkipped(node) }
	switch {
	case rival != nil:
		return fmt.Sprintf(outside+"the cluster also has %s", rival.Ref)
	case v.areNodesServed() && v.MayHaveHiddenCCM():
		return outside + "the nodes are initialised under a control plane that may have a CCM of its own"
	case v.Whole && len(v.CloudNodes) > 0 && !slices.ContainsFunc(v.CloudNodes, usesCCM):
		return outside + "no node has the cloud's taint or a providerID"
	}
	return ""
}

// isRival reports whether a workload in another namespace has the job that w claims.
// The controller that RKE2 has built in counts only while no node waits for another.
func (v *view) isRival(other, w *workload) bool {
	isElsewhere := other.Ref.Namespace != "" && other.Ref.Namespace != w.Ref.Namespace
	if !other.IsCCM() || !isElsewhere || other.Finished || !other.WantsLinuxPods() {
		return false
	}
	hasSameJob := other.Role == w.Role || (other.InitialisesNodes() && w.InitialisesNodes())
	isAsCredible := other.IsPlacedAsCCM() || !w.IsPlacedAsCCM()
	return hasSameJob && isAsCredible && (isCloudsOwnCCM(other) || v.areNodesServed())
}

// areNodesServed is true if only nodes that have just joined wait for a CCM.
func (v *view) areNodesServed() bool { return v.Bootstrapped || v.IsGrowing }

package diagnose

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/ready"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
)

// installGrace lets an installer get from the first node to the CCM.
const installGrace = 30 * time.Second

var ccmNotInstalled = &Rule{
	ID:      cause.CCMNotInstalled,
	What:    "Nodes are tainted, and nothing would initialise them.",
	Signs:   "A node has had the taint for 30 s, no node is initialised, and no workload is a CCM, a node manager or their installer at work.",
	Remedy:  "Manual: install the provider's CCM, or stop passing --cloud-provider=external to the kubelets.",
	Example: "https://github.com/harvester/harvester/issues/1628",
	stage:   absent,
	find: once(func(v *view) *finding {
		if !v.waitedForCCM() {
			return nil
		}
		if off := find(v.initialisers(), func(w *workload) bool { return w.scaledOff }); off != nil && len(v.initialisers()) == 1 {
			return &finding{
				on: off, summary: off.noun() + " is scaled to zero", facts: fact("spec", "replicas: 0"),
				detail: cause.Detail{Field: object.Field{"spec", "replicas"}}, patch: v.patchOf(off.ref, "apps/v1", "spec", map[string]int{"replicas": 1}),
				fixes: []cause.Fix{manual("Scale it up", kubectl("scale", off.ref, "--replicas=1"))},
			}
		}
		present := slices.ContainsFunc(v.suspects, func(w *workload) bool {
			if w.role == installer {
				return v.hasFinding(w) || (w.ref.Kind == object.Job && v.age(v.taintedSince()) < patience)
			}
			if w.presumed {
				return v.hasFinding(w)
			}
			return w.role == nodeManager || (w.role == cloudController && !loadBalancerOnlyWords.in(w.ref.Name))
		})
		// An initialised node shows that a CCM works from outside, as on a hosted control plane.
		outside := slices.ContainsFunc(v.nodes, func(node *corev1.Node) bool { return node.Spec.ProviderID != "" && !ready.IsTainted(node) })
		if present || outside || !v.showsSystemWorkloads() {
			return nil
		}
		f := &finding{
			summary: "no cloud controller manager is installed",
			facts:   fact("workloads", "none of %d is a cloud controller manager or a node manager", len(v.workloads)),
			unsure:  !v.Whole || !slices.ContainsFunc(v.nodes, isControlPlane),
			fixes: []cause.Fix{manual("Install your provider's cloud controller manager",
				"Apply its manifest or chart; it has to tolerate the taint "+cloudTaintKey+".",
				"If you want none, remove --cloud-provider=external from each kubelet and let the nodes register again.")},
		}
		if len(v.tainted) > 0 {
			f.object = nodeRef(v.tainted[0])
		}
		return f
	}),
}

func (v *view) waitedForCCM() bool {
	if len(v.tainted) > 0 {
		return v.taintedSince().IsZero() || v.age(v.taintedSince()) >= installGrace
	}
	return v.taintMentioned && slices.ContainsFunc(v.Pods, func(pod *corev1.Pod) bool {
		return isUnscheduled(pod) && (pod.CreationTimestamp.IsZero() || v.age(pod.CreationTimestamp.Time) >= installGrace)
	})
}

// showsSystemWorkloads tells a listing of kube-system from a few objects picked out of it.
func (v *view) showsSystemWorkloads() bool {
	const listing = 3
	system := filter(v.workloads, func(w *workload) bool { return w.ref.Namespace == metav1.NamespaceSystem })
	return v.Whole || (len(system) >= listing && !v.Filtered && !v.Hides(object.Pod, metav1.NamespaceSystem))
}

func (v *view) hasFinding(w *workload) bool {
	return slices.ContainsFunc(v.findings, func(f *finding) bool { return f.on == w })
}

func isControlPlane(node *corev1.Node) bool {
	return slices.ContainsFunc(controlPlaneLabels, func(label string) bool { return metav1.HasLabel(node.ObjectMeta, label) })
}

package diagnose

import (
	"al.essio.dev/pkg/shellescape"
	corev1 "k8s.io/api/core/v1"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/ready"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
)

var nodeNeverInitialized = &Rule{
	ID:      cause.NodeNeverInitialized,
	What:    "A CCM runs, but a node has no taint and no providerID: its kubelet is not external, or someone removed the taint.",
	Signs:   "A CCM is installed, and a node has neither the taint nor a providerID. Pods may run, but load balancers and volumes will not work.",
	Remedy:  "Manual: give the kubelet --cloud-provider=external, and put the taint back so that the CCM takes the node up.",
	Example: "https://github.com/hetznercloud/hcloud-cloud-controller-manager/issues/50",
	stage:   afterwards,
	find: once(func(v *view) *finding {
		nodes := filter(v.nodes, func(node *corev1.Node) bool { return node.Spec.ProviderID == "" && !ready.IsTainted(node) })
		ccm := find(v.suspects, func(w *workload) bool {
			return !w.presumed && (w.role == nodeManager || w.role == cloudController) && !loadBalancerOnlyWords.in(w.ref.Name)
		})
		if len(nodes) == 0 || ccm == nil {
			return nil
		}
		return &finding{
			object: nodeRef(nodes[0]), permanent: true,
			summary: "there is neither the taint nor a providerID on " + describeNodes(nodes),
			effect:  "the cloud controller manager skips such a node, so it gets no cloud addresses, load balancers or volumes",
			facts:   fact(ccm.ref.String(), "is installed, and initialises only nodes that have the taint"),
			fixes: []cause.Fix{manual("Hand each such node to the CCM",
				"Make sure that its kubelet runs with --cloud-provider=external, and restart it if you had to add that.",
				"kubectl taint nodes "+shellescape.Quote(nodes[0].Name)+" "+cloudTaint.ToString())},
		}
	}),
}

package diagnose

import (
	"al.essio.dev/pkg/shellescape"
	corev1 "k8s.io/api/core/v1"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/ready"
	"github.com/ccm-repro/ccm-repro/harness/internal/lists"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/workloads"
)

// NodeNeverInitialized means that the CCM skips a node, because the node never had the taint or lost it by hand.
const NodeNeverInitialized cause.ID = "node-never-initialized"

func init() {
	register(Rule{
		ID:   NodeNeverInitialized,
		What: "A CCM runs, but a node has no taint and no providerID: its kubelet is not external, or someone removed the taint.",
		Signs: "A CCM is installed, and a node has neither the taint nor a providerID. " +
			"Pods may run, but load balancers and volumes will not work.",
		Remedy:  "Manual: give the kubelet --cloud-provider=external, and put the taint back so that the CCM initialises the node.",
		Example: "https://github.com/hetznercloud/hcloud-cloud-controller-manager/issues/50",
		Traits:  cause.Traits{Rank: cause.RankNodes + 50, Stage: cause.AfterTaint},
		find:    wholeCluster(findNodeNeverInitialized),
	})
}

func findNodeNeverInitialized(v *view) *finding {
	isSkipped := func(node *corev1.Node) bool { return node.Spec.ProviderID == "" && !ready.IsTainted(node) }
	nodes := lists.Filter(v.KnownNodes, isSkipped)
	ccm := lists.Find(v.suspects, func(w *workload) bool { return w != v.assumedCCM && w.IsCCM() && !w.IsLoadBalancerOnly() })
	if len(nodes) == 0 || ccm == nil {
		return nil
	}
	fix := manual("Hand each such node to the CCM",
		"Make sure that its kubelet runs with --cloud-provider=external, and restart it if you had to add that.",
		"kubectl taint nodes "+shellescape.Quote(nodes[0].Name)+" "+workloads.CloudTaint.ToString())
	return &finding{
		object:  nodeRef(nodes[0]),
		summary: "there is neither the taint nor a providerID on " + describeNodes(nodes),
		effect:  "the cloud controller manager skips such a node, so it gets no cloud addresses, load balancers or volumes",
		facts:   fact(ccm.Ref.String(), "is installed, and initialises only nodes that have the taint"),
		fixes:   []cause.Fix{fix},
	}
}

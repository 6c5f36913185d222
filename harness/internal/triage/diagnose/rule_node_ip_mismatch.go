package diagnose

import (
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/signatures"
)

// NodeIPMismatch means that the kubelet and the cloud disagree on the node's address.
const NodeIPMismatch cause.ID = "node-ip-mismatch"

func init() {
	register(Rule{
		ID:      NodeIPMismatch,
		What:    "The kubelet's --node-ip is not an address that the cloud reports for the instance.",
		Signs:   `The CCM logs that the "provided node ip" is not valid, and the node keeps the taint.`,
		Remedy:  "Manual: correct or remove --node-ip, or have the CCM report that network.",
		Example: "https://github.com/kubernetes-sigs/kubespray/issues/10273",
		Traits:  cause.Traits{Rank: cause.RankNodes + 40, Stage: cause.Running},
		find:    eachClue(findNodeIPMismatch),
	})
}

func findNodeIPMismatch(v *view, c *clue) *finding {
	if !c.is(signatures.NodeIPMismatch) || !v.isAboutPendingNode(c) {
		return nil
	}
	node := v.subjectNode(c)
	return c.manualFinding("the cloud does not report the --node-ip of "+node, "Make the kubelet and the cloud agree on the address",
		"On "+node+", set --node-ip to an address that the cloud has for the instance, or remove it, and restart the kubelet.",
		"If the address is on a private network, name that network in the CCM's configuration instead.",
		"If the cloud shows no address at all for the instance, mend that first. A VM may need its guest agent to report one.")
}

package diagnose

import (
	"regexp"

	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/logs"
)

// InstanceNotFound means that the cloud has no instance for a node.
const InstanceNotFound cause.ID = "instance-not-found"

func init() {
	register(Rule{
		ID:      InstanceNotFound,
		What:    "The node maps to no instance, so it stays tainted or is deleted.",
		Signs:   `The CCM logs "instance not found" for a node that still has the taint.`,
		Remedy:  "Manual: make the node's name, or the kubelet's --provider-id, that of the instance.",
		Example: "https://github.com/hetznercloud/hcloud-cloud-controller-manager/issues/268",
		Traits:  cause.Traits{Rank: cause.RankNodes + 30, Stage: cause.Running, Supersedes: []cause.ID{CloudConfigInvalid}, CanHeal: true},
		find:    eachClue(findInstanceNotFound),
	})
}

var (
	noSuchInstance = []signature{
		inLog(
			`(?i)\binstance not found`,
			logs.NodeDeleted,
			`does not exist in the cloud provider`,
			`failed to (get|find) (instance|provider ?id|node modifiers).{0,200}`+
				`(not found|no matching|no vm found|could not find|failed to find object)`,
			`error retrieving instance.*no match found`,
		),
		inLog(
			`(?i)\b(server|vm|virtual machine|droplet|linode)( \S+)? (was )?not found`,
			`no vm found`,
			`no matching server found`,
		).generic(),
	}
	otherResourceNotFound = regexp.MustCompile(`(?i)\b(network|subnet|flavor|zone|secret)\b.{0,40}not found`)
)

func findInstanceNotFound(v *view, c *clue) *finding {
	if !c.shows(noSuchInstance...) || !v.isAboutPendingNode(c) || otherResourceNotFound.MatchString(c.text) {
		return nil
	}
	node := v.nodeNamedIn(c.text)
	// Scaling down deletes nodes like this too, while the others wait for something else.
	nodeIsGone := v.showsNodes() && node == nil
	isDeletionNotice := c.contains("cloud provider") && !c.contains("fail")
	if nodeIsGone && isDeletionNotice {
		return nil
	}
	fix := manual("Make the node and the instance match",
		"Check that the CCM's credentials are for the project and region that hold the instance.",
		"Give the instance the node's name, or register the node with --hostname-override or --provider-id to match.")
	return &finding{
		summary: "the cloud has no instance for " + nameOr(node, "a node"),
		fixes:   []cause.Fix{fix},
		likely:  c.contains(logs.NodeDeleted),
	}
}

package diagnose

import (
	"regexp"
	"strings"

	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
)

var noSuchInstance = []sign{
	logSign(`(?i)\binstance not found|no longer present in cloud provider|does not exist in the cloud provider|` +
		`failed to (get|find) (instance|provider ?id|node modifiers).{0,200}(not found|no matching|no vm found|could not find|failed to find object)|error retrieving instance.*no match found`),
	logSign(`(?i)\b(server|vm|virtual machine|droplet|linode)( \S+)? (was )?not found|no vm found|no matching server found`).ofKnownSuspect(),
}

var otherResource = regexp.MustCompile(`(?i)\b(network|subnet|flavor|zone|secret)\b.{0,40}not found`)

var instanceNotFound = &Rule{
	ID:      cause.InstanceNotFound,
	What:    "The node maps to no instance, so it stays tainted or is deleted.",
	Signs:   `The CCM logs "instance not found" for a node that still has the taint.`,
	Remedy:  "Manual: make the node's name, or the kubelet's --provider-id, that of the instance.",
	Example: "https://github.com/hetznercloud/hcloud-cloud-controller-manager/issues/268",
	stage:   working,
	find: eachClue(func(v *view, c *clue) *finding {
		// Scaling down deletes nodes like this too, while the others wait for something else.
		scaledDown := len(v.nodes) > 0 && v.nodeNamedIn(c.text) == nil && strings.Contains(c.text, "cloud provider") && !strings.Contains(c.text, "fail")
		if !c.shows(noSuchInstance...) || !v.isAboutPendingNode(c) || scaledDown || otherResource.MatchString(c.text) {
			return nil
		}
		return &finding{
			summary: "the cloud has no instance for " + nameOr(v.nodeNamedIn(c.text), "a node"),
			unsure:  strings.Contains(c.text, nodeDeleted),
			fixes: []cause.Fix{manual("Make the node and the instance match",
				"Check that the CCM's credentials are for the project and region that hold the instance.",
				"Give the instance the node's name, or register the node with --hostname-override or --provider-id to match.")},
		}
	}),
}

package diagnose

import (
	"regexp"

	"github.com/ccm-repro/ccm-repro/harness/internal/cause"
)

var resourceRefusal = regexp.MustCompile(`Insufficient [\w./-]+|Too many pods`)

var insufficientResources = &Rule{
	ID:      cause.InsufficientResources,
	What:    "No node has room for the CCM, or for the workload that is waited on.",
	Signs:   "On every node that would take it, its requests exceed what is allocatable and not yet requested.",
	Remedy:  "Manual: lower the requests, or use larger nodes.",
	Example: "https://github.com/kube-hetzner/terraform-hcloud-kube-hetzner/issues/311",
	stage:   unscheduled,
	find: eachSuspect(func(v *view, w *workload) *finding {
		f := &finding{summary: "no node has room for it", permanent: true, fixes: []cause.Fix{manual("Lower its requests, or use larger nodes",
			"kubectl describe nodes", kubectl("edit", w.ref))}}
		if c := v.refusal(w); c != nil && resourceRefusal.MatchString(c.text) {
			f.clue, f.unsure = c, true
			return f
		}
		p := v.placementOf(w)
		if p == nil || len(p.tolerated) == 0 || len(p.roomy) > 0 {
			return nil
		}
		node := p.tolerated[0]
		f.facts = fact("spec", "%s", shortage(p.pod, node, v.podsByNode()[node.Name]))
		return f
	}),
}

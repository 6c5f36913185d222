package diagnose

import (
	"maps"
	"regexp"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/component-helpers/resource"

	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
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
			"kubectl describe nodes", w.editStep())}}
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
	foresee: eachPlanned(func(v *view, w *workload) []*finding {
		p := v.placementOf(w)
		if p == nil || len(p.tolerated) == 0 {
			return nil
		}
		var short string
		for _, node := range p.tolerated {
			smallest := &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: "the smallest " + node.Name}}
			smallest.Status.Allocatable = resource.PodRequests(p.pod, resource.PodResourcesOptions{})
			maps.Copy(smallest.Status.Allocatable, v.plan.node(node).Minimum)
			if short = shortage(p.pod, smallest, nil); short == "" {
				return nil
			}
		}
		return []*finding{{
			summary: "it needs a larger node than " + v.plan.Profile.Name + " does", warning: true, facts: fact("spec", "%s", short),
			fixes:  []cause.Fix{manual("Lower its requests, or use larger nodes", "Check the units: 100m is a tenth of a core, and 100Mi is memory.")},
			detail: cause.Detail{Field: w.containerField(w.container(""), "resources")},
		}}
	}),
}

package diagnose

import (
	"maps"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/component-helpers/resource"

	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/workloads"
)

// InsufficientResources means that no node has room for the pod.
const InsufficientResources cause.ID = "insufficient-resources"

func init() {
	register(Rule{
		ID:      InsufficientResources,
		What:    "No node has room for the CCM, or for the workload that is waited on.",
		Signs:   "On every node that would take it, its requests exceed what is allocatable and not yet requested.",
		Remedy:  "Automatic with --fix lower-requests, where a smaller request of CPU or memory fits. Otherwise manual: use larger nodes.",
		Example: "https://github.com/kube-hetzner/terraform-hcloud-kube-hetzner/issues/311",
		Traits:  cause.Traits{Rank: cause.RankScheduling + 30, Stage: cause.Unscheduled},
		find:    eachSuspect(findInsufficientResources),
		predict: eachSpec(predictInsufficientResources),
	})
}

var resourceRefusal = anyOf(`Insufficient [\w./-]+`, `Too many pods`)

const lowerRequests = "Lower its requests, or use larger nodes"

func findInsufficientResources(v *view, w *workload) *finding {
	f := &finding{
		summary: "no node has room for it",
		fixes:   []cause.Fix{manual(lowerRequests, "kubectl describe nodes", editStep(w))},
	}
	if c := v.schedulerSays(w, resourceRefusal); c != nil {
		f.clue = c
		f.likely = true
		return f
	}
	p := v.placementOf(w)
	if p == nil || len(p.Tolerated) == 0 || len(p.WithRoom) > 0 {
		return nil
	}
	node := p.Tolerated[0]
	neighbours := v.PodsByNode()[node.Name]
	f.facts = fact("spec", "%s", workloads.Shortage(p.Pod, node, neighbours))
	v.addRoomFix(f, w, p)
	return f
}

// predictInsufficientResources compares the requests with the smallest nodes that the profile allows.
func predictInsufficientResources(v *view, w *workload) []*finding {
	p := v.placementOf(w)
	if p == nil || len(p.Tolerated) == 0 {
		return nil
	}
	var shortage string
	for _, node := range p.Tolerated {
		smallest := &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: "the smallest " + v.install.profileOf(node).Role}}
		// Of a resource for which the profile has no minimum, the node is taken to have enough.
		smallest.Status.Allocatable = resource.PodRequests(p.Pod, resource.PodResourcesOptions{})
		maps.Copy(smallest.Status.Allocatable, v.install.profileOf(node).Minimum)
		shortage = workloads.Shortage(p.Pod, smallest, nil)
		if shortage == "" {
			return nil
		}
	}
	return []*finding{{
		summary: "it needs a larger node than " + v.install.Profile.Name + " is sure to have",
		facts:   fact("spec", "%s", shortage),
		fixes:   []cause.Fix{manual(lowerRequests, "Check the units: 100m is a tenth of a core, and 100Mi is memory.")},
		detail:  cause.Detail{Field: containerField(w, w.MainContainer(), "resources")},
		warning: true,
		mayHeal: true,
	}}
}

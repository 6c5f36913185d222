package diagnose

import (
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/workloads"
)

// LoadBalancerNoTargets means that every node is excluded from load balancers.
const LoadBalancerNoTargets cause.ID = "load-balancer-no-targets"

func init() {
	register(Rule{
		ID:   LoadBalancerNoTargets,
		What: "Every node carries " + corev1.LabelNodeExcludeBalancers + ", so load balancers have no targets.",
		Signs: "There is a LoadBalancer Service for the CCM to serve, and every node has that label. " +
			"kubeadm puts it on control-plane nodes.",
		Remedy:  "Manual: add a worker, or remove the label from the nodes that should take traffic.",
		Example: "https://github.com/kubernetes/cloud-provider-openstack/pull/1723",
		Traits: cause.Traits{
			Rank:                     cause.RankAfterInitialisation + 30,
			Stage:                    cause.AfterTaint,
			CanHeal:                  true,
			AllowsNodeInitialisation: true,
		},
		find: firstOf(wholeCluster(findExcludedNodes), wholeCluster(findNoTargetsNotice)),
	})
}

var noTargetsNotice = regexp.MustCompile(`(?i)no available nodes for LoadBalancer`)

func findExcludedNodes(v *view) *finding {
	takesTraffic := func(node *corev1.Node) bool {
		return !metav1.HasLabel(node.ObjectMeta, corev1.LabelNodeExcludeBalancers)
	}
	if !v.showsNodes() || slices.ContainsFunc(v.KnownNodes, takesTraffic) {
		return nil
	}
	var services []object.Ref
	for _, service := range v.Services {
		// A Service with a class is another controller's.
		if service.Spec.Type == corev1.ServiceTypeLoadBalancer && service.Spec.LoadBalancerClass == nil {
			services = append(services, workloads.RefOf(object.Service, service))
		}
	}
	if len(services) == 0 || len(v.WithRole(workloads.CloudController)) == 0 {
		return nil
	}
	f := noTargets()
	f.object = slices.MinFunc(services, func(a, b object.Ref) int { return strings.Compare(a.String(), b.String()) })
	f.facts = fact("nodes", "%d of %[1]d have the label %s", len(v.KnownNodes), corev1.LabelNodeExcludeBalancers)
	return f
}

func findNoTargetsNotice(v *view) *finding {
	if v.showsNodes() || v.taintMentioned {
		return nil
	}
	line := v.findMention(noTargetsNotice.MatchString)
	if line == "" {
		return nil
	}
	f := noTargets()
	f.facts = fact("service controller", "%s", line)
	f.likely = true
	return f
}

func noTargets() *finding {
	fix := manual("Add a worker, or let these nodes take traffic", "kubectl label nodes --all "+corev1.LabelNodeExcludeBalancers+"-")
	return &finding{
		summary: "every node is excluded from load balancers",
		effect:  "load balancers have no targets",
		fixes:   []cause.Fix{fix},
	}
}

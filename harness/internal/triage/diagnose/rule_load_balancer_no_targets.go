package diagnose

import (
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
)

var noTargetsNotice = regexp.MustCompile(`(?i)no available nodes for LoadBalancer`)

var loadBalancerNoTargets = &Rule{
	ID:      cause.LoadBalancerNoTargets,
	What:    "Every node carries " + corev1.LabelNodeExcludeBalancers + ", so load balancers have no targets.",
	Signs:   "There is a LoadBalancer Service for the CCM to serve, and every node has that label. kubeadm puts it on control-plane nodes.",
	Remedy:  "Manual: add a worker, or remove the label from the nodes that should take traffic.",
	Example: "https://github.com/kubernetes/cloud-provider-openstack/pull/1723",
	stage:   afterwards,
	find: once(func(v *view) *finding {
		f := &finding{summary: "every node is excluded from load balancers", effect: "load balancers have no targets", fixes: []cause.Fix{
			manual("Add a worker, or let these nodes take traffic", "kubectl label nodes --all "+corev1.LabelNodeExcludeBalancers+"-"),
		}}
		if len(v.nodes) == 0 {
			line := v.mention(noTargetsNotice)
			if line == "" || v.taintMentioned {
				return nil
			}
			f.facts, f.unsure = fact("service controller", "%s", line), true
			return f
		}
		var services []object.Ref
		for _, service := range v.Services {
			if service.Spec.Type == corev1.ServiceTypeLoadBalancer && service.Spec.LoadBalancerClass == nil {
				services = append(services, refOf(object.Service, service))
			}
		}
		included := func(node *corev1.Node) bool {
			return !metav1.HasLabel(node.ObjectMeta, corev1.LabelNodeExcludeBalancers)
		}
		if len(services) == 0 || len(v.withRole(cloudController)) == 0 || slices.ContainsFunc(v.nodes, included) {
			return nil
		}
		f.object = slices.MinFunc(services, func(a, b object.Ref) int { return strings.Compare(a.String(), b.String()) })
		f.facts = fact("nodes", "%d of %[1]d have the label %s", len(v.nodes), corev1.LabelNodeExcludeBalancers)
		return f
	}),
}

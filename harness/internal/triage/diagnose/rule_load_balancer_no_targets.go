package diagnose

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/lists"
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
		Remedy:  "Automatic with --fix include-nodes: remove the label from the workers, or else from the control plane. Or add a worker.",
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
	if len(v.CloudNodes) == 0 || slices.ContainsFunc(v.KnownNodes, takesTraffic) {
		return nil
	}
	services := lists.Filter(v.Services, isServedByCCM)
	if len(services) == 0 || len(v.WithRole(workloads.CloudController)) == 0 {
		return nil
	}
	f := noTargets()
	f.object = firstService(services)
	f.facts = fact("nodes", "%d of %[1]d have the label %s", len(v.KnownNodes), corev1.LabelNodeExcludeBalancers)
	targets := v.nodesToInclude()
	if slices.ContainsFunc(targets, isExcludedByTalos) {
		f.fixes = []cause.Fix{manual(addTargets, "Talos would put the label back, so take it out of each machine's configuration.")}
	} else if len(targets) > 0 {
		for _, node := range targets {
			f.detail.Nodes = append(f.detail.Nodes, node.Name)
		}
		f.fixes = includeNodesFixes(f.detail.Nodes, !isWorker(targets[0]))
	}
	return f
}

// nodesToInclude are the workers, and the control plane only where there is no worker. Autoscalers and operators use the same
// label to drain a node, so one that is cordoned, leaving or silent keeps it.
func (v *view) nodesToInclude() []*corev1.Node {
	nodes := lists.Filter(v.CloudNodes, isWorker)
	if len(nodes) == 0 {
		nodes = lists.Filter(v.CloudNodes, workloads.IsControlPlane)
	}
	return lists.Filter(nodes, func(node *corev1.Node) bool {
		return !node.Spec.Unschedulable && !workloads.IsLeaving(node) && !workloads.IsSilent(node)
	})
}

func isExcludedByTalos(node *corev1.Node) bool {
	return strings.Contains(node.Annotations["talos.dev/owned-labels"], corev1.LabelNodeExcludeBalancers)
}

func isWorker(node *corev1.Node) bool {
	holdsCluster := workloads.IsControlPlane(node) || metav1.HasLabel(node.ObjectMeta, "node-role.kubernetes.io/etcd")
	return !holdsCluster || metav1.HasLabel(node.ObjectMeta, "node-role.kubernetes.io/worker")
}

func includeNodesFixes(nodes []string, areControlPlane bool) []cause.Fix {
	const mostNamed = 3
	which := joinWords(nodes)
	if len(nodes) > mostNamed {
		which = fmt.Sprintf("%d nodes", len(nodes))
	}
	include := cause.Fix{
		ID:      cause.IncludeNodes,
		Summary: "Remove the exclusion label from " + which,
		Risk:    "sends outside traffic to nodes that were kept from it",
	}
	if areControlPlane {
		include.Risk = "sends outside traffic to the control plane"
	}
	command := slices.Concat([]string{"kubectl", "label", "nodes"}, nodes, []string{corev1.LabelNodeExcludeBalancers + "-"})
	return []cause.Fix{include, manual(addTargets, shellescape.QuoteCommand(command))}
}

const addTargets = "Add a worker, or let these nodes take traffic"

// isServedByCCM is true for a LoadBalancer without a class. One with a class is another controller's.
func isServedByCCM(service *corev1.Service) bool {
	return service.Spec.Type == corev1.ServiceTypeLoadBalancer && service.Spec.LoadBalancerClass == nil
}

// firstService names the first by namespace and name. There has to be one.
func firstService(services []*corev1.Service) object.Ref {
	first := slices.MinFunc(services, func(a, b *corev1.Service) int {
		return cmp.Or(cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Name, b.Name))
	})
	return object.RefOf(object.Service, first)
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
	fix := manual(addTargets, "kubectl label nodes --all "+corev1.LabelNodeExcludeBalancers+"-")
	return &finding{
		summary: "every node is excluded from load balancers",
		effect:  "load balancers have no targets",
		fixes:   []cause.Fix{fix},
	}
}

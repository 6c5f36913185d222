package diagnose

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/ready"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/signatures"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/workloads"
)

// DNSDeadlock means that the CCM and cluster DNS wait for each other.
const DNSDeadlock cause.ID = "dns-deadlock"

func init() {
	register(Rule{
		ID:      DNSDeadlock,
		What:    "The CCM needs cluster DNS, which waits for the CCM.",
		Signs:   "A lookup by the CCM gets no answer from the cluster's DNS Service, and no DNS pod is Ready.",
		Remedy:  "Automatic: dnsPolicy Default, which uses the node's resolver.",
		Example: "https://github.com/kubernetes/cloud-provider-openstack/issues/2611",
		Traits: cause.Traits{
			Rank:       cause.RankConnections + 10,
			Stage:      cause.Running,
			Supersedes: []cause.ID{KubernetesAPIUnreachable, CloudAPIUnreachable},
			CanHeal:    true,
		},
		find:    eachClue(findDNSDeadlock),
		predict: eachSpec(predictDNSDeadlock),
	})
}

var (
	// Installers give cluster DNS the tenth address of the Service range, or kubespray the third.
	usualClusterDNS = anyOf(`^(10|100|172|192)\.\d+\.(0|128)\.10$`, `^10\.233\.0\.3$`, `^169\.254\.2[05]\.10$`)

	useNodeDNS = cause.Fix{ID: cause.UseNodeDNS, Summary: "Set dnsPolicy to Default, so that it uses the node's resolver"}
)

func findDNSDeadlock(v *view, c *clue) *finding {
	lookup := c.lookup()
	if !c.is(signatures.NetworkFailure) || lookup.name == "" || lookup.wasAnswered || !c.workload.TalksToCloud() {
		return nil
	}
	servers := v.WithRole(workloads.ClusterDNS)
	isUp := func(server *workload) bool {
		return !server.HasCompanionName() && slices.ContainsFunc(server.Pods, ready.IsPodReady)
	}
	if !v.askedClusterDNS(c.workload, lookup.server) || slices.ContainsFunc(servers, isUp) {
		return nil
	}

	f := &finding{summary: "it looks " + lookup.name + " up in cluster DNS, which waits for it", fixes: []cause.Fix{useNodeDNS}}
	if len(servers) == 0 {
		f.likely = true
		return f
	}
	f.facts = fact(servers[0].Ref.String(), "has no Ready pod")
	f.permanent = len(v.TaintedNodes) > 0 && v.isBlockedByCloudTaint(servers[0])
	return f
}

func predictDNSDeadlock(v *view, w *workload) []*finding {
	if !v.mustRunOnTaintedNode(w) || !usesClusterDNS(w.Spec) || v.dnsWouldStart() {
		return nil
	}
	return []*finding{{
		summary: "if it looks the cloud's API up by name, it asks cluster DNS, which waits for it",
		facts:   fact("spec", "its dnsPolicy is %s", cmp.Or(w.Spec.DNSPolicy, corev1.DNSClusterFirst)),
		fixes:   []cause.Fix{useNodeDNS},
		detail:  cause.Detail{Field: w.Ref.InPodSpec("dnsPolicy")},
		warning: true,
	}}
}

// dnsWouldStart reports whether the manifests' own cluster DNS, or else the profile's, runs on a tainted node.
func (v *view) dnsWouldStart() bool {
	servers := v.WithRole(workloads.ClusterDNS)
	if len(servers) == 0 {
		return v.install.Profile.DNSToleratesTaint
	}
	return slices.ContainsFunc(servers, func(server *workload) bool { return !v.isBlockedByCloudTaint(server) })
}

// isBlockedByCloudTaint reports whether every node has the cloud's taint, and a workload does not tolerate it.
func (v *view) isBlockedByCloudTaint(w *workload) bool {
	if w.Spec == nil || len(v.TaintedNodes) < len(v.CloudNodes) {
		return false
	}
	return !workloads.Tolerates(w.PodToSchedule(), workloads.CloudTaint)
}

func usesClusterDNS(spec *corev1.PodSpec) bool {
	policy := cmp.Or(spec.DNSPolicy, corev1.DNSClusterFirst)
	return policy == corev1.DNSClusterFirstWithHostNet || (policy == corev1.DNSClusterFirst && !spec.HostNetwork)
}

// askedClusterDNS goes by the pod's spec, or else by the address of the server that did not answer.
func (v *view) askedClusterDNS(w *workload, address string) bool {
	if w.Spec != nil && w.Spec.DNSPolicy != "" {
		return usesClusterDNS(w.Spec)
	}
	if address == "" {
		return false
	}
	hasAddress := func(service *corev1.Service) bool { return service.Spec.ClusterIP == address }
	return usualClusterDNS.MatchString(address) || slices.ContainsFunc(v.Services, hasAddress)
}

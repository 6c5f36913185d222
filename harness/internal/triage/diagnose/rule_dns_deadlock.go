package diagnose

import (
	"cmp"
	"regexp"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
)

var (
	// "No such host" is an answer, so the name server that gave it works.
	unansweredLookup = logSign(`lookup (\S+?)(?: on \[?([0-9a-f.:]+?)\]?:53)?: .*(?:timeout|refused|not permitted|unreachable|no route to host|misbehaving|[Tt]ry again)`).ofKnownSuspect()
	// Installers give cluster DNS the tenth address of the Service range, or kubespray the third.
	usualClusterDNS = regexp.MustCompile(`^(10|100|172|192)\.\d+\.(0|128)\.10$|^10\.233\.0\.3$|^169\.254\.2[05]\.10$`)
)

var dnsDeadlock = &Rule{
	ID:      cause.DNSDeadlock,
	What:    "The CCM needs cluster DNS, which waits for the CCM.",
	Signs:   "A lookup by the CCM gets no answer from the cluster's DNS Service, and no DNS pod is Ready.",
	Remedy:  "Automatic: dnsPolicy Default, which uses the node's resolver.",
	Example: "https://github.com/kubernetes/cloud-provider-openstack/issues/2611",
	stage:   working,
	find: eachClue(func(v *view, c *clue) *finding {
		groups := c.match(unansweredLookup)
		if groups == nil || !c.of.talksToCloud() || !v.askedClusterDNS(c.of, groups[2]) {
			return nil
		}
		servers := v.withRole(clusterDNS)
		if slices.ContainsFunc(servers, func(w *workload) bool { return !lookAlikeWords.in(w.ref.Name) && slices.ContainsFunc(w.pods, isReady) }) {
			return nil
		}
		f := &finding{
			summary: "it looks " + groups[1] + " up in cluster DNS, which waits for it", unsure: len(servers) == 0,
			fixes: []cause.Fix{useNodeDNS},
		}
		if len(servers) > 0 {
			f.facts, f.permanent = fact(servers[0].ref.String(), "has no Ready pod"), len(v.tainted) > 0 && v.keptOffByCloudTaint(servers[0])
		}
		return f
	}),
	foresee: eachPlanned(func(v *view, w *workload) []*finding {
		own := v.withRole(clusterDNS)
		comesUp := slices.ContainsFunc(own, func(dns *workload) bool { return !v.keptOffByCloudTaint(dns) }) || (len(own) == 0 && v.plan.Profile.DNSToleratesTaint)
		if comesUp || v.isAuxiliary(w) || !w.bringsCCM() || !usesClusterDNS(w.spec) {
			return nil
		}
		return []*finding{{
			summary: "if it looks the cloud's API up by name, it asks cluster DNS, which waits for it", warning: true,
			facts:  fact("spec", "its dnsPolicy is %s", cmp.Or(w.spec.DNSPolicy, corev1.DNSClusterFirst)),
			detail: cause.Detail{Field: w.ref.InPodSpec("dnsPolicy")}, fixes: []cause.Fix{useNodeDNS},
		}}
	}),
}

var useNodeDNS = cause.Fix{ID: cause.UseNodeDNS, Summary: "Set dnsPolicy to Default, so that it uses the node's resolver"}

func usesClusterDNS(spec *corev1.PodSpec) bool {
	policy := cmp.Or(spec.DNSPolicy, corev1.DNSClusterFirst)
	return policy == corev1.DNSClusterFirstWithHostNet || (policy == corev1.DNSClusterFirst && !spec.HostNetwork)
}

func (v *view) keptOffByCloudTaint(w *workload) bool {
	return w.spec != nil && len(v.tainted) == len(v.nodes) && len(untolerated(w.podToPlace(), []corev1.Taint{cloudTaint})) > 0
}

func (v *view) askedClusterDNS(w *workload, server string) bool {
	if w.spec != nil && w.spec.DNSPolicy != "" {
		return usesClusterDNS(w.spec)
	}
	return usualClusterDNS.MatchString(server) || slices.ContainsFunc(v.Services, func(service *corev1.Service) bool {
		return server != "" && service.Spec.ClusterIP == server
	})
}

package diagnose

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
)

// A CNI that prints one of these lacks something that the CCM gives a node.
var needsCloud = logSign(`(?i)pod ?cidr (not assigned|not available|is not set)|(unable|failed|cannot|could not) (to )?(determine|find|get|detect) .{0,30}node('s)? (ip|address)|no (internal|external) ?ip`)

var cniDeadlock = &Rule{
	ID:      cause.CNIDeadlock,
	What:    "The CCM needs the pod network, which waits for the CCM.",
	Signs:   "The CCM waits for a Ready node or a pod network, while the CNI does not tolerate the taint or lacks the node's address or pod range.",
	Remedy:  "Automatic: put the CCM on the host's network and DNS, and let it tolerate a node that is not Ready.",
	Example: "https://github.com/mysticaltech/terraform-hcloud-kube-hetzner/issues/1879",
	stage:   unscheduled,
	find: eachSuspect(func(v *view, w *workload) *finding {
		if !w.initialises() || (len(v.nodes) > 0 && len(v.tainted) == 0) {
			return nil
		}
		waiting := v.networkWait(w)
		if waiting == nil {
			return nil
		}
		for _, cni := range v.withRole(podNetwork) {
			f := &finding{
				summary:   fmt.Sprintf("it needs the pod network, and %s waits for it", cni.ref.Name),
				effect:    w.noun() + " cannot start",
				permanent: true, facts: waiting, unsure: len(v.nodes) == 0, detail: cause.Detail{Taints: v.networkTaints()},
				fixes: []cause.Fix{useHostNetwork},
			}
			if c := find(cni.clues, func(c *clue) bool { return c.shows(needsCloud) }); c != nil {
				f.facts, f.permanent = append(f.facts, c.evidence()), false
				return f
			}
			if v.keptOutByCloudTaint(cni) {
				f.facts = append(f.facts, fact(cni.ref.String(), "is kept off the nodes by %s", cloudTaintKey)...)
				return f
			}
		}
		return nil
	}),
	foresee: eachPlanned(func(v *view, w *workload) []*finding {
		f := v.plannedNetworkWait(w)
		cni := find(v.withRole(podNetwork), func(cni *workload) bool { return cni.ref.Kind == object.DaemonSet && v.keptOutByCloudTaint(cni) })
		if f == nil || cni == nil {
			return nil
		}
		f.summary, f.effect, f.permanent = fmt.Sprintf("it needs the pod network, and %s waits for it", cni.ref.Name), w.noun()+" cannot start", true
		f.facts = append(f.facts, fact(cni.ref.String(), "is kept off the nodes by %s", cloudTaintKey)...)
		return []*finding{f}
	}),
}

var useHostNetwork = cause.Fix{ID: cause.UseHostNetwork, Summary: "Run it on the host's network and DNS, also on a node that is not Ready"}

func (v *view) keptOutByCloudTaint(cni *workload) bool {
	if len(v.tainted) < len(v.nodes) || slices.ContainsFunc(cni.pods, func(pod *corev1.Pod) bool { return !isUnscheduled(pod) }) {
		return false
	}
	if cni.spec == nil {
		return slices.ContainsFunc(cni.clues, func(c *clue) bool { return cloudTaintMention.MatchString(c.text) })
	}
	// A Deployment on the pod network is a client of the CNI, such as calico-kube-controllers.
	return cni.spec.HostNetwork && len(untolerated(cni.podToPlace(), []corev1.Taint{cloudTaint})) > 0
}

// networkTaints are those that a node keeps until its pod network is up.
func (v *view) networkTaints() []corev1.Taint {
	taints := []corev1.Taint{{Key: corev1.TaintNodeNotReady, Effect: corev1.TaintEffectNoSchedule}}
	for _, node := range v.tainted {
		for _, taint := range node.Spec.Taints {
			if isNetworkTaint(taint.Key) && !slices.ContainsFunc(taints, func(known corev1.Taint) bool { return known.MatchTaint(&taint) }) {
				taints = append(taints, corev1.Taint{Key: taint.Key, Value: taint.Value, Effect: taint.Effect})
			}
		}
	}
	return taints
}

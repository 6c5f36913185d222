package diagnose

import (
	"regexp"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/snapshot"
)

// cniGrace is how long a CNI's pod may run before its node should be Ready.
const cniGrace = 2 * time.Minute

var (
	networkDown   = regexp.MustCompile(`(?i)NetworkPluginNotReady|network plugin|cni (plugin|config)|(set ?up|create) (pod )?network`)
	notReadyTaint = regexp.MustCompile(`taint \{(` + regexp.QuoteMeta(corev1.TaintNodeNotReady) + `|[^:}]+/agent-not-ready)`)
)

var cniNotReady = &Rule{
	ID:      cause.CNINotReady,
	What:    "The CNI is absent or fails for its own reasons, and the CCM waits for a Ready node.",
	Signs:   "The CCM waits for a Ready node or a pod network, and there is no CNI, or its pods fail, or they have run for 2 minutes to no effect.",
	Remedy:  "Manual: install or repair the CNI. The evidence quotes its error.",
	Example: "https://github.com/kube-hetzner/terraform-hcloud-kube-hetzner/issues/1426",
	stage:   unscheduled,
	find: eachSuspect(func(v *view, w *workload) *finding {
		waiting := v.networkWait(w)
		if waiting == nil || slices.ContainsFunc(v.findings, func(f *finding) bool { return f.rule.ID == cause.CNIDeadlock }) {
			return nil
		}
		f := &finding{facts: waiting, effect: w.noun() + " waits for a node with a pod network", unsure: len(v.nodes) == 0}
		cnis := v.withRole(podNetwork)
		if len(cnis) == 0 {
			f.summary, f.unsure = "no CNI is in sight, and the pod network is down", !v.Whole
			f.fixes = []cause.Fix{manual("Install a CNI", "Apply its manifest or chart; it has to tolerate the taint "+cloudTaintKey+".")}
			return f
		}
		for _, cni := range cnis {
			pod := find(cni.pods, v.cniIsStuck)
			if pod == nil {
				continue
			}
			f.on, f.summary = cni, cni.ref.Name+" does not bring the pod network up"
			if f.clue = cni.lastWords(); f.clue == nil && len(cni.clues) > 0 {
				f.clue = cni.clues[len(cni.clues)-1]
			}
			f.fixes = []cause.Fix{manual("Repair the CNI; the CCM then starts by itself",
				kubectl("logs", refOf(object.Pod, pod), "--all-containers"), "Correct what that names, and delete the CNI's pods so that they start at once.")}
			return f
		}
		return nil
	}),
	foresee: eachPlanned(func(v *view, w *workload) []*finding {
		f := v.plannedNetworkWait(w)
		if f == nil || slices.ContainsFunc(v.findings, func(f *finding) bool { return f.rule.ID == cause.CNIDeadlock }) {
			return nil
		}
		f.warning, f.summary = true, "it cannot start before a node is Ready, so the CNI has to come up first"
		return []*finding{f}
	}),
}

// plannedNetworkWait says why w would wait for the pod network, or is nil.
func (v *view) plannedNetworkWait(w *workload) *finding {
	f := &finding{detail: cause.Detail{Taints: v.networkTaints()}}
	switch {
	case v.isAuxiliary(w) || !w.bringsCCM():
		return nil
	case !w.spec.HostNetwork:
		f.facts, f.fixes, f.detail.Field = fact("spec", "it is on the pod network"), []cause.Fix{useHostNetwork}, w.ref.InPodSpec("hostNetwork")
	case len(untolerated(w.podToPlace(), f.detail.Taints)) > 0:
		intolerant := lacksToleration(f.detail.Taints)
		f.facts, f.fixes, f.detail.Field = fact("spec", "%s", intolerant.summary), intolerant.fixes, w.ref.InPodSpec("tolerations")
	default:
		return nil
	}
	return f
}

func (v *view) cniIsStuck(pod *corev1.Pod) bool {
	if isUnscheduled(pod) {
		return false
	}
	crashes := slices.ContainsFunc(snapshot.ContainerStatuses(pod), func(status corev1.ContainerStatus) bool {
		return v.isCrashing(status) && failedRuns(status) >= repeatedFailures
	})
	return crashes || waitsFor(pod, "ErrImagePull", "ImagePullBackOff", "CreateContainerConfigError") || v.age(pod.CreationTimestamp.Time) >= cniGrace
}

// networkWait is the evidence that nothing but the pod network holds w up, or nil.
func (v *view) networkWait(w *workload) []cause.Evidence {
	if slices.ContainsFunc(w.pods, v.works) {
		return nil
	}
	for _, c := range slices.Backward(w.clues) {
		if c.origin != fromLog && networkDown.MatchString(c.text) && (len(v.nodes) == 0 || strings.Contains(c.text, "sandbox")) {
			return []cause.Evidence{c.evidence()}
		}
	}
	if c := v.refusal(w); c != nil && notReadyTaint.MatchString(c.text) {
		return []cause.Evidence{c.evidence()}
	}
	var nodes []*corev1.Node
	if p := v.placementOf(w); p != nil {
		nodes = filter(p.roomy, func(node *corev1.Node) bool {
			return !p.pod.Spec.HostNetwork || slices.ContainsFunc(untolerated(p.pod, node.Spec.Taints), func(t corev1.Taint) bool { return isNetworkTaint(t.Key) })
		})
		if len(nodes) < len(p.roomy) {
			return nil
		}
	}
	for _, pod := range w.pods {
		if node := v.node(pod.Spec.NodeName); node != nil && !pod.Spec.HostNetwork && notStarted(pod) {
			nodes = append(nodes, node)
		}
	}
	if len(nodes) == 0 || slices.ContainsFunc(nodes, func(node *corev1.Node) bool { return networkTrouble(node) == "" }) {
		return nil
	}
	return fact("node "+nodes[0].Name, "%s", networkTrouble(nodes[0]))
}

// networkTrouble says why a node has no pod network, or "".
func networkTrouble(node *corev1.Node) string {
	if c := nodeCondition(node, corev1.NodeReady); c.Status == corev1.ConditionFalse && networkDown.MatchString(c.Message) {
		return c.Message
	}
	if taint := find(node.Spec.Taints, func(t corev1.Taint) bool { return isNetworkTaint(t.Key) && t.Key != corev1.TaintNodeNotReady }); taint.Key != "" {
		return "has " + taint.ToString()
	}
	return ""
}

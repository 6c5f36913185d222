package diagnose

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
)

var missingToleration = &Rule{
	ID:      cause.MissingToleration,
	What:    "The CCM, or the Job that installs it, fails to tolerate a taint: by key, value or effect.",
	Signs:   "It has no scheduled pod, and every node that it selects has a lasting taint that it does not tolerate.",
	Remedy:  "Automatic: tolerate the taints of the node that needs fewest, and no others.",
	Example: "https://github.com/stackitcloud/cloud-provider-stackit/pull/1517",
	stage:   unscheduled,
	find: eachSuspect(func(v *view, w *workload) *finding {
		if len(v.nodes) == 0 {
			return v.inferMissingToleration(w)
		}
		p := v.placementOf(w)
		if p == nil || len(p.selected) == 0 || len(p.tolerated) > 0 || (p.mismatched && v.isSpareDaemonSet(w)) {
			return nil
		}
		nearest := slices.MinFunc(p.selected, func(a, b *corev1.Node) int { return len(lastingTaints(p.pod, a)) - len(lastingTaints(p.pod, b)) })
		return keptOff(w, p, nearest)
	}),
	foresee: eachPlanned(func(v *view, w *workload) []*finding {
		p := v.placementOf(w)
		if p == nil || len(p.tolerated) == 0 || p.mismatched || (w.role != installer && !w.initialises()) {
			return nil
		}
		closed := find(p.selected, func(node *corev1.Node) bool { return !slices.Contains(p.tolerated, node) })
		switch {
		case closed != nil && w.role == nodeManager:
			f := keptOff(w, p, closed)
			f.summary += ", and initialises only the nodes that it runs on"
			return []*finding{f}
		case closed != nil && !slices.ContainsFunc(p.tolerated, isControlPlane):
			f := keptOff(w, p, closed)
			f.warning, f.summary = true, "it fits only a worker, so nothing is initialised until one has joined: "+f.summary
			return []*finding{f}
		}
		return nil
	}),
}

func keptOff(w *workload, p *placement, node *corev1.Node) *finding {
	f := lacksToleration(lastingTaints(p.pod, node))
	f.facts = slices.Concat(fact("node "+node.Name, "has %s", describeTaints(f.detail.Taints)), tolerationFacts(w.spec))
	f.detail.Field = w.ref.InPodSpec("tolerations")
	return f
}

// inferMissingToleration takes the nodes to have the cloud's taint, or those that the scheduler named.
func (v *view) inferMissingToleration(w *workload) *finding {
	started := slices.ContainsFunc(w.pods, func(pod *corev1.Pod) bool { return !isUnscheduled(pod) })
	if started || v.isAuxiliary(w) || !w.bringsCCM() || loadBalancerOnlyWords.in(w.ref.Name) {
		return nil
	}
	var taints []corev1.Taint
	pod := &corev1.Pod{}
	if w.spec != nil {
		pod, taints = w.podToPlace(), []corev1.Taint{cloudTaint}
	}
	c := v.refusal(w)
	if taints = untolerated(pod, taints); len(taints) == 0 && c != nil {
		for _, named := range refusedTaint.FindAllStringSubmatch(c.text, -1) {
			if isPassing(named[1]) {
				return nil // Those nodes may yet take it.
			}
			taints = append(taints, corev1.Taint{Key: named[1], Value: named[2], Effect: corev1.TaintEffectNoSchedule})
		}
		taints = untolerated(pod, taints)
	}
	if len(taints) == 0 {
		return nil
	}
	f := lacksToleration(taints[:1])
	f.clue, f.unsure, f.facts = c, true, tolerationFacts(w.spec)
	return f
}

func lacksToleration(taints []corev1.Taint) *finding {
	anyValue := make([]corev1.Taint, len(taints))
	for i, taint := range taints {
		anyValue[i] = corev1.Taint{Key: taint.Key, Effect: taint.Effect}
	}
	return &finding{
		summary: "it does not tolerate " + describeTaints(taints), permanent: true, detail: cause.Detail{Taints: taints},
		fixes: []cause.Fix{{ID: cause.Tolerate, Summary: "Tolerate " + describeTaints(anyValue) + ", and nothing more"}},
	}
}

func describeTaints(taints []corev1.Taint) string {
	described := make([]string, len(taints))
	for i, taint := range taints {
		described[i] = taint.ToString()
	}
	return joinWords(described)
}

func tolerationFacts(spec *corev1.PodSpec) []cause.Evidence {
	if spec == nil {
		return nil
	}
	var tolerated []corev1.Taint
	for _, toleration := range spec.Tolerations {
		tolerated = append(tolerated, corev1.Taint{Key: cmp.Or(toleration.Key, "*"), Value: toleration.Value, Effect: toleration.Effect})
	}
	return fact("spec", "it tolerates %s", cmp.Or(describeTaints(tolerated), "nothing"))
}

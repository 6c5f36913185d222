package diagnose

import (
	"cmp"
	"regexp"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
)

var rivalRefusal = regexp.MustCompile(`didn't have free ports|anti-affinity rules`)

var rolloutBlocked = &Rule{
	ID:      cause.RolloutBlocked,
	What:    "The old pod's host port or anti-affinity keeps the new one out, and the old pod goes only once the new one is Ready.",
	Signs:   "A Deployment that may have no pod unavailable has its new pod unscheduled, and an old pod in its way on each node.",
	Remedy:  "Automatic: let the rollout take one pod down first.",
	Example: "https://github.com/harvester/harvester/issues/5348",
	stage:   unscheduled,
	find: eachSuspect(func(v *view, w *workload) *finding {
		if w.ref.Kind != object.Deployment || (w.deployment != nil && !KeepsOldPods(w.deployment)) {
			return nil
		}
		f := &finding{
			summary: "its old pod keeps the new one off the node", permanent: true, effect: "the rollout cannot finish",
			fixes: []cause.Fix{allowUnavailable},
		}
		hashes := map[string]bool{}
		for _, pod := range slices.Concat(w.pods, w.oldPods) {
			hashes[pod.Labels[appsv1.DefaultDeploymentUniqueLabelKey]] = true
		}
		if c := v.refusal(w); c != nil && len(hashes) > 1 && rivalRefusal.MatchString(c.text) {
			f.clue, f.unsure = c, true
			return f
		}
		p := v.placementOf(w)
		if p == nil || len(w.pods) == 0 {
			return nil
		}
		old := v.rival(p, func(pod *corev1.Pod) bool {
			return slices.Contains(w.oldPods, pod) &&
				(sharedPort(p.pod, pod) != 0 || Repels(&p.pod.Spec, pod.Labels) || Repels(&pod.Spec, p.pod.Labels))
		})
		if old == nil {
			return nil
		}
		f.facts = fact("pod "+old.Name, "is on %s, and anti-affinity keeps the two apart", old.Spec.NodeName)
		if port := sharedPort(p.pod, old); port != 0 {
			f.facts = fact("pod "+old.Name, "holds port %d on %s", port, old.Spec.NodeName)
		}
		return f
	}),
	foresee: eachPlanned(func(v *view, w *workload) []*finding {
		p := v.placementOf(w)
		if p == nil || len(p.tolerated) != 1 || w.deployment == nil || !KeepsOldPods(w.deployment) || (len(HostPorts(w.spec)) == 0 && !Repels(w.spec, w.labels)) {
			return nil
		}
		return []*finding{{
			summary: "without a spare " + p.tolerated[0].Name + " node, its old pod would keep an updated one out", warning: true,
			facts: fact("spec", "it has a host port or anti-affinity, and may have no pod unavailable"),
			fixes: []cause.Fix{allowUnavailable}, detail: cause.Detail{Field: object.Field{"spec", "strategy"}},
		}}
	}),
}

var allowUnavailable = cause.Fix{ID: cause.AllowUnavailable, Summary: "Set maxUnavailable to 1, so that the old pod goes first"}

// KeepsOldPods reports whether a rollout removes an old pod only after a new one is Ready.
func KeepsOldPods(d *appsv1.Deployment) bool {
	if d.Spec.Strategy.Type == appsv1.RecreateDeploymentStrategyType {
		return false
	}
	byDefault := intstr.FromString("25%")
	update := ptr.Deref(d.Spec.Strategy.RollingUpdate, appsv1.RollingUpdateDeployment{})
	replicas := int(ptr.Deref(d.Spec.Replicas, 1))
	// A value that does not parse counts as 0; the API server would not have stored it.
	unavailable, _ := intstr.GetScaledValueFromIntOrPercent(cmp.Or(update.MaxUnavailable, &byDefault), replicas, false)
	surge, _ := intstr.GetScaledValueFromIntOrPercent(cmp.Or(update.MaxSurge, &byDefault), replicas, true)
	return unavailable == 0 && surge > 0
}

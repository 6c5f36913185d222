package diagnose

import (
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/workloads"
)

// RolloutBlocked means that a Deployment's old pod keeps its new one from being scheduled.
const RolloutBlocked cause.ID = "rollout-blocked"

func init() {
	register(Rule{
		ID:      RolloutBlocked,
		What:    "The old pod's host port or anti-affinity keeps the new one out, and the old pod goes only once the new one is Ready.",
		Signs:   "A Deployment that may have no pod unavailable has its new pod unscheduled, and an old pod in its way on each node.",
		Remedy:  "Automatic: let the rollout take one pod down first.",
		Example: "https://github.com/harvester/harvester/issues/5348",
		Traits:  cause.Traits{Rank: cause.RankScheduling + 40, Stage: cause.Unscheduled, Supersedes: []cause.ID{PortInUse}},
		find:    eachSuspect(findRolloutBlocked),
		predict: eachSpec(predictRolloutBlocked),
	})
}

var (
	conflictRefusal  = anyOf(`didn't have free ports`, `anti-affinity rules`)
	allowUnavailable = cause.Fix{ID: cause.AllowUnavailable, Summary: "Set maxUnavailable to 1, so that the old pod goes first"}
)

func findRolloutBlocked(v *view, w *workload) *finding {
	removesOldPodFirst := w.Deployment != nil && !workloads.KeepsOldPods(w.Deployment)
	if w.Ref.Kind != object.Deployment || removesOldPodFirst {
		return nil
	}
	f := &finding{
		summary: "its old pod keeps the new one off the node",
		effect:  "the rollout cannot finish",
		fixes:   []cause.Fix{allowUnavailable},
	}
	message := v.schedulerSays(w, conflictRefusal)
	if message != nil && hasSeveralTemplates(w) {
		f.clue = message
		f.likely = true
		return f
	}

	p := v.placementOf(w)
	if p == nil || len(w.Pods) == 0 {
		return nil
	}
	old := v.ConflictingPod(p.WithRoom, func(pod *corev1.Pod) bool {
		return slices.Contains(w.OldPods, pod) && cannotShareNode(p.Pod, pod)
	})
	if old == nil {
		return nil
	}
	f.facts = fact("pod "+old.Name, "is on %s, and anti-affinity keeps the two apart", old.Spec.NodeName)
	if port := workloads.SharedHostPort(&p.Pod.Spec, &old.Spec); port != 0 {
		f.facts = fact("pod "+old.Name, "holds port %d on %s", port, old.Spec.NodeName)
	}
	return f
}

func hasSeveralTemplates(w *workload) bool {
	hashes := sets.New[string]()
	for _, pod := range w.AllPods() {
		hashes.Insert(pod.Labels[appsv1.DefaultDeploymentUniqueLabelKey])
	}
	return hashes.Len() > 1
}

func cannotShareNode(a, b *corev1.Pod) bool {
	avoidEachOther := workloads.HasAntiAffinity(&a.Spec, b.Labels) || workloads.HasAntiAffinity(&b.Spec, a.Labels)
	return avoidEachOther || workloads.SharedHostPort(&a.Spec, &b.Spec) != 0
}

func predictRolloutBlocked(v *view, w *workload) []*finding {
	if w.Deployment == nil || !workloads.NeedsSpareNode(w.Deployment) {
		return nil
	}
	p := v.placementOf(w)
	if p == nil || len(p.Tolerated) != 1 {
		return nil
	}
	return []*finding{{
		summary: "without a spare " + v.install.profileOf(p.Tolerated[0]).Role + " node, its old pod would keep an updated one out",
		facts:   fact("spec", "it has a host port or anti-affinity, and may have no pod unavailable"),
		fixes:   []cause.Fix{allowUnavailable},
		detail:  cause.Detail{Field: object.Field{"spec", "strategy"}},
		warning: true,
		mayHeal: true,
	}}
}

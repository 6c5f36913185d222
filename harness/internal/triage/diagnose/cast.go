package diagnose

import (
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/snapshot"
)

// Member is a workload as the rules see it.
type Member struct {
	object.Ref
	// Spec is nil where the evidence does not show it.
	Spec *corev1.PodSpec
	// Pods has the current ones, newest first, and then those of older templates.
	Pods        []*corev1.Pod
	ReplicaSets []*appsv1.ReplicaSet
	// Involved means that it has a part in bootstrap: a suspect, an installer, the CNI or cluster DNS.
	Involved bool
	// Unplaced means that it is a suspect which still needs a node.
	Unplaced bool
	// CCMImage is set for a cloud controller manager or a node manager.
	CCMImage string
}

// Cast lists a snapshot's workloads, sorted by name.
func Cast(s *snapshot.Snapshot) []Member {
	v := newView(s, nil)
	cast := make([]Member, len(v.workloads))
	for i, w := range v.workloads {
		cast[i] = Member{Ref: w.ref, Spec: w.spec, Pods: slices.Concat(w.pods, w.oldPods), ReplicaSets: w.replicaSets, Involved: w.role != bystander}
		cast[i].Unplaced = w.spec != nil && slices.Contains(v.suspects, w) && (len(w.pods) == 0 || slices.ContainsFunc(w.pods, isUnscheduled))
		if w.role == cloudController || w.role == nodeManager {
			cast[i].CCMImage = w.container("").Image
		}
	}
	return cast
}

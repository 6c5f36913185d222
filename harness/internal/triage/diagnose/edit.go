package diagnose

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
)

// editStep says how a person changes the spec of the workload's pods.
func (w *workload) editStep() string {
	return cmp.Or(w.insteadOfEditing(), kubectl("edit", w.ref))
}

// insteadOfEditing is empty unless the API server would refuse the edit.
func (w *workload) insteadOfEditing() string {
	switch {
	case w.ref.Kind == object.Job:
		return "A Job's pod template cannot be edited: change what created the Job, or delete it and create it again with the change."
	case w.ref.Kind != object.Pod:
		return ""
	case slices.ContainsFunc(w.pods, isStatic):
		return "A static pod cannot be edited with kubectl: change its file on the node, usually in /etc/kubernetes/manifests."
	}
	// Pasted text may name a pod and not its owner.
	return "A pod does not allow this edit: edit its owner (Controlled By, in kubectl describe), or if it has none, delete it and create it again with the change."
}

func isStatic(pod *corev1.Pod) bool {
	owner := metav1.GetControllerOf(pod)
	return pod.Annotations[corev1.MirrorPodAnnotationKey] != "" || (owner != nil && owner.Kind == object.Node)
}

// fixesOf adds the way around a refused edit to manual steps that may need one. A manifest can always be edited.
func (v *view) fixesOf(f *finding) []cause.Fix {
	if !f.mayEditSpec || f.on == nil || v.plan != nil {
		return f.fixes
	}
	fixes, step := slices.Clone(f.fixes), f.on.insteadOfEditing()
	for i, fix := range fixes {
		if fix.ID == cause.Manual && step != "" {
			fixes[i].Steps = slices.Concat(fix.Steps, []string{step})
		}
	}
	return fixes
}

package diagnose

import (
	"cmp"
	"slices"

	"al.essio.dev/pkg/shellescape"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
)

// manual is a fix whose steps a person carries out.
func manual(summary string, steps ...string) cause.Fix {
	return cause.Fix{ID: cause.Manual, Summary: summary, Steps: steps}
}

// kubectl writes a command about an object. Names come from the user's input, so each word is quoted.
// What the input does not show is in capitals.
func kubectl(verb string, ref object.Ref, more ...string) string {
	target := ref.KubectlArgs()
	if ref.Name == "" {
		target = []string{"-n", "NAMESPACE", "KIND/NAME"}
	}
	return shellescape.QuoteCommand(slices.Concat([]string{"kubectl", verb}, target, more))
}

// editStep says how a person changes the spec of the workload's pods.
func editStep(w *workload) string { return cmp.Or(insteadOfEditing(w), kubectl("edit", w.Ref)) }

// EditStep is the same for an object of a cluster. The object itself may be nil.
func EditStep(ref object.Ref, o metav1.Object) string {
	w := &workload{Ref: ref}
	if pod, isPod := o.(*corev1.Pod); isPod {
		w.Pods = []*corev1.Pod{pod}
	}
	return editStep(w)
}

// insteadOfEditing is empty unless the API server would refuse the edit.
func insteadOfEditing(w *workload) string {
	switch {
	case w.Ref.Kind == object.Job:
		return "A Job's pod template cannot be edited: change what created the Job, or delete it and create it again with the change."
	case w.Ref.Kind != object.Pod:
		return ""
	case slices.ContainsFunc(w.Pods, isStatic):
		return "A static pod cannot be edited with kubectl: change its file on the node, usually in /etc/kubernetes/manifests."
	}
	// Pasted text may name a pod and not its owner.
	return "A pod does not allow this edit: edit its owner (Controlled By, in kubectl describe), " +
		"or if it has none, delete it and create it again with the change."
}

func isStatic(pod *corev1.Pod) bool {
	owner := metav1.GetControllerOf(pod)
	return pod.Annotations[corev1.MirrorPodAnnotationKey] != "" || (owner != nil && owner.Kind == object.Node)
}

// fixesOf adds the way around a refused edit to manual steps that may need one. A manifest can always be edited.
func (v *view) fixesOf(f *finding) []cause.Fix {
	if !f.mayEditSpec || f.workload == nil || v.isPrediction() {
		return f.fixes
	}
	step := insteadOfEditing(f.workload)
	if step == "" {
		return f.fixes
	}
	fixes := slices.Clone(f.fixes)
	for i, fix := range fixes {
		if fix.ID == cause.Manual {
			fixes[i].Steps = slices.Concat(fix.Steps, []string{step})
		}
	}
	return fixes
}

// onRequestOnly gives each automatic fix of a warning a risk, so that a cluster which works is never changed unasked.
func (v *view) onRequestOnly(fixes []cause.Fix) []cause.Fix {
	if v.isPrediction() {
		return fixes
	}
	fixes = slices.Clone(fixes)
	for i, fix := range fixes {
		if fix.ID != cause.Manual {
			fixes[i].Risk = cmp.Or(fix.Risk, "changes a workload that holds no node up yet")
		}
	}
	return fixes
}

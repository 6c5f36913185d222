package diagnose

import (
	"cmp"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/snapshot"
)

const revisionAnnotation = "deployment.kubernetes.io/revision"

// A workload is the object that a person would edit, with its pods.
type workload struct {
	ref    object.Ref
	labels map[string]string
	// spec is that of its pods, or nil where the evidence does not show it.
	spec *corev1.PodSpec
	// pods come from the current template. Faults of oldPods are already on their way out.
	pods, oldPods []*corev1.Pod

	deployment  *appsv1.Deployment
	replicaSets []*appsv1.ReplicaSet
	isCurrent   func(*corev1.Pod) bool

	role      role
	awaited   bool
	finished  bool
	scaledOff bool
	// A presumed CCM only holds pasted lines. It is anonymous if nothing ties those to a cloud controller.
	presumed, anonymous bool
	clues               []*clue
	placement           *placement
}

func (v *view) groupWorkloads() {
	v.byRef = map[object.Ref]*workload{}
	v.addControllers()
	owners := map[object.Ref]object.Ref{}
	for _, set := range v.ReplicaSets {
		ref := refOf(object.ReplicaSet, set)
		if owner := metav1.GetControllerOf(set); owner != nil && owner.Kind == object.Deployment {
			owners[ref] = object.Ref{Kind: owner.Kind, Namespace: set.Namespace, Name: owner.Name}
			ref = owners[ref]
		}
		w := v.workload(ref)
		w.replicaSets = append(w.replicaSets, set)
	}
	for _, pod := range v.Pods {
		ref := OwnerOf(pod)
		if owner := metav1.GetControllerOf(pod); owner != nil {
			ref = cmp.Or(owners[object.Ref{Kind: owner.Kind, Namespace: pod.Namespace, Name: owner.Name}], ref)
		}
		w := v.workload(ref)
		w.pods = append(w.pods, pod)
	}
	slices.SortFunc(v.workloads, func(a, b *workload) int {
		return cmp.Or(cmp.Compare(a.ref.Name, b.ref.Name), cmp.Compare(a.ref.Namespace, b.ref.Namespace), cmp.Compare(a.ref.Kind, b.ref.Kind))
	})
	for _, w := range v.workloads {
		w.sortPods()
		w.role = classify(w.ref, w.labels, w.spec)
		if w.role == bystander && w.spec == nil && v.logsAsCCM(w) {
			w.role = cloudController
		}
	}
	v.dropNamesakes()
}

func (v *view) workload(ref object.Ref) *workload {
	if v.byRef[ref] == nil {
		v.byRef[ref] = &workload{ref: ref}
		v.workloads = append(v.workloads, v.byRef[ref])
	}
	return v.byRef[ref]
}

func (v *view) addControllers() {
	add := func(kind string, meta metav1.Object, template *corev1.PodTemplateSpec, replicas *int32) *workload {
		w := v.workload(refOf(kind, meta))
		w.labels, w.scaledOff = template.Labels, replicas != nil && *replicas == 0
		if len(template.Spec.Containers) > 0 {
			w.spec = &template.Spec
		}
		return w
	}
	for _, d := range v.Deployments {
		add(object.Deployment, d, &d.Spec.Template, d.Spec.Replicas).deployment = d
	}
	for _, d := range v.DaemonSets {
		w := add(object.DaemonSet, d, &d.Spec.Template, nil)
		w.isCurrent = hasLabel("pod-template-generation", d.Annotations[appsv1.DeprecatedTemplateGeneration])
	}
	for _, s := range v.StatefulSets {
		w := add(object.StatefulSet, s, &s.Spec.Template, s.Spec.Replicas)
		w.isCurrent = hasLabel(appsv1.StatefulSetRevisionLabel, s.Status.UpdateRevision)
	}
	for _, j := range v.Jobs {
		w := add(object.Job, j, &j.Spec.Template, nil)
		w.finished, w.isCurrent = j.Status.CompletionTime != nil, isControlledBy(j.UID)
	}
}

// isControlledBy tells a Job's pods from those of an earlier Job of its name, which outlive that for a moment.
func isControlledBy(uid types.UID) func(*corev1.Pod) bool {
	return func(pod *corev1.Pod) bool {
		owner := metav1.GetControllerOf(pod)
		return uid == "" || owner == nil || owner.UID == "" || owner.UID == uid
	}
}

// hasLabel gives a pod the benefit of the doubt where either side is unknown.
func hasLabel(key, value string) func(*corev1.Pod) bool {
	return func(pod *corev1.Pod) bool { return value == "" || pod.Labels[key] == "" || pod.Labels[key] == value }
}

// OwnerOf names the workload of a pod, from the pod alone.
func OwnerOf(pod *corev1.Pod) object.Ref {
	owner := metav1.GetControllerOf(pod)
	if owner == nil || owner.Kind == object.Node {
		return refOf(object.Pod, pod)
	}
	ref := object.Ref{Kind: owner.Kind, Namespace: pod.Namespace, Name: owner.Name}
	if hash := pod.Labels[appsv1.DefaultDeploymentUniqueLabelKey]; owner.Kind == object.ReplicaSet && hash != "" {
		ref.Kind, ref.Name = object.Deployment, strings.TrimSuffix(owner.Name, "-"+hash)
	}
	return ref
}

func refOf(kind string, meta metav1.Object) object.Ref {
	return object.Ref{Kind: kind, Namespace: meta.GetNamespace(), Name: meta.GetName()}
}

// sortPods puts the newest first, sets the old ones aside, and drops those that are gone.
func (w *workload) sortPods() {
	all := w.pods
	slices.SortFunc(all, func(a, b *corev1.Pod) int {
		return cmp.Or(b.CreationTimestamp.Compare(a.CreationTimestamp.Time), cmp.Compare(a.Name, b.Name))
	})
	if w.ref.Kind == object.Deployment {
		w.isCurrent = hasLabel(appsv1.DefaultDeploymentUniqueLabelKey, w.currentHash())
	}
	runsOnce := w.ref.Kind == object.Job || w.ref.Kind == object.Pod
	w.pods = nil
	for _, pod := range all {
		switch {
		case pod.Status.Phase == corev1.PodSucceeded:
			w.finished = w.finished || runsOnce
		case pod.DeletionTimestamp != nil || (pod.Status.Phase == corev1.PodFailed && !runsOnce):
		case w.isCurrent == nil || w.isCurrent(pod):
			w.pods = append(w.pods, pod)
		default:
			w.oldPods = append(w.oldPods, pod)
		}
	}
	if w.finished {
		w.pods = nil
	}
	if shown := find(slices.Concat(w.pods, all), hasSpec); w.spec == nil && shown != nil {
		w.spec, w.labels = &shown.Spec, shown.Labels
	}
}

// currentHash is the pod-template-hash of a Deployment's newest template.
func (w *workload) currentHash() string {
	const notYetCreated = "none"
	if d := w.deployment; d != nil && d.Status.ObservedGeneration != 0 && d.Status.ObservedGeneration < d.Generation {
		return notYetCreated
	}
	if set := w.currentReplicaSet(); set != nil {
		return set.Labels[appsv1.DefaultDeploymentUniqueLabelKey]
	}
	if len(w.replicaSets) > 0 && w.deployment != nil && w.deployment.Annotations[revisionAnnotation] != "" {
		return notYetCreated
	}
	// Pods of one age may be of either template.
	if len(w.pods) == 0 || w.pods[0].CreationTimestamp.Equal(&w.pods[len(w.pods)-1].CreationTimestamp) {
		return ""
	}
	return w.pods[0].Labels[appsv1.DefaultDeploymentUniqueLabelKey]
}

func (w *workload) currentReplicaSet() *appsv1.ReplicaSet {
	if w.deployment == nil || w.deployment.Annotations[revisionAnnotation] == "" {
		return nil
	}
	return find(w.replicaSets, func(set *appsv1.ReplicaSet) bool {
		return set.Annotations[revisionAnnotation] == w.deployment.Annotations[revisionAnnotation]
	})
}

func hasSpec(pod *corev1.Pod) bool { return len(pod.Spec.Containers) > 0 }

func isUnscheduled(pod *corev1.Pod) bool {
	if pod.Annotations[snapshot.Sketch] == snapshot.Named && len(pod.Status.ContainerStatuses) > 0 {
		return false // A table without -o wide shows no node, but does show that the kubelet has the pod.
	}
	return pod.Spec.NodeName == "" && (pod.Status.Phase == corev1.PodPending || pod.Status.Phase == "")
}

// container returns the one of that name, or else the one that does the workload's job. It is never nil.
func (w *workload) container(name string) *corev1.Container {
	if w.spec == nil {
		return &corev1.Container{Name: name}
	}
	for _, containers := range [][]corev1.Container{w.spec.Containers, w.spec.InitContainers} {
		if i := slices.IndexFunc(containers, func(c corev1.Container) bool { return c.Name == name }); i >= 0 {
			return &containers[i]
		}
	}
	return &w.spec.Containers[max(0, slices.IndexFunc(w.spec.Containers, runsCloudController))]
}

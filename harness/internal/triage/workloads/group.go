package workloads

import (
	"cmp"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/lists"
)

const (
	revisionAnnotation = "deployment.kubernetes.io/revision"
	generationLabel    = "pod-template-generation"
	hashLabel          = appsv1.DefaultDeploymentUniqueLabelKey
)

// findOrAdd returns the workload of that name, which it adds if there is none yet.
func (c *Cluster) findOrAdd(ref object.Ref) *Workload {
	if c.byRef[ref] == nil {
		c.byRef[ref] = &Workload{Ref: ref}
		c.Workloads = append(c.Workloads, c.byRef[ref])
	}
	return c.byRef[ref]
}

func (c *Cluster) addControllers() {
	for _, deployment := range c.Deployments {
		w := c.addTemplate(object.RefOf(object.Deployment, deployment), &deployment.Spec.Template)
		w.Deployment = deployment
		w.ScaledToZero = isZero(deployment.Spec.Replicas)
	}
	for _, set := range c.DaemonSets {
		w := c.addTemplate(object.RefOf(object.DaemonSet, set), &set.Spec.Template)
		w.isCurrent = hasLabel(generationLabel, set.Annotations[appsv1.DeprecatedTemplateGeneration])
	}
	for _, set := range c.StatefulSets {
		w := c.addTemplate(object.RefOf(object.StatefulSet, set), &set.Spec.Template)
		w.ScaledToZero = isZero(set.Spec.Replicas)
		w.isCurrent = hasLabel(appsv1.StatefulSetRevisionLabel, set.Status.UpdateRevision)
	}
	for _, job := range c.Jobs {
		w := c.addTemplate(object.RefOf(object.Job, job), &job.Spec.Template)
		w.Finished = job.Status.CompletionTime != nil
		w.isCurrent = isControlledBy(job.UID)
	}
}

func (c *Cluster) addTemplate(ref object.Ref, template *corev1.PodTemplateSpec) *Workload {
	w := c.findOrAdd(ref)
	w.Labels = template.Labels
	if len(template.Spec.Containers) > 0 {
		w.Spec = &template.Spec
	}
	return w
}

func isZero(replicas *int32) bool { return replicas != nil && *replicas == 0 }

// addReplicaSets returns the Deployment of each ReplicaSet that has one.
func (c *Cluster) addReplicaSets() map[object.Ref]object.Ref {
	deployments := map[object.Ref]object.Ref{}
	for _, set := range c.ReplicaSets {
		ref := object.RefOf(object.ReplicaSet, set)
		owner := controllerOf(set)
		if owner.Kind == object.Deployment {
			deployments[ref] = owner
			ref = owner
		}
		w := c.findOrAdd(ref)
		w.ReplicaSets = append(w.ReplicaSets, set)
	}
	return deployments
}

func (c *Cluster) addPods(deployments map[object.Ref]object.Ref) {
	for _, pod := range c.Pods {
		ref, known := deployments[controllerOf(pod)]
		if !known {
			ref = OwnerOf(pod)
		}
		w := c.findOrAdd(ref)
		w.Pods = append(w.Pods, pod)
	}
}

// OwnerOf names the workload of a pod, from the pod alone.
func OwnerOf(pod *corev1.Pod) object.Ref {
	owner := controllerOf(pod)
	if owner == (object.Ref{}) || owner.Kind == object.Node {
		return object.RefOf(object.Pod, pod)
	}
	hash := pod.Labels[hashLabel]
	if owner.Kind == object.ReplicaSet && hash != "" {
		owner.Kind = object.Deployment
		owner.Name = strings.TrimSuffix(owner.Name, "-"+hash)
	}
	return owner
}

// controllerOf is empty for an object that nothing controls.
func controllerOf(meta metav1.Object) object.Ref {
	owner := metav1.GetControllerOfNoCopy(meta)
	if owner == nil {
		return object.Ref{}
	}
	return object.Ref{Kind: owner.Kind, Namespace: meta.GetNamespace(), Name: owner.Name}
}

// isControlledBy tells a Job's pods from those of an earlier Job of the same name, which outlive that Job for a moment.
func isControlledBy(uid types.UID) func(*corev1.Pod) bool {
	return func(pod *corev1.Pod) bool {
		owner := metav1.GetControllerOf(pod)
		isUnknown := uid == "" || owner == nil || owner.UID == ""
		return isUnknown || owner.UID == uid
	}
}

// hasLabel is also true where the wanted value or the pod's is unknown.
func hasLabel(key, value string) func(*corev1.Pod) bool {
	return func(pod *corev1.Pod) bool {
		isUnknown := value == "" || pod.Labels[key] == ""
		return isUnknown || pod.Labels[key] == value
	}
}

// sortPods puts the newest pods first, sets the old ones aside, and drops those that are gone.
func (w *Workload) sortPods() {
	all := w.Pods
	slices.SortFunc(all, newestFirst)
	if w.Ref.Kind == object.Deployment {
		w.isCurrent = hasLabel(hashLabel, w.currentHash())
	}

	runsOnce := w.Ref.Kind == object.Job || w.Ref.Kind == object.Pod
	w.Pods = nil
	for _, pod := range all {
		isGone := pod.DeletionTimestamp != nil || (pod.Status.Phase == corev1.PodFailed && !runsOnce)
		switch {
		case pod.Status.Phase == corev1.PodSucceeded:
			w.Finished = w.Finished || runsOnce
		case isGone:
			continue
		case w.isCurrent == nil || w.isCurrent(pod):
			w.Pods = append(w.Pods, pod)
		default:
			w.OldPods = append(w.OldPods, pod)
		}
	}
	if w.Finished {
		w.Pods = nil
	}
	if w.Spec == nil {
		w.takeSpecFrom(slices.Concat(w.Pods, all))
	}
}

func newestFirst(a, b *corev1.Pod) int {
	return cmp.Or(b.CreationTimestamp.Compare(a.CreationTimestamp.Time), cmp.Compare(a.Name, b.Name))
}

func (w *Workload) takeSpecFrom(pods []*corev1.Pod) {
	pod := lists.Find(pods, hasSpec)
	if pod != nil {
		w.Spec = &pod.Spec
		w.Labels = pod.Labels
	}
}

// currentHash is the pod-template-hash of a Deployment's newest template, or "" if that cannot be known.
func (w *Workload) currentHash() string {
	const notYetCreated = "none"
	if w.hasUnobservedChange() {
		return notYetCreated
	}
	if set := w.CurrentReplicaSet(); set != nil {
		return set.Labels[hashLabel]
	}
	if len(w.ReplicaSets) > 0 && w.revision() != "" {
		return notYetCreated
	}
	if len(w.Pods) == 0 {
		return ""
	}
	newest := w.Pods[0]
	oldest := w.Pods[len(w.Pods)-1]
	// Pods of one age may be of either template.
	if newest.CreationTimestamp.Equal(&oldest.CreationTimestamp) {
		return ""
	}
	return newest.Labels[hashLabel]
}

// hasUnobservedChange reports whether the Deployment's controller has yet to see its latest spec.
func (w *Workload) hasUnobservedChange() bool {
	if w.Deployment == nil {
		return false
	}
	observed := w.Deployment.Status.ObservedGeneration
	return observed != 0 && observed < w.Deployment.Generation
}

func (w *Workload) revision() string {
	if w.Deployment == nil {
		return ""
	}
	return w.Deployment.Annotations[revisionAnnotation]
}

// CurrentReplicaSet returns the ReplicaSet of a Deployment's latest revision, or nil.
func (w *Workload) CurrentReplicaSet() *appsv1.ReplicaSet {
	revision := w.revision()
	if revision == "" {
		return nil
	}
	return lists.Find(w.ReplicaSets, func(set *appsv1.ReplicaSet) bool { return set.Annotations[revisionAnnotation] == revision })
}

package remedy

import (
	"context"
	"errors"
	"fmt"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/ready"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/workloads"
)

// A staleWorkload has pods that got a fix which did not work, such as a wrong token. An undo alone would leave
// them in their back-off, where their logs decide the next diagnosis and they hold the port that their successor needs.
type staleWorkload struct {
	ref object.Ref
	// seen is the workload before the undo.
	seen client.Object
	pods []*corev1.Pod
	// worksInPart means that another of its pods works.
	worksInPart bool
}

// findStale needs no record of pods in the undo file. It skips what the user may not read.
func findStale(ctx context.Context, c *kube.Client, steps []pendingStep) ([]staleWorkload, error) {
	if len(steps) == 0 || !steps[0].mayLeaveStalePods() {
		return nil, nil
	}
	// A fix changes one workload at most, and that is the first to be undone.
	first := steps[0]
	var pods corev1.PodList
	if err := c.Objects.List(ctx, &pods, client.InNamespace(first.Object.Namespace)); err != nil {
		return nil, ignoreForbidden(err)
	}
	var nodes corev1.NodeList
	if err := c.Objects.List(ctx, &nodes); ignoreForbidden(err) != nil {
		return nil, err
	}
	// A CCM with a wrong token may well stay Ready, and only log its errors.
	stillTainted := slices.ContainsFunc(nodes.Items, func(node corev1.Node) bool { return ready.IsTainted(&node) })

	var stale []staleWorkload
	hasWorkingPod := map[object.Ref]bool{}
	for i := range pods.Items {
		pod := &pods.Items[i]
		ended := isTerminating(pod) || pod.Status.Phase == corev1.PodSucceeded
		helped := isWorking(pod) && !stillTainted
		owner := workloads.OwnerOf(pod)
		hasWorkingPod[owner] = hasWorkingPod[owner] || (helped && !ended)
		if ended || helped || !first.affects(pod) {
			continue
		}
		known := slices.IndexFunc(stale, func(w staleWorkload) bool { return w.ref == owner })
		if known >= 0 {
			stale[known].pods = append(stale[known].pods, pod)
			continue
		}
		if !isWorkloadKind(owner.Kind) {
			continue
		}
		workload, err := getOrNil(ctx, c, owner)
		if ignoreForbidden(err) != nil {
			return nil, err
		}
		if workload != nil && !isCompleteJob(workload) {
			stale = append(stale, staleWorkload{ref: owner, seen: workload, pods: []*corev1.Pod{pod}})
		}
	}
	for i, w := range stale {
		stale[i].worksInPart = hasWorkingPod[w.ref]
	}
	return stale, nil
}

// mayLeaveStalePods is true for a step that restores a Secret, a ConfigMap or a workload's template.
func (step pendingStep) mayLeaveStalePods() bool {
	if isWorkloadKind(step.Object.Kind) {
		return step.Action == Patch && step.Scope.isEmpty()
	}
	return step.Object.Kind == object.Secret || step.Object.Kind == object.ConfigMap
}

// affects reports whether the change that the step undoes has got to a pod, or may do so while the user is asked.
func (step pendingStep) affects(pod *corev1.Pod) bool {
	if step.Object.Kind != object.Secret && step.Object.Kind != object.ConfigMap {
		return workloads.OwnerOf(pod) == step.Object
	}
	isSuspect := workloads.Suspects()
	return usesConfig(pod, step.Object) && isSuspect(pod)
}

func isCompleteJob(workload client.Object) bool {
	job, isJob := workload.(*batchv1.Job)
	return isJob && job.Status.CompletionTime != nil
}

func ignoreForbidden(err error) error {
	if apierrors.IsForbidden(err) {
		return nil
	}
	return err
}

// restartStale fails only if it leaves an object deleted. The undo itself is done by now.
func (a Applier) restartStale(ctx context.Context, stale []staleWorkload) (restarted []object.Ref, err error) {
	for _, w := range stale {
		if needsRecreating(w.ref) {
			err = a.recreate(ctx, w.ref, digest(w.seen), w.seen)
		} else {
			err = w.deletePods(ctx, a.Client)
		}
		switch {
		case err == nil:
			restarted = append(restarted, w.ref)
		case errors.Is(err, ErrUnfinished):
			return restarted, fmt.Errorf("the fix is undone, but the restart of %s is not over: %w", w.ref, err)
		default:
			a.note("%s was not restarted, so its log may still show the fix that was undone: %v", w.ref, err)
		}
	}
	return restarted, nil
}

func (w staleWorkload) deletePods(ctx context.Context, c *kube.Client) error {
	ctx, cancel := context.WithTimeout(ctx, writeTimeout)
	defer cancel()
	current, err := waitForObservedGeneration(ctx, c, w.ref)
	if err != nil {
		return err
	}
	if !w.worksInPart {
		if err := scaleDownUndoneTemplate(ctx, c, w.seen, current); ignoreForbidden(err) != nil {
			return err
		}
	}
	return deletePods(ctx, c, w.pods)
}

// scaleDownUndoneTemplate keeps the deleted pods of a Deployment from coming back. Its controller
// would keep their ReplicaSet until the restored template's pods are Ready, which they never will be.
func scaleDownUndoneTemplate(ctx context.Context, c *kube.Client, before, after client.Object) error {
	fixed, isDeployment := before.(*appsv1.Deployment)
	restored, _ := after.(*appsv1.Deployment)
	if !isDeployment || sameTemplate(fixed.Spec.Template, restored.Spec.Template) {
		return nil
	}
	var sets appsv1.ReplicaSetList
	if err := c.Objects.List(ctx, &sets, client.InNamespace(fixed.Namespace)); err != nil {
		return err
	}
	for _, set := range sets.Items {
		if metav1.IsControlledBy(&set, fixed) && sameTemplate(set.Spec.Template, fixed.Spec.Template) {
			scaleToZero := client.RawPatch(types.MergePatchType, []byte(`{"spec": {"replicas": 0}}`))
			return c.Objects.Patch(ctx, &set, scaleToZero)
		}
	}
	return nil
}

// sameTemplate ignores the label that the Deployment's controller adds.
func sameTemplate(a, b corev1.PodTemplateSpec) bool {
	a, b = *a.DeepCopy(), *b.DeepCopy()
	delete(a.Labels, appsv1.DefaultDeploymentUniqueLabelKey)
	delete(b.Labels, appsv1.DefaultDeploymentUniqueLabelKey)
	return equality.Semantic.DeepEqual(a, b)
}

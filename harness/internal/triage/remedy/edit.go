package remedy

import (
	"context"
	"errors"
	"fmt"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/snapshot"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/workloads"
)

// An edit is a copy of a workload that one fix changes through spec. The fix may also change other objects.
type edit struct {
	client *kube.Client // It is nil for a manifest or a preview.
	inputs Inputs
	cause  cause.Cause
	// workload and spec are nil for a fix that needs no workload, if the cause is about another object.
	workload client.Object
	spec     *corev1.PodSpec

	// A preview has a snapshot. It sets needs if an operator has to supply something after all, and isUnsettled if
	// only the cluster can tell whether the fix is possible.
	snapshot    *snapshot.Snapshot
	needs       string
	isUnsettled bool
	// awaitsInput means that a preview has left the workload as it was, because only an input decides which part changes.
	awaitsInput bool

	// summary replaces the fix's general summary with one that has the actual values.
	summary string
	// allOrNone has the changes taken back if one of them fails.
	allOrNone bool
	// configChanges are the changes to Secrets and ConfigMaps.
	configChanges []Change
	// otherChanges are those that the method change has recorded.
	otherChanges []Change
	// restartsReadyPods means that even a Ready pod would be slow to notice the changes to other objects.
	restartsReadyPods bool
	// retriesPodCreation means that the workload lacks pods that the change lets it create, and that those it has may stay.
	retriesPodCreation bool
}

func newEdit(workload client.Object, found cause.Cause, inputs Inputs) *edit {
	if workload == nil {
		return &edit{inputs: inputs, cause: found}
	}
	copied := clone(workload)
	return &edit{inputs: inputs, cause: found, workload: copied, spec: object.PodSpec(copied)}
}

// edits reports whether the fix changes the workload itself.
func (e *edit) edits(original client.Object) bool {
	return e.awaitsInput || digest(e.workload) != digest(original)
}

var errMissingInput = errors.New("it needs")

func missingInput(option string) error { return fmt.Errorf("%w %s", errMissingInput, option) }

// container returns the container that the cause is about, by its name or else by its image. The default is the first.
func (e *edit) container() *corev1.Container {
	detail := e.cause.Detail
	for _, containers := range [][]corev1.Container{e.spec.Containers, e.spec.InitContainers} {
		for i := range containers {
			container := &containers[i]
			matchesImage := detail.Container == "" && container.Image == detail.Image
			if container.Name == detail.Container || matchesImage {
				return container
			}
		}
	}
	return &e.spec.Containers[0]
}

// hasPodWithOldValue reports whether an earlier fix left a pod behind that has read another value from the Secret
// that this fix supplies. The rollout would consider that pod up to date.
func (e *edit) hasPodWithOldValue(ctx context.Context) (bool, error) {
	if len(e.configChanges) == 0 {
		return false, nil
	}
	pods, err := e.client.PodsOf(ctx, e.workload)
	hasOldValue := func(pod *corev1.Pod) bool { return usesConfig(pod, e.configChanges[0].Object) }
	return slices.ContainsFunc(pods, hasOldValue), ignoreForbidden(err)
}

// unblockRollout lets a Deployment remove a broken pod first, if that pod holds the node that the fixed one needs.
func (e *edit) unblockRollout(ctx context.Context) error {
	if !e.mayHaveToUnblock() {
		return nil
	}
	pods, err := e.client.PodsOf(ctx, e.workload)
	if err != nil {
		return err
	}
	if slices.ContainsFunc(pods, hasNode) {
		return allowUnavailable(ctx, e)
	}
	return nil
}

// mayHaveToUnblock is false for a blocked rollout that goes back, since the pod in the way is then the wanted one.
func (e *edit) mayHaveToUnblock() bool {
	d, isDeployment := e.workload.(*appsv1.Deployment)
	return isDeployment && workloads.NeedsSpareNode(d) && e.mayStopWorkingPods() && e.cause.ID != diagnose.RolloutBlocked
}

// mayStopWorkingPods is false for a warning, where a Ready pod may be all that keeps the cluster served.
func (e *edit) mayStopWorkingPods() bool { return e.cause.Severity != cause.Warning }

func hasNode(pod *corev1.Pod) bool { return pod.Spec.NodeName != "" }

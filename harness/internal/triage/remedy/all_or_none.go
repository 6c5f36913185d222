package remedy

import (
	"context"
	"fmt"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
)

// This file has what an install needs beyond other fixes: a namespace of its own, and a way out from halfway.

// dryRunCreate fills in what the API server would store. An object whose namespace is still to come is tried in kube-system.
func (change Change) dryRunCreate(ctx context.Context, c *kube.Client, o client.Object) error {
	if !change.isInNewNamespace {
		return c.Objects.Create(ctx, o, client.DryRunAll)
	}
	o.SetNamespace(metav1.NamespaceSystem)
	err := c.Objects.Create(ctx, o, client.DryRunAll)
	if !apierrors.IsAlreadyExists(err) {
		return err
	}
	o.SetGenerateName(o.GetName())
	o.SetName("")
	return c.Objects.Create(ctx, o, client.DryRunAll)
}

// takeBack undoes the changes that came before one that has failed, and returns the error of the whole fix.
func (a Applier) takeBack(ctx context.Context, undo Undo, done int, failed object.Ref, failure error) error {
	if !wroteNothing(failure) {
		done++ // It may have arrived.
	}
	undo.Steps = undo.Steps[len(undo.Steps)-done:]
	reversal, err := undo.Plan(ctx, a.Client)
	if err == nil {
		_, err = a.Revert(ctx, reversal)
	}
	if err != nil {
		// The second error is only quoted, as it may say that nothing was changed.
		return fmt.Errorf("this stopped at %s: %w; what it had created could not be deleted again: %s", failed, failure, err.Error())
	}
	return fmt.Errorf("%w, since what had been created was deleted again: %s: %w", ErrNothingChanged, failed, failure)
}

// checkNamespaceIsOwn refuses to delete a namespace in which someone else has put something since.
func (u Undo) checkNamespaceIsOwn(ctx context.Context, c *kube.Client, step UndoStep) error {
	if step.Object.Kind != object.Namespace || step.Action != Delete {
		return nil
	}
	for _, list := range []client.ObjectList{
		&corev1.SecretList{}, &corev1.ConfigMapList{}, &corev1.ServiceList{}, &corev1.PersistentVolumeClaimList{}, &corev1.PodList{},
		&appsv1.DeploymentList{}, &appsv1.DaemonSetList{}, &appsv1.StatefulSetList{}, &batchv1.JobList{}, &batchv1.CronJobList{},
	} {
		err := c.Objects.List(ctx, list, client.InNamespace(step.Object.Name))
		if meta.IsNoMatchError(err) {
			continue
		}
		if err == nil {
			err = meta.EachListItem(list, u.checkIsOwn)
		}
		if err != nil {
			return fmt.Errorf("nothing was undone, because deleting %s could lose more than the fix created: %w", step.Object, err)
		}
	}
	return nil
}

func (u Undo) checkIsOwn(item runtime.Object) error {
	o, _ := item.(client.Object) // Every item of those lists is one.
	ref, _, err := kube.Normalize(o)
	if err != nil {
		return err
	}
	isFromFix := slices.ContainsFunc(u.Steps, func(step UndoStep) bool { return step.Object == ref })
	isFromKubernetes := len(o.GetOwnerReferences()) > 0 || ref.Name == "kube-root-ca.crt"
	if isFromFix || isFromKubernetes || isTerminating(o) {
		return nil
	}
	return fmt.Errorf("it holds %s; move or delete that first", ref)
}

package remedy

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
)

// A controller whose pod was refused waits up to 17 minutes before it tries again, but any edit of its object ends that wait.
const (
	retryAnnotation = "ccm-repro/retry"
	// An API server learns of a namespace's new label a moment late, so the first try may still be refused.
	retryInterval = 500 * time.Millisecond
	retryTimeout  = 5 * time.Second
)

// annotateForRetry is the whole change where nothing but the back-off is left. It has no patch, as the source needs none.
func (e *edit) annotateForRetry() error {
	after := clone(e.workload)
	annotations := withEntry(after.GetAnnotations(), retryAnnotation, "")
	annotations[retryAnnotation] = time.Now().UTC().Format(time.RFC3339Nano)
	after.SetAnnotations(annotations)
	if err := e.change(e.workload, after); err != nil {
		return err
	}
	for i := range e.otherChanges {
		e.otherChanges[i].Patch = nil
	}
	return nil
}

// retryPodCreation has the owners of a workload's missing pods try again, until none is missing. They would in the end
// by themselves, so a failure is only noted.
func (a Applier) retryPodCreation(ctx context.Context, workload object.Ref) {
	if workload.Kind == "" {
		return
	}
	err := wait.PollUntilContextTimeout(ctx, retryInterval, retryTimeout, true, func(poll context.Context) (bool, error) {
		owners, err := ownersOfMissingPods(poll, a.Client, workload)
		for _, owner := range owners {
			err = errors.Join(err, touch(ctx, a.Client, owner))
		}
		return len(owners) == 0, err
	})
	if err != nil && !wait.Interrupted(err) {
		a.note("%s may take some minutes to create its pods, as its back-off could not be ended: %v", workload, err)
	}
}

func ownersOfMissingPods(ctx context.Context, c *kube.Client, ref object.Ref) ([]client.Object, error) {
	workload, err := c.Get(ctx, ref)
	if err != nil {
		return nil, err
	}
	owners := []client.Object{workload}
	if ref.Kind == object.Deployment {
		var sets appsv1.ReplicaSetList
		if err := c.Objects.List(ctx, &sets, client.InNamespace(ref.Namespace)); err != nil {
			return nil, err
		}
		owners = nil
		for i := range sets.Items {
			if metav1.IsControlledBy(&sets.Items[i], workload) {
				owners = append(owners, &sets.Items[i])
			}
		}
	}
	return slices.DeleteFunc(owners, hasItsPods), nil
}

func hasItsPods(owner client.Object) bool {
	switch o := owner.(type) {
	case *appsv1.ReplicaSet:
		return o.Status.Replicas >= ptr.Deref(o.Spec.Replicas, 1)
	case *appsv1.DaemonSet:
		return o.Status.CurrentNumberScheduled >= max(o.Status.DesiredNumberScheduled, 1)
	case *appsv1.StatefulSet:
		return o.Status.Replicas >= ptr.Deref(o.Spec.Replicas, 1)
	case *batchv1.Job:
		return o.Status.Active+o.Status.Succeeded > 0
	}
	return true
}

// touch adds an annotation and takes it away again, so that there is nothing to undo.
func touch(ctx context.Context, c *kube.Client, o client.Object) error {
	ctx, cancel := context.WithTimeout(ctx, writeTimeout)
	defer cancel()
	for _, value := range []string{`"now"`, "null"} {
		patch := fmt.Appendf(nil, `{"metadata": {"annotations": {%q: %s}}}`, retryAnnotation, value)
		if err := c.Objects.Patch(ctx, o, client.RawPatch(types.MergePatchType, patch)); err != nil {
			return client.IgnoreNotFound(err)
		}
	}
	return nil
}

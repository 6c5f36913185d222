package remedy

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
)

// recreate replaces a pod or a Job whose content has the expected digest with one that has wanted's content.
// It deletes nothing unless the old object can go, the new one is admitted, and the recreation is recorded.
func (a Applier) recreate(ctx context.Context, ref object.Ref, expected string, wanted client.Object) error {
	var recreation Recreation
	var finished func()
	err := writeIfExpected(ctx, a.Client, ref, expected, func(ctx context.Context, current client.Object) error {
		replacement := replacementFor(current, wanted)
		_, err := dryRunRecreate(ctx, a.Client, current, replacement)
		fitsOnceDeleted := isOverQuota(err) && deletionMakesRoom(ctx, a.Client, current)
		if err != nil && !fitsOnceDeleted {
			return notWritten{err}
		}
		recreation = newRecreation(ref, current, replacement)
		finished, err = a.record(recreation)
		if err != nil {
			return notWritten{err}
		}
		if current == nil || isTerminating(current) {
			return nil
		}
		err = a.Client.Objects.Delete(ctx, current, thisVersion(current), client.PropagationPolicy(metav1.DeletePropagationBackground))
		if isRefusal(err) && !a.deletedDespite(ctx, err, recreation) {
			finished()
			return err
		}
		return nil // If the answer was lost, Finish sees whether the request arrived.
	})
	if err != nil {
		return err
	}
	return a.Finish(ctx, recreation, finished)
}

// deletedDespite spots a deletion that took effect although it ended in a conflict. The API server removes
// a pod that needs no grace period in two writes, and checks the version before each.
func (a Applier) deletedDespite(ctx context.Context, refusal error, r Recreation) bool {
	if !apierrors.IsConflict(refusal) {
		return false
	}
	current, _ := read(ctx, a.Client, r.Object)
	return isTerminating(current) && current.GetUID() == r.OldUID && ptr.Deref(current.GetDeletionGracePeriodSeconds(), 1) == 0
}

func (a Applier) record(r Recreation) (finished func(), err error) {
	if a.Record == nil {
		return func() {}, nil
	}
	return a.Record(r)
}

func newRecreation(ref object.Ref, current, replacement client.Object) Recreation {
	r := Recreation{Object: ref}
	r.New, _ = json.Marshal(replacement) // API types always encode.
	if current != nil {
		r.OldUID = current.GetUID()
		r.Old, _ = json.Marshal(asNew(current))
	}
	return r
}

// replacementFor has wanted's content under the metadata that the object has now, which no fix touches.
func replacementFor(current, wanted client.Object) client.Object {
	replacement := asNew(wanted)
	if current != nil {
		latest := asNew(current)
		replacement.SetLabels(latest.GetLabels())
		replacement.SetAnnotations(latest.GetAnnotations())
		replacement.SetOwnerReferences(latest.GetOwnerReferences())
		replacement.SetFinalizers(latest.GetFinalizers())
	}
	return replacement
}

// dryRunRecreate makes sure that a recreation could finish, and returns the replacement as the API server would store it.
func dryRunRecreate(ctx context.Context, c *kube.Client, current, replacement client.Object) (client.Object, error) {
	if current != nil {
		if err := checkDeletionEnds(ctx, c, current); err != nil {
			return nil, err
		}
		if err := c.Objects.Delete(ctx, current, client.DryRunAll); client.IgnoreNotFound(err) != nil {
			return nil, err
		}
	}
	// The name is checked last, so a request that fails on it alone has passed validation, admission and quotas.
	stored := clone(replacement)
	err := c.Objects.Create(ctx, stored, client.DryRunAll)
	if apierrors.IsAlreadyExists(err) {
		// Only under another name does the server show what it would fill in.
		stored = clone(replacement)
		stored.SetName("")
		stored.SetGenerateName(replacement.GetName())
		err = c.Objects.Create(ctx, stored, client.DryRunAll)
	}
	if err != nil {
		return nil, fmt.Errorf("it could not be created again: %w", err)
	}
	return stored, nil
}

// checkDeletionEnds refuses an object whose deletion would wait on something that may never come.
func checkDeletionEnds(ctx context.Context, c *kube.Client, o client.Object) error {
	if finalizers := o.GetFinalizers(); len(finalizers) > 0 {
		return fmt.Errorf("its finalizer %s could hold its deletion up for good; remove that first, or recreate it by hand",
			strings.Join(finalizers, ", "))
	}
	if gracePeriod(o) == 0 {
		return nil
	}
	nodeName := object.PodSpec(o).NodeName
	// A user who may not read nodes goes on, and the pod of a deleted node is collected.
	found, _ := read(ctx, c, object.Ref{Kind: object.Node, Name: nodeName})
	if node, isNode := found.(*corev1.Node); isNode && slices.ContainsFunc(node.Status.Conditions, isKubeletSilent) {
		return errors.New("the kubelet of " + nodeName + " does not report, so the pod's deletion would not end; bring that node back first")
	}
	return nil
}

func isKubeletSilent(condition corev1.NodeCondition) bool {
	return condition.Type == corev1.NodeReady && condition.Status == corev1.ConditionUnknown
}

// gracePeriod is how long an object may take to stop. It is zero where the deletion needs no kubelet.
func gracePeriod(o client.Object) time.Duration {
	pod, isPod := o.(*corev1.Pod)
	if !isPod || pod.Spec.NodeName == "" || hasEnded(pod) {
		return 0
	}
	seconds := ptr.Deref(pod.Spec.TerminationGracePeriodSeconds, corev1.DefaultTerminationGracePeriodSeconds)
	return time.Duration(ptr.Deref(pod.DeletionGracePeriodSeconds, seconds)) * time.Second
}

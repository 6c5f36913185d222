package remedy

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/workloads"
)

// recreate replaces a pod or a Job whose content has the expected digest with one that has wanted's content.
// It deletes nothing unless the old object can go, the new one is admitted, and the recreation is recorded.
func (a Applier) recreate(ctx context.Context, ref object.Ref, expected string, wanted client.Object) error {
	var recreation Recreation
	var finished func()
	err := writeIfExpected(ctx, a.Client, ref, Scope{}, expected, func(ctx context.Context, current client.Object) error {
		replacement := replacementFor(current, wanted)
		_, err := dryRunRecreate(ctx, a.Client, current, replacement)
		fitsOnceDeleted := isOverQuota(err) && deletionFreesQuota(ctx, a.Client, current)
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
		inBackground := client.PropagationPolicy(metav1.DeletePropagationBackground)
		err = a.Client.Objects.Delete(ctx, current, preconditionsFor(current), inBackground)
		if isRefusal(err) && !a.wasDeletedDespiteConflict(ctx, err, recreation) {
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

// wasDeletedDespiteConflict reports whether a deletion took effect although it ended in a conflict.
// The API server removes a pod that needs no grace period in two writes, and checks the version before each.
func (a Applier) wasDeletedDespiteConflict(ctx context.Context, refusal error, r Recreation) bool {
	if !apierrors.IsConflict(refusal) {
		return false
	}
	current, _ := getOrNil(ctx, a.Client, r.Object)
	if !r.isOldAndTerminating(current) {
		return false
	}
	seconds := current.GetDeletionGracePeriodSeconds()
	return seconds != nil && *seconds == 0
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
		r.Old, _ = json.Marshal(withoutServerFields(current))
	}
	return r
}

// replacementFor combines wanted's content with the metadata that the object has now, which no fix changes.
func replacementFor(current, wanted client.Object) client.Object {
	replacement := withoutServerFields(wanted)
	if current != nil {
		latest := withoutServerFields(current)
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
		if err := checkDeletable(ctx, c, current); err != nil {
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

// checkDeletable refuses an object whose deletion would wait on something that may never come.
func checkDeletable(ctx context.Context, c *kube.Client, o client.Object) error {
	var node *corev1.Node
	if gracePeriod(o) > 0 {
		// A node that cannot be read is no obstacle: the user may lack the permission, and a deleted node's pods are garbage-collected.
		found, _ := getOrNil(ctx, c, object.Ref{Kind: object.Node, Name: object.PodSpec(o).NodeName})
		node, _ = found.(*corev1.Node)
	}
	return checkDeletableOn(node, o)
}

// checkDeletableOn takes a nil node where the object has none, or that is not known.
func checkDeletableOn(node *corev1.Node, o client.Object) error {
	if finalizers := o.GetFinalizers(); len(finalizers) > 0 {
		return fmt.Errorf("its finalizer %s could hold its deletion up for good; remove that first, or recreate it by hand",
			strings.Join(finalizers, ", "))
	}
	needsKubelet := node != nil && gracePeriod(o) > 0
	if needsKubelet && workloads.NodeCondition(node, corev1.NodeReady).Status == corev1.ConditionUnknown {
		return fmt.Errorf("the kubelet of %s does not report, so the pod's deletion would not end; bring that node back first", node.Name)
	}
	return nil
}

// gracePeriod is how long an object may take to stop. It is zero where the deletion needs no kubelet.
func gracePeriod(o client.Object) time.Duration {
	pod, isPod := o.(*corev1.Pod)
	if !isPod || pod.Spec.NodeName == "" || isFinishedPod(pod) {
		return 0
	}
	seconds := ptr.Deref(pod.Spec.TerminationGracePeriodSeconds, corev1.DefaultTerminationGracePeriodSeconds)
	seconds = ptr.Deref(pod.DeletionGracePeriodSeconds, seconds)
	return time.Duration(seconds) * time.Second
}

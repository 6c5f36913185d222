package remedy

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/snapshot"
)

// Option is one fix, with the changes that it would make to the cluster.
type Option struct {
	cause.Fix
	Changes []Change `json:"changes,omitempty"`
	// Afterwards says what Apply does to pods once the changes are made, which no diff shows.
	Afterwards string `json:"afterwards,omitempty"`
	// Unavailable says why an automatic fix has no changes.
	Unavailable string `json:"unavailable,omitempty"`

	allOrNone bool
	restart   restart
	// retryFor is a workload whose pods were refused, and whose controller backs off.
	retryFor object.Ref
	// forceDeleteFor is a workload that replaces its own pods after the change, and whose old pods cannot start a container.
	// Those pods need no grace period.
	forceDeleteFor object.Ref
	// gracePeriod is that of a pod that is recreated.
	gracePeriod time.Duration
}

// planChanges runs the fix on a copy of the workload, and records the changes and what has to happen to the pods.
func (o *Option) planChanges(ctx context.Context, c *kube.Client, workload client.Object, found cause.Cause, inputs Inputs) error {
	if workload == nil && !needsNoWorkload[o.ID] {
		return cannotEdit(found.Object)
	}
	if err := checkRecipient(found, o.ID); err != nil {
		return err
	}
	e := newEdit(workload, found, inputs)
	e.client = c
	if err := fixers[o.ID](ctx, e); err != nil {
		return err
	}
	o.Summary = cmp.Or(e.summary, o.Summary)
	o.allOrNone = e.allOrNone
	findOwners(ctx, c, e.otherChanges)
	o.Changes = slices.Concat(e.configChanges, e.otherChanges)
	if digest(e.workload) == digest(workload) {
		if len(o.Changes) == 0 {
			return errAlreadyMade
		}
		if e.retriesPodCreation {
			o.retryFor = found.Object
		} else if workload != nil {
			isSlowToNotice := found.Detail.HoldsOldValue || e.restartsReadyPods
			o.restart = restart{workload: found.Object, evenIfReady: isSlowToNotice && e.mayStopWorkingPods()}
		}
		return nil
	}
	if err := checkEditable(found.Object, workload); err != nil {
		return err
	}
	if err := e.unblockRollout(ctx); err != nil {
		return err
	}
	if needsRecreating(found.Object) {
		if err := checkDeletable(ctx, c, workload); err != nil {
			return err
		}
		o.gracePeriod = gracePeriod(workload)
	}
	holdsOldValue, err := e.hasPodWithOldValue(ctx)
	if err != nil {
		return err
	}
	if !rollsOutAutomatically(workload) || holdsOldValue {
		o.restart = restart{workload: found.Object, evenIfReady: e.mayStopWorkingPods()}
	} else if found.Traits.PreventsContainers {
		o.forceDeleteFor = found.Object
	}
	change, err := newChange(found.Object, workload, e.workload)
	o.Changes = append(o.Changes, change)
	return err
}

func (o *Option) describeAfterwards() string {
	switch {
	case o.gracePeriod > corev1.DefaultTerminationGracePeriodSeconds*time.Second:
		return fmt.Sprintf("The old pod may take %s to stop. Once it is deleted, repro does not stop before it has created the new one.",
			o.gracePeriod)
	case allowsForceDelete(o.forceDeleteFor):
		return fmt.Sprintf("Afterwards, any pod of %s that is being deleted and never had a container loses its grace period.",
			o.forceDeleteFor)
	case o.retryFor.Kind != "":
		return fmt.Sprintf("Afterwards, the owner of the missing pods of %s is annotated for a moment, which ends its back-off.",
			o.retryFor)
	case !o.restart.deletesPods():
		return ""
	case o.restart.evenIfReady:
		return fmt.Sprintf("Afterwards, all pods of %s are deleted at once, Ready or not, so that new ones start with the change.",
			o.restart.workload)
	}
	return fmt.Sprintf("Afterwards, the pods of %s that are not Ready are deleted, so that new ones start without a back-off.",
		o.restart.workload)
}

func rollsOutAutomatically(workload client.Object) bool {
	switch w := workload.(type) {
	case *appsv1.DaemonSet:
		return w.Spec.UpdateStrategy.Type != appsv1.OnDeleteDaemonSetStrategyType
	case *appsv1.StatefulSet, *appsv1.ReplicaSet: // A StatefulSet never replaces a pod that is not Ready.
		return false
	}
	return true
}

// refuse makes the option unavailable. It asks for an input only if the fix would be taken with it, and else gives the manual steps.
func (o *Option) refuse(ctx context.Context, c *kube.Client, workload client.Object, found cause.Cause, reason error) {
	if errors.Is(reason, errMissingInput) && hasContainers(workload) {
		e, refusal := try(ctx, &snapshot.Snapshot{}, workload, found, o.ID)
		if refusal == nil && e.edits(workload) && needsRecreating(found.Object) {
			refusal = checkDeletable(ctx, c, workload)
		}
		if refusal != nil && !errors.Is(refusal, errNeedsCluster) {
			reason = refusal
		}
	}
	o.Changes = nil
	o.Unavailable = reason.Error()
	if !errors.Is(reason, errMissingInput) && checkRecipient(found, o.ID) == nil {
		o.Steps = editSteps(found, workload, reason)
	}
}

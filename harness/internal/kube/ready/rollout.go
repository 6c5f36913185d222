package ready

import (
	"errors"
	"fmt"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/utils/ptr"
)

// These checks agree with 'kubectl rollout status', with two exceptions. They never pass a workload that wants no pods.
// And they judge the OnDelete strategy, which kubectl refuses to: all pods have to be up to date.

var (
	// ErrNotObserved means that the status is of an earlier spec.
	ErrNotObserved = errors.New("has a change that its controller has not seen yet")
	// ErrOnDelete means that the rollout goes on only when someone deletes the old pods.
	ErrOnDelete = errors.New("its update strategy is OnDelete, so delete the old pods to have them replaced")
	// ErrDeadlineExceeded means that a Deployment reports its rollout as failed. Its controller keeps trying.
	ErrDeadlineExceeded = errors.New("has exceeded its progress deadline")

	errNoPods  = errors.New("wants no pods")
	errOldPods = errors.New("still has pods of an old template")
)

func deploymentRolledOut(d *appsv1.Deployment) error {
	status, wanted := d.Status, Wanted(d)
	if d.Generation > status.ObservedGeneration {
		return ErrNotObserved
	}
	// While it scales down, the surplus has to be Ready or gone.
	problem := allReady(status.AvailableReplicas, max(wanted, status.UpdatedReplicas))
	if problem == nil {
		problem = allUpdated(status.UpdatedReplicas, wanted)
	}
	if problem == nil && status.Replicas > status.UpdatedReplicas {
		problem = errOldPods
	}
	switch {
	case wanted == 0:
		return errNoPods
	case problem == nil:
		return nil
	case slices.ContainsFunc(status.Conditions, isPastDeadline):
		return fmt.Errorf("%w, and %w", problem, ErrDeadlineExceeded)
	case d.Spec.Paused:
		return fmt.Errorf("%w, and is paused until you resume its rollout", problem)
	}
	return problem
}

func isPastDeadline(condition appsv1.DeploymentCondition) bool {
	return condition.Type == appsv1.DeploymentProgressing && condition.Reason == "ProgressDeadlineExceeded"
}

func daemonSetRolledOut(d *appsv1.DaemonSet) error {
	status, wanted := d.Status, d.Status.DesiredNumberScheduled
	onDelete := d.Spec.UpdateStrategy.Type == appsv1.OnDeleteDaemonSetStrategyType
	switch {
	case d.Generation > status.ObservedGeneration:
		return ErrNotObserved
	case wanted == 0:
		return errNoPods
	case onDelete && status.UpdatedNumberScheduled < status.CurrentNumberScheduled:
		return waitingForDeletion(status.UpdatedNumberScheduled, status.CurrentNumberScheduled)
	case status.NumberAvailable < wanted:
		return allReady(status.NumberAvailable, wanted)
	}
	return allUpdated(status.UpdatedNumberScheduled, wanted)
}

func statefulSetRolledOut(s *appsv1.StatefulSet) error {
	status, wanted := s.Status, Wanted(s)
	strategy := s.Spec.UpdateStrategy
	onDelete := strategy.Type == appsv1.OnDeleteStatefulSetStrategyType
	switch {
	case s.Generation > status.ObservedGeneration:
		return ErrNotObserved
	case wanted == 0:
		return errNoPods
	case onDelete && status.UpdatedReplicas < min(status.Replicas, wanted):
		return waitingForDeletion(status.UpdatedReplicas, status.Replicas)
	case status.ReadyReplicas < wanted:
		return allReady(status.ReadyReplicas, wanted)
	case onDelete:
		return allUpdated(status.UpdatedReplicas, max(status.Replicas, wanted))
	case strategy.RollingUpdate != nil:
		heldBack := ptr.Deref(strategy.RollingUpdate.Partition, 0)
		return allUpdated(status.UpdatedReplicas, wanted-heldBack)
	case status.CurrentRevision != status.UpdateRevision:
		return errOldPods
	}
	return nil
}

func replicaSetReady(r *appsv1.ReplicaSet) error {
	wanted := ptr.Deref(r.Spec.Replicas, 1)
	switch {
	case r.Generation > r.Status.ObservedGeneration:
		return ErrNotObserved
	case wanted == 0:
		return errNoPods
	}
	return allReady(r.Status.AvailableReplicas, wanted)
}

func allReady(ready, wanted int32) error {
	if ready < wanted {
		return fmt.Errorf("has %d of %d pods Ready", ready, wanted)
	}
	return nil
}

func allUpdated(updated, wanted int32) error {
	if updated < wanted {
		return fmt.Errorf("has %d of %d pods up to date", updated, wanted)
	}
	return nil
}

func waitingForDeletion(updated, existing int32) error {
	return fmt.Errorf("%w: %w", allUpdated(updated, existing), ErrOnDelete)
}

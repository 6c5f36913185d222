package remedy

import (
	"context"
	"fmt"
	"reflect"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
)

// Reversal is what is left to do of an undo, given the present state of the cluster.
type Reversal struct {
	// Kept are the namespaces and definitions that stay, because other objects would be deleted with them.
	Kept []Kept

	steps []pendingStep
	stale []staleWorkload
}

type pendingStep struct {
	UndoStep
	// seen is the object when the reversal was planned, or nil.
	seen client.Object
}

// Steps lists the steps that are not undone yet.
func (r Reversal) Steps() []UndoStep {
	var steps []UndoStep
	for _, step := range r.steps {
		steps = append(steps, step.UndoStep)
	}
	return steps
}

// Restarts lists the workloads whose pods will be replaced, because they hold what a fix that did not work gave them.
func (r Reversal) Restarts() []object.Ref {
	var refs []object.Ref
	for _, stale := range r.stale {
		refs = append(refs, stale.ref)
	}
	return refs
}

// Plan finds the steps that are not undone yet. It refuses if any object's content has changed since the fix.
func (u Undo) Plan(ctx context.Context, c *kube.Client) (Reversal, error) {
	server := kube.WithoutUserInfo(u.Server)
	if server != c.Server {
		return Reversal{}, fmt.Errorf("this fix was made on %s, and the current cluster is %s: choose that one with --context",
			server, c.Server)
	}
	var r Reversal
	for _, step := range u.Steps {
		seen, err := getOrNil(ctx, c, step.Object)
		if err != nil {
			return Reversal{}, err
		}
		current := step.Scope.liveDigest(seen)
		wasInterrupted := current == "" && step.Action == Recreate
		isGone := current == "" && !step.Scope.isEmpty()
		switch {
		case current == step.Before: // It is undone already.
		case isGone: // A node that has left the cluster must not keep the others from being restored.
		case current == step.After || wasInterrupted:
			r.steps = append(r.steps, pendingStep{step, seen})
		default:
			return Reversal{}, fmt.Errorf("%s has changed since the fix, so nothing was undone: undo later fixes first, or edit it by hand",
				step.Object)
		}
	}
	r = r.keepWhatIsInUse(ctx, c)
	if ctx.Err() != nil {
		return Reversal{}, context.Cause(ctx)
	}
	if u.Fix == cause.ScaleUp { // Its pods go by themselves.
		return r, nil
	}
	var err error
	r.stale, err = findStale(ctx, c, r.steps)
	return r, err
}

// Revert runs the steps of a reversal, and returns the workloads that it restarted.
func (a Applier) Revert(ctx context.Context, r Reversal) (restarted []object.Ref, err error) {
	for _, step := range r.steps {
		if err := step.recheck(ctx, a.Client); err != nil {
			return nil, fmt.Errorf("%w: %s: %w", ErrNothingChanged, step.Object, err)
		}
		if err := r.checkLosesNothing(ctx, a.Client, step); err != nil {
			return nil, fmt.Errorf("%w: %s: %w; run this again to undo the rest", ErrNothingChanged, step.Object, err)
		}
	}
	var changed []string
	for _, step := range r.steps {
		if err := a.revertStep(ctx, step); err != nil {
			return nil, describeFailure(changed, step.Object, err)
		}
		changed = append(changed, step.Object.String())
	}
	return a.restartStale(ctx, r.stale)
}

// recheck catches what was edited while the user was asked, before any step is taken.
func (step pendingStep) recheck(ctx context.Context, c *kube.Client) error {
	ctx, cancel := context.WithTimeout(ctx, writeTimeout)
	defer cancel()
	current, err := readExpected(ctx, c, step.Object, step.Scope, step.Scope.liveDigest(step.seen))
	if err != nil {
		return err
	}
	if step.wouldDeleteAnEdit(current) {
		return errEdited
	}
	return nil
}

// wouldDeleteAnEdit compares more than digests, because deleting an object would lose even a new label. A new status is no edit.
func (step pendingStep) wouldDeleteAnEdit(current client.Object) bool {
	if step.Action != Delete {
		return false
	}
	sameOwners := reflect.DeepEqual(current.GetOwnerReferences(), step.seen.GetOwnerReferences())
	sameFinalizers := slices.Equal(current.GetFinalizers(), step.seen.GetFinalizers())
	return !sameOwners || !sameFinalizers || !scopeOf(step.seen, current).isEmpty()
}

func (a Applier) revertStep(ctx context.Context, step pendingStep) error {
	expected := step.Scope.liveDigest(step.seen)
	if step.Action == Recreate {
		old, err := decode(step.Object, step.Data)
		if err != nil {
			return notWritten{err}
		}
		return a.recreate(ctx, step.Object, expected, old)
	}
	return writeIfExpected(ctx, a.Client, step.Object, step.Scope, expected, func(ctx context.Context, current client.Object) error {
		switch {
		case step.Action == Patch:
			return patchIfUnchanged(ctx, a.Client, current, step.Scope.patchType(), step.Data)
		case step.wouldDeleteAnEdit(current):
			return notWritten{errEdited}
		}
		withItsPods := client.PropagationPolicy(metav1.DeletePropagationBackground) // A Job would leave them by default.
		return a.Client.Objects.Delete(ctx, current, preconditionsFor(current), withItsPods)
	})
}

package remedy

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
)

// ErrNothingChanged starts the error of a fix or an undo that is known to have left the cluster as it was.
var ErrNothingChanged = errors.New("nothing was changed")

// Applier changes one cluster. Its functions may be nil, for a cluster that will be thrown away.
//
// Its methods stop when their context ends, even between deleting an object and creating it again.
// For a cluster that matters, pass a context that an interrupt does not cancel.
type Applier struct {
	Client *kube.Client
	// SaveUndo stores the undo file, before the first change.
	SaveUndo func(Undo) error
	// Record stores a recreation before its object is deleted. The function that it returns is called
	// once nothing is left to finish.
	Record func(Recreation) (finished func(), err error)
	// Note is told of long waits, and of optional steps that failed.
	Note func(string)
}

func (a Applier) note(format string, args ...any) {
	if a.Note != nil {
		a.Note(fmt.Sprintf(format, args...))
	}
}

// Apply makes the changes of an automatic option. It first does a server-side dry run of every change,
// and then saves the undo file. If either fails, nothing is changed.
func (a Applier) Apply(ctx context.Context, option Option) error {
	undo := Undo{APIVersion: undoVersion, Server: a.Client.Server, Fix: option.ID}
	for _, change := range option.Changes {
		step, err := change.dryRun(ctx, a.Client)
		if err != nil {
			return fmt.Errorf("%w: %s: %w", ErrNothingChanged, change.Object, err)
		}
		undo.Steps = slices.Insert(undo.Steps, 0, step)
	}
	if a.SaveUndo != nil {
		if err := a.SaveUndo(undo); err != nil {
			return fmt.Errorf("%w: %w", ErrNothingChanged, err)
		}
	}
	var changed []string
	for _, change := range option.Changes {
		err := a.applyChange(ctx, change)
		if err != nil && option.allOrNone {
			return a.takeBack(ctx, undo, len(changed), change.Object, err)
		}
		if err != nil {
			return describeFailure(changed, change.Object, err)
		}
		changed = append(changed, change.Object.String())
	}
	a.retryPodCreation(ctx, option.retryFor)
	forceDeleteUnstartedPods(ctx, a.Client, option.forceDeleteFor)
	if err := option.restart.run(ctx, a.Client); err != nil {
		return fmt.Errorf("the change was made, but the pods of %s were not restarted: %w", option.restart.workload, err)
	}
	return nil
}

// describeFailure says how far a series of changes got.
func describeFailure(changed []string, failed object.Ref, err error) error {
	switch {
	case len(changed) > 0:
		return fmt.Errorf("after %s was changed, this stopped at %s: %w", strings.Join(changed, " and "), failed, err)
	case wroteNothing(err):
		return fmt.Errorf("%w: %s: %w", ErrNothingChanged, failed, err)
	}
	return fmt.Errorf("%s: %w", failed, err)
}

// dryRun has the API server try the change, and returns the step that would undo it.
func (change Change) dryRun(ctx context.Context, c *kube.Client) (UndoStep, error) {
	ctx, cancel := context.WithTimeout(ctx, writeTimeout)
	defer cancel()
	step := UndoStep{Object: change.Object, Action: change.Action, Scope: change.scope, Before: change.scope.digest(change.before)}
	current, err := readExpected(ctx, c, change.Object, change.scope, step.Before)
	if err != nil {
		return step, err
	}
	stored := clone(change.after)
	switch change.Action {
	case Patch:
		stored, err = change.dryRunPatch(ctx, c)
		if err == nil {
			step.Data, err = change.scope.patch(stored, change.before)
		}
	case Recreate:
		stored, err = dryRunRecreate(ctx, c, current, replacementFor(current, change.after))
		if err == nil {
			step.Data, err = json.Marshal(withoutServerFields(current))
		}
	default:
		step.Action = Delete
		err = change.dryRunCreate(ctx, c, stored)
	}
	if err != nil {
		return step, err
	}
	step.After = change.scope.digest(stored)
	return step, nil
}

// dryRunPatch returns the object as the API server would store it.
func (change Change) dryRunPatch(ctx context.Context, c *kube.Client) (client.Object, error) {
	patch, err := change.scope.patch(change.before, change.after)
	if err != nil {
		return nil, err
	}
	stored := clone(change.after)
	return stored, c.Objects.Patch(ctx, stored, client.RawPatch(change.scope.patchType(), patch), client.DryRunAll)
}

func (a Applier) applyChange(ctx context.Context, change Change) error {
	expected := change.scope.digest(change.before)
	if change.Action == Recreate {
		return a.recreate(ctx, change.Object, expected, change.after)
	}
	return writeIfExpected(ctx, a.Client, change.Object, change.scope, expected, func(ctx context.Context, current client.Object) error {
		if change.Action == Create {
			return a.Client.Objects.Create(ctx, clone(change.after))
		}
		patch, err := change.scope.patch(change.before, change.after)
		if err != nil {
			return notWritten{err}
		}
		return patchIfUnchanged(ctx, a.Client, current, change.scope.patchType(), patch)
	})
}

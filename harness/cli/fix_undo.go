package cli

import (
	"context"
	"fmt"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/remedy"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/report"
)

const (
	maxUndoFile = 16 << 20
	// faultReturnTimeout is how long new pods get to show the fault that an undo has brought back.
	faultReturnTimeout  = 30 * time.Second
	faultReturnInterval = 500 * time.Millisecond
)

type undoResult struct {
	Restored []object.Ref `json:"restored"`
	// Restarted are the workloads whose pods were replaced.
	Restarted []object.Ref `json:"restarted,omitempty"`
	// Kept is what the fix created, and stays because other objects would be deleted with it.
	Kept []remedy.Kept `json:"kept,omitempty"`
}

func (f *fixCommand) revert(ctx context.Context) error {
	undo, err := f.readUndo()
	if err != nil {
		return err
	}
	t, err := f.cluster.open()
	if err != nil {
		return err
	}
	// This also refuses another cluster's file, before anything is finished.
	reversal, err := undo.Plan(ctx, t.Client)
	if err != nil {
		return err
	}
	unfinished, err := f.lockUnfinished(ctx, t)
	if err != nil {
		return err
	}
	defer removeFinishedEntries(context.WithoutCancel(ctx), t, unfinished)
	earlierUndos := slices.DeleteFunc(slices.Clone(unfinished), func(entry *remedy.Entry) bool { return !entry.Undoing })

	if len(reversal.Steps())+len(earlierUndos) > 0 {
		for _, ref := range reversal.Restarts() {
			f.note(fmt.Sprintf("The fix has not made every pod of %s work, so it is restarted too.", ref))
		}
		for _, kept := range reversal.Kept {
			f.note(fmt.Sprintf("This keeps %s.", kept))
		}
		for _, entry := range earlierUndos {
			f.note(describeUnfinished(entry) + "; that is finished first.")
		}
		if err := f.confirm(ctx, fmt.Sprintf("Undo %s on %s", undo.Fix, t)); err != nil {
			return err
		}
	}
	result := undoResult{Restored: []object.Ref{}}
	if len(earlierUndos) > 0 {
		// An entry has the labels that the object last had, which the undo file may lack.
		result.Restored, err = f.finishAll(ctx, t, earlierUndos)
		if err != nil {
			return err
		}
		reversal, err = undo.Plan(ctx, t.Client)
		if err != nil {
			return err
		}
	}
	applier := f.newApplier(ctx, t, &remedy.Entry{UndoFile: f.undo, Undoing: true})
	err = f.uninterrupted(ctx, func(ctx context.Context) (err error) {
		result.Restarted, err = applier.Revert(ctx, reversal)
		return err
	})
	if err != nil {
		return err
	}
	result.Kept = reversal.Kept
	return f.reportUndo(ctx, t, reversal.Steps(), result)
}

func (f *fixCommand) readUndo() (remedy.Undo, error) {
	content, err := readFile(f.undo, maxUndoFile)
	if err != nil {
		return remedy.Undo{}, fmt.Errorf("--undo: %w", err)
	}
	undo, err := remedy.ParseUndo(content)
	if err != nil {
		return undo, fmt.Errorf("%s: %w", f.undo, err)
	}
	return undo, nil
}

func (f *fixCommand) reportUndo(ctx context.Context, t target, steps []remedy.UndoStep, result undoResult) error {
	newPods := slices.Concat(result.Restored, result.Restarted)
	deleted := map[object.Ref]bool{}
	for _, step := range steps {
		result.Restored = append(result.Restored, step.Object)
		deleted[step.Object] = step.Action == remedy.Delete
		if step.Action == remedy.Recreate {
			newPods = append(newPods, step.Object)
		}
	}
	f.waitForFaultToReturn(ctx, t, newPods)
	return writeBasic(f.Command, result, func(p *report.Printer) {
		if len(result.Restored)+len(result.Kept) == 0 {
			p.Line("Everything is already as it was before the fix.")
		}
		for _, ref := range result.Restored {
			if deleted[ref] {
				p.Line("deleted %s", ref)
			} else {
				p.Line("restored %s", ref)
			}
		}
		for _, ref := range result.Restarted {
			p.Line("restarted %s", ref)
		}
		for _, kept := range result.Kept {
			p.Line("kept %s", kept)
		}
	})
}

// waitForFaultToReturn gives new pods the time to show their fault. Until they do, the next fix would find nothing to repair.
func (f *fixCommand) waitForFaultToReturn(ctx context.Context, t target, workloads []object.Ref) {
	if len(workloads) == 0 {
		return
	}
	f.note(fmt.Sprintf("waiting for %s to start anew", workloads[0]))
	isTheirs := func(c cause.Cause) bool { return slices.Contains(workloads, c.Object) }
	hasReturned := func(ctx context.Context) (bool, error) {
		verdict, err := t.diagnose(ctx)
		return slices.ContainsFunc(verdict.Causes, isTheirs), err
	}
	// The undo is complete even if the fault does not return in time.
	_ = wait.PollUntilContextTimeout(ctx, faultReturnInterval, min(f.timeout, faultReturnTimeout), false, hasReturned)
}

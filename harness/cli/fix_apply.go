package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"time"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/remedy"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/report"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/wait"
)

func (f *fixCommand) applyOption(ctx context.Context, t target, option remedy.Option, result fixResult) error {
	if err := f.confirm(ctx, "Apply this to "+t.String()); err != nil {
		return err
	}
	fixed := result.Plan.Cause
	entry := remedy.Entry{TaintsNodes: fixed.TaintsNodes}
	applier := f.newApplier(ctx, t, &entry)
	applier.SaveUndo = func(undo remedy.Undo) (err error) {
		if ctx.Err() != nil { // After this, an interrupt no longer stops the change.
			return context.Cause(ctx)
		}
		entry.UndoFile, err = saveUndo(f.undoFile, undo)
		return err
	}
	err := f.uninterrupted(ctx, func(ctx context.Context) error { return applier.Apply(ctx, option) })
	switch {
	case entry.UndoFile == "": // It failed before it had saved one.
	case errors.Is(err, remedy.ErrNothingChanged):
		// Someone else made the change first, and this file would undo their work.
		err = errors.Join(err, os.Remove(entry.UndoFile))
	default:
		f.note("to revert: " + f.undoCommand(entry.UndoFile))
	}
	if err != nil {
		return err
	}
	result.Applied = true
	result.UndoFile = entry.UndoFile
	if option.OnlyReveals {
		return f.waitForCause(ctx, t, fixed, result)
	}
	return f.waitForRecovery(ctx, t, fixed.Object, fixed.TaintsNodes, result)
}

// uninterrupted runs a change to its end, whatever signal arrives. Half a change is worse than none.
func (f *fixCommand) uninterrupted(ctx context.Context, change func(context.Context) error) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	noted := make(chan struct{})
	stop := context.AfterFunc(ctx, func() {
		defer close(noted)
		f.note("a change that has begun is finished first; if you kill this process instead, the next 'repro fix' offers to finish it")
	})
	err := change(context.WithoutCancel(ctx))
	if errors.Is(err, remedy.ErrUnfinished) {
		err = fmt.Errorf("%w; to finish, run: %s", err, f.finishCommand())
	}
	if stop() {
		return err
	}
	// The command's last line will say only that it was interrupted.
	<-noted
	if err != nil {
		f.note(err.Error())
	} else {
		f.note("the change is complete")
	}
	return err
}

// waitForRecovery waits for the fixed object to work, and prints the verdict. A machine controller has no
// part in the nodes' taints, and its nodes may never get a providerID, so nodes are not always waited for.
func (f *fixCommand) waitForRecovery(ctx context.Context, t target, fixed object.Ref, nodes bool, result fixResult) error {
	targets := []object.Ref{fixed}
	if fixed.Kind == object.Node { // The cause names only one of the nodes that wait.
		targets, nodes = nil, true
	}
	settings := newSettingsWatch(fixed)
	waited, err := t.wait(ctx, wait.Options{
		Nodes:     nodes,
		Targets:   targets,
		Timeout:   f.timeout,
		StableFor: min(defaultStableFor, f.timeout/2),
		Until:     func(verdict cause.Verdict) bool { return settings.staysRefused(time.Now(), verdict) },
		Note:      f.note,
	})
	if err != nil {
		return fmt.Errorf("the fix was applied, but its outcome is unknown: %w", err)
	}
	result.Verdict = waited.Verdict
	if waited.Status == cause.Healthy { // The wait judges only what it waited for, so the rest may still be broken.
		whole, err := t.diagnose(ctx)
		if err == nil && whole.Status == cause.Broken {
			result.Verdict = whole
		}
	}
	if isText(f.Command) {
		report.New(f.OutOrStdout()).Line("")
	}
	return writeWithVerdict(f.Command, result, result.Verdict)
}

// saveUndo never overwrites a file, which may be the only way back from an earlier fix.
func saveUndo(path string, undo remedy.Undo) (string, error) {
	file, err := createUndoFile(path)
	if err != nil {
		return "", fmt.Errorf("the undo file cannot be written: %w; choose another with --undo-file", err)
	}
	if err := errors.Join(report.JSON(file, undo), file.Sync(), file.Close()); err != nil {
		return "", errors.Join(fmt.Errorf("the undo file cannot be written: %w", err), os.Remove(file.Name()))
	}
	return file.Name(), nil
}

// createUndoFile numbers the default name if another fix has taken it in the same second.
func createUndoFile(path string) (*os.File, error) {
	create := func(path string) (*os.File, error) {
		return os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	}
	if path != "" {
		return create(path)
	}
	stem := "repro-undo-" + time.Now().Format("20060102-150405")
	file, err := create(stem + ".json")
	for number := 2; errors.Is(err, fs.ErrExist); number++ {
		file, err = create(fmt.Sprintf("%s-%d.json", stem, number))
	}
	return file, err
}

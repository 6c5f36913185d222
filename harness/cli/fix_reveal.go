package cli

import (
	"context"
	"fmt"
	"slices"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/report"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/wait"
)

// waitForCause follows a fix that repairs nothing. It ends with the first diagnosis that had the evidence, even if
// that cause might heal.
func (f *fixCommand) waitForCause(ctx context.Context, t target, hidden cause.Cause, result fixResult) error {
	f.note("this change repairs nothing by itself; waiting for the next crash to show its cause")
	waited, err := t.wait(ctx, wait.Options{
		Nodes:     hidden.TaintsNodes,
		Targets:   []object.Ref{hidden.Object},
		Timeout:   f.timeout,
		StableFor: min(defaultStableFor, f.timeout/2),
		Until:     func(verdict cause.Verdict) bool { return isRevealed(verdict, hidden) },
	})
	if err != nil {
		return fmt.Errorf("the fix was applied, but its outcome is unknown: %w", err)
	}
	result.Verdict = waited.Verdict
	if isText(f.Command) {
		report.New(f.OutOrStdout()).Line("")
	}
	return writeWithVerdict(f.Command, result, result.Verdict)
}

// isRevealed is false while the diagnosis still rests on a pod from before the fix.
func isRevealed(verdict cause.Verdict, hidden cause.Cause) bool {
	first, broken := verdict.FirstError()
	isStillHidden := slices.ContainsFunc(first.Fixes, func(fix cause.Fix) bool { return fix.OnlyReveals })
	return broken && first.Object == hidden.Object && !isStillHidden
}

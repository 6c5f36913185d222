package cli

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"al.essio.dev/pkg/shellescape"
	"golang.org/x/term"

	"github.com/ccm-repro/ccm-repro/harness/internal/cause"
	"github.com/ccm-repro/ccm-repro/harness/internal/gate"
	"github.com/ccm-repro/ccm-repro/harness/internal/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/plain"
	"github.com/ccm-repro/ccm-repro/harness/internal/remedy"
	"github.com/ccm-repro/ccm-repro/harness/internal/report"
)

const maxUndoFile = 16 << 20

func (f *fixCommand) carryOut(ctx context.Context, t target, option remedy.Option, result fixResult) error {
	note := noter(f.Command)
	if err := f.confirm(ctx, "Apply this to "+t.String()); err != nil {
		return err
	}
	err := remedy.Apply(ctx, t.Client, option, func(undo remedy.Undo) (err error) {
		if result.UndoFile, err = saveUndo(f.undoFile, undo); err == nil {
			note("to revert: repro fix --undo " + shellescape.Quote(result.UndoFile))
		}
		return err
	})
	if err != nil {
		return err
	}
	result.Applied = true

	// A machine controller has no part in the nodes' taints, and its nodes may never get a providerID.
	fixed := result.Plan.Cause
	waited, err := gate.Wait(ctx, t.Client, gate.Options{
		Nodes: fixed.TaintsNodes, Targets: []object.Ref{fixed.Object},
		Timeout: f.timeout, StableFor: min(defaultStableFor, f.timeout/2), Namespaces: t.namespaces(), Note: note,
	})
	if err != nil {
		return fmt.Errorf("the fix was applied, but its outcome is unknown: %w", err)
	}
	result.Verdict = waited.Verdict
	if waited.Status == cause.Healthy { // The gate judges only what it waited for.
		if whole, err := t.diagnose(ctx); err == nil && whole.Status == cause.Broken {
			result.Verdict = whole
		}
	}
	if f.out.isText() {
		report.New(f.OutOrStdout()).Line("")
	}
	return f.out.conclude(f.Command, result, result.Verdict)
}

// saveUndo never overwrites a file, which may be the only way back from an earlier fix.
func saveUndo(path string, undo remedy.Undo) (string, error) {
	path = cmp.Or(path, "repro-undo-"+time.Now().Format("20060102-150405")+".json")
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return "", fmt.Errorf("%w; choose another with --undo-file", err)
	}
	if err := errors.Join(report.JSON(file, undo), file.Sync(), file.Close()); err != nil {
		return "", errors.Join(err, os.Remove(path))
	}
	return path, nil
}

func (f *fixCommand) revert(ctx context.Context) error {
	content, err := readFile(f.undo, maxUndoFile)
	if err != nil {
		return fmt.Errorf("--undo: %w", err)
	}
	undo, err := remedy.ParseUndo(content)
	if err != nil {
		return fmt.Errorf("%s: %w", f.undo, err)
	}
	t, err := f.cluster.open()
	if err != nil {
		return err
	}
	steps, err := undo.Pending(ctx, t.Client)
	if err != nil {
		return err
	}
	if len(steps) > 0 {
		if err := f.confirm(ctx, fmt.Sprintf("Undo %s on %s", undo.Fix, t)); err != nil {
			return err
		}
	}
	restored := []object.Ref{}
	for _, step := range steps {
		if err := step.Revert(ctx, t.Client); err != nil {
			return fmt.Errorf("restoring %s: %w; run this again to go on", step.Object, err)
		}
		restored = append(restored, step.Object)
	}
	return f.out.print(f.Command, map[string]any{"restored": restored}, func(p *report.Printer) {
		if len(steps) == 0 {
			p.Line("Everything is already as it was before the fix.")
		}
		for _, step := range steps {
			p.Line("%s %s", map[bool]string{true: "deleted", false: "restored"}[step.Action == remedy.Delete], step.Object)
		}
	})
}

// confirm names the cluster, and asks on a terminal. In a script, the flag itself is the consent.
func (f *fixCommand) confirm(ctx context.Context, action string) error {
	if f.yes || !term.IsTerminal(int(os.Stdin.Fd())) {
		noter(f.Command)(action + ".")
		return nil
	}
	f.PrintErrf("\n%s? [y/N] ", plain.Text(action))
	answers := make(chan string, 1)
	go func() {
		answer, _ := bufio.NewReader(os.Stdin).ReadString('\n') // No answer is a no.
		answers <- strings.ToLower(strings.TrimSpace(answer))
	}()
	select {
	case answer := <-answers:
		if answer == "y" || answer == "yes" {
			return nil
		}
		return errors.New("nothing was changed, as you did not answer yes")
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

package cli

import (
	"bufio"
	"context"
	"errors"
	"os"
	"strings"

	"al.essio.dev/pkg/shellescape"
	"golang.org/x/term"

	"github.com/ccm-repro/ccm-repro/harness/internal/text/plain"
)

func hasTerminal() bool { return term.IsTerminal(int(os.Stdin.Fd())) }

// checkCanApply refuses --apply where nobody could be asked. An undo needs no such check: its file names the change.
func (f *fixCommand) checkCanApply() error {
	if f.yes || hasTerminal() {
		return nil
	}
	return errors.New("nothing was changed: standard input is not a terminal, so --apply cannot ask you; add --yes to go ahead")
}

// confirm names the cluster, and asks on a terminal unless --yes has answered.
func (f *fixCommand) confirm(ctx context.Context, action string) error {
	if f.yes || !hasTerminal() {
		f.note(action + ".")
		return nil
	}
	f.PrintErrf("\n%s? [y/N] ", plain.Text(action))
	answers := make(chan string, 1)
	go func() {
		answer, _ := bufio.NewReader(os.Stdin).ReadString('\n') // A failed read counts as "no".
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

// applyFlags returns the flags that apply a fix here. Without a terminal they include --yes.
func applyFlags() string {
	if hasTerminal() {
		return "--apply"
	}
	return "--apply --yes"
}

func (f *fixCommand) finishCommand() string {
	return repeatFlags(f.Flags()).command("repro fix " + applyFlags())
}

func (f *fixCommand) undoCommand(file string) string {
	return repeatFlags(f.Flags()).command("repro fix --undo " + shellescape.Quote(file))
}

package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"al.essio.dev/pkg/shellescape"
	"golang.org/x/term"

	"github.com/ccm-repro/ccm-repro/harness/internal/plain"
)

func hasTerminal() bool { return term.IsTerminal(int(os.Stdin.Fd())) }

// checkCanConfirm refuses a flag that changes the cluster where nobody could be asked.
func (f *fixCommand) checkCanConfirm(flag string) error {
	if f.yes || hasTerminal() {
		return nil
	}
	return fmt.Errorf("nothing was changed: standard input is not a terminal, so %s cannot ask you; add --yes to go ahead", flag)
}

// confirm names the cluster, and asks unless --yes has answered.
func (f *fixCommand) confirm(ctx context.Context, action string) error {
	if f.yes {
		f.note(action + ".")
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

// withConsent completes flags that change the cluster, so that they work where this command runs.
func withConsent(flags string) string {
	if hasTerminal() {
		return flags
	}
	return flags + " --yes"
}

func (f *fixCommand) finishCommand() string {
	return repeatFlags(f.Flags()).command("repro fix " + withConsent("--apply"))
}

func (f *fixCommand) undoCommand(file string) string {
	return repeatFlags(f.Flags()).command("repro fix " + withConsent("--undo "+shellescape.Quote(file)))
}

package cli_test

import (
	"fmt"
	"os"
	"strings"
	"syscall"
	"testing"
	"unsafe"

	"sigs.k8s.io/controller-runtime/pkg/client"
)

// startAtPrompt runs a command on a pseudo-terminal until it asks. It returns the keyboard too.
func (env fixEnv) startAtPrompt(args ...string) (*fixProcess, *os.File) {
	keyboard, err := os.OpenFile("/dev/ptmx", os.O_RDWR|syscall.O_NOCTTY, 0)
	env.check(err)
	env.t.Cleanup(func() { keyboard.Close() })
	var number uint32
	// The first request unlocks the terminal, and the second gets its number.
	for _, request := range []uintptr{syscall.TIOCSPTLCK, syscall.TIOCGPTN} {
		if _, _, errno := syscall.Syscall(syscall.SYS_IOCTL, keyboard.Fd(), request, uintptr(unsafe.Pointer(&number))); errno != 0 {
			env.t.Fatal(errno)
		}
	}
	terminal, err := os.OpenFile(fmt.Sprintf("/dev/pts/%d", number), os.O_RDWR|syscall.O_NOCTTY, 0)
	env.check(err)
	defer terminal.Close()

	p := env.fixCommand(args...)
	p.Stdin = terminal
	env.check(p.Start())
	env.waitFor("the prompt", func() bool { return strings.Contains(p.stderr.String(), "[y/N]") })
	return p, keyboard
}

func TestOnATerminalNoChangesNothing(t *testing.T) {
	env := newFixEnv(t)
	p, keyboard := env.startAtPrompt("--apply", "--provider", "zork")
	_, err := keyboard.WriteString("n\n")
	env.check(err)
	p.expectExit(2, "you did not answer yes")
	env.expectPod("bad")
}

func TestALabelAddedWhileThePromptWaitsIsKept(t *testing.T) {
	env := newFixEnv(t)
	labelAndAgree := func(provider string, args ...string) {
		p, keyboard := env.startAtPrompt(args...)
		env.api.Edit(fixedPod, func(o client.Object) { o.SetLabels(map[string]string{"during": args[0]}) })
		_, err := keyboard.WriteString("y\n")
		env.check(err)
		env.waitForDeletion()
		env.api.Remove(fixedPod)
		p.wait()
		if labels := env.expectPod(provider).GetLabels(); labels["during"] != args[0] {
			t.Errorf("after %s, its labels are %v", args[0], labels)
		}
	}
	labelAndAgree("zork", "--apply", "--provider", "zork", "--undo-file", "undo.json")
	labelAndAgree("bad", "--undo", "undo.json")
}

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
func (lab fixLab) startAtPrompt(args ...string) (*fixProcess, *os.File) {
	keyboard, err := os.OpenFile("/dev/ptmx", os.O_RDWR|syscall.O_NOCTTY, 0)
	lab.check(err)
	lab.t.Cleanup(func() { keyboard.Close() })
	var number uint32
	// The first request unlocks the terminal, and the second gets its number.
	for _, request := range []uintptr{syscall.TIOCSPTLCK, syscall.TIOCGPTN} {
		if _, _, errno := syscall.Syscall(syscall.SYS_IOCTL, keyboard.Fd(), request, uintptr(unsafe.Pointer(&number))); errno != 0 {
			lab.t.Fatal(errno)
		}
	}
	terminal, err := os.OpenFile(fmt.Sprintf("/dev/pts/%d", number), os.O_RDWR|syscall.O_NOCTTY, 0)
	lab.check(err)
	defer terminal.Close()

	p := lab.command(args...)
	p.Stdin = terminal
	lab.check(p.Start())
	lab.await("the prompt", func() bool { return strings.Contains(p.stderr.String(), "[y/N]") })
	return p, keyboard
}

func TestOnATerminalNoChangesNothing(t *testing.T) {
	lab := newFixLab(t)
	p, keyboard := lab.startAtPrompt("--apply", "--provider", "zork")
	_, err := keyboard.WriteString("n\n")
	lab.check(err)
	p.exits(2, "you did not answer yes")
	lab.expectPod("bad")
}

func TestALabelAddedWhileThePromptWaitsIsKept(t *testing.T) {
	lab := newFixLab(t)
	labelAndAgree := func(provider string, args ...string) {
		p, keyboard := lab.startAtPrompt(args...)
		lab.api.Edit(fixedPod, func(o client.Object) { o.SetLabels(map[string]string{"during": args[0]}) })
		_, err := keyboard.WriteString("y\n")
		lab.check(err)
		lab.awaitDeletion()
		lab.api.Remove(fixedPod)
		p.ends()
		if labels := lab.expectPod(provider).GetLabels(); labels["during"] != args[0] {
			t.Errorf("after %s, its labels are %v", args[0], labels)
		}
	}
	labelAndAgree("zork", "--apply", "--provider", "zork", "--undo-file", "undo.json")
	labelAndAgree("bad", "--undo", "undo.json")
}

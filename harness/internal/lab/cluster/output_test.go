package cluster

import (
	"errors"
	"strings"
	"testing"

	kinderrors "sigs.k8s.io/kind/pkg/errors"
	kindexec "sigs.k8s.io/kind/pkg/exec"
)

func TestAFailureOfKubeadmShowsItsReasonAndNotItsStack(t *testing.T) {
	const reason = "error: error execution phase wait-control-plane: context deadline exceeded"
	stack := strings.Repeat("github.com/spf13/cobra.(*Command).execute\n\tgithub.com/spf13/cobra@v1.9.1/command.go:1015\n", 7) +
		"runtime.goexit\n\truntime/asm_amd64.s:1693\n"
	failed := &kindexec.RunError{Command: []string{"kubeadm"}, Output: []byte(reason + "\n" + stack), Inner: errors.New("exit status 1")}

	got := withOutput(kinderrors.Wrap(failed, "failed to init node with kubeadm")).Error()
	if want := "failed to init node with kubeadm: " + reason + " (exit status 1)"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

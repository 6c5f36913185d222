package cluster

import (
	"fmt"
	"regexp"
	"strings"

	kindexec "sigs.k8s.io/kind/pkg/exec"
)

const shownLines = 12

// kind runs kubeadm verbosely, and then kubeadm follows an error with Go's stack: a function, and its file on the next line.
var stackFrame = regexp.MustCompile(`(?m)^\S+\n\t\S+\.(go|s):\d+\n?`)

// withOutput adds the end of what a failed command printed, which kind leaves out of its errors.
func withOutput(err error) error {
	failed := kindexec.RunErrorForError(err)
	if failed == nil {
		return err
	}
	output := stackFrame.ReplaceAllString(string(failed.Output), "")
	lines := strings.Split(strings.TrimSpace(output), "\n")
	lines = lines[max(0, len(lines)-shownLines):]
	step, _, _ := strings.Cut(err.Error(), `command "`)
	return fmt.Errorf("%s%s (%s)", step, strings.Join(lines, "\n"), failed.Inner.Error())
}

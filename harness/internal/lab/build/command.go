package build

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"time"
)

// errorLines is how much of a failed command's standard error is quoted.
const errorLines = 20

// runBuildCommand runs a command in the source folder, and passes each line that it prints to note.
// Under the private engine it runs on the caller's network, as the engine's has no route out.
func runBuildCommand(ctx context.Context, source string, env []string, note func(string), args ...string) error {
	if _, err := exec.LookPath("go"); err != nil {
		return errors.New("the stand-ins are built with Go, which is not on the PATH: install it")
	}
	if network := os.Getenv("REPRO_DOWNLOAD_NETNS"); network != "" {
		args = append([]string{"nsenter", "--net=" + network, "--"}, args...)
	}
	cmd := exec.CommandContext(ctx, args[0], args[1:]...)
	cmd.Dir = source
	cmd.Env = slices.Concat(os.Environ(), []string{"CGO_ENABLED=0", "GOWORK=off"}, env)
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	cmd.WaitDelay = 8 * time.Second
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	stdout, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	for lines := bufio.NewScanner(stdout); lines.Scan(); {
		note(lines.Text())
	}
	if err := cmd.Wait(); err != nil {
		lines := strings.Split(strings.TrimSpace(stderr.String()), "\n")
		lastLines := lines[max(0, len(lines)-errorLines):]
		return fmt.Errorf("%w\n%s", err, strings.Join(lastLines, "\n"))
	}
	return nil
}

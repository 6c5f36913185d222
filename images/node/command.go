package main

import (
	"bytes"
	"context"
	"fmt"
	"os/exec"
	"strings"
	"syscall"
	"time"
)

const errorLines = 15

// command is asked to stop rather than killed, so that it can take its own children with it.
func command(ctx context.Context, name string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	cmd.WaitDelay = 5 * time.Second
	return cmd
}

func output(cmd *exec.Cmd) (string, error) {
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); err != nil {
		lines := strings.Split(strings.TrimSpace(stdout.String()+stderr.String()), "\n")
		return "", fmt.Errorf("%s: %w\n%s", cmd.Args[0], err, strings.Join(lines[max(0, len(lines)-errorLines):], "\n"))
	}
	return strings.TrimSpace(stdout.String()), nil
}

func run(cmd *exec.Cmd) error {
	_, err := output(cmd)
	return err
}

// runIn runs commands in a folder, one after another.
func runIn(folder string, commands ...*exec.Cmd) error {
	for _, cmd := range commands {
		cmd.Dir = folder
		if err := run(cmd); err != nil {
			return err
		}
	}
	return nil
}

// inRoot runs a script inside the node's file system. Its mounts and processes end with it.
func (b build) inRoot(ctx context.Context, script string, args ...string) *exec.Cmd {
	const enter = `mount --bind "$0" "$0" && mount --rbind /dev "$0/dev" && mount -t proc proc "$0/proc" && exec chroot "$0" "$@"`
	cmd := exec.CommandContext(ctx, "unshare", append([]string{
		"--mount", "--net", "--pid", "--kill-child", "sh", "-c", enter, b.root(),
		"bash", "-euo", "pipefail", "-c", script, "bash",
	}, args...)...)
	cmd.Env = []string{"PATH=" + searchPath}
	return cmd
}

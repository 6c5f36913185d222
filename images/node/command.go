package main

import (
	"bytes"
	"context"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"time"
)

const errorLines = 15

// command returns a command that gets SIGTERM when ctx ends, so that it can stop its own children.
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
		lastLines := lines[max(0, len(lines)-errorLines):]
		return "", fmt.Errorf("%s: %w\n%s", cmd.Args[0], err, strings.Join(lastLines, "\n"))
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
	namespaces := []string{"--mount", "--net", "--pid", "--kill-child"}
	chroot := []string{"sh", "-c", enter, b.root()}
	shell := []string{"bash", "-euo", "pipefail", "-c", script, "bash"}
	cmd := exec.CommandContext(ctx, "unshare", slices.Concat(namespaces, chroot, shell, args)...)
	cmd.Env = []string{"PATH=" + searchPath}
	return cmd
}

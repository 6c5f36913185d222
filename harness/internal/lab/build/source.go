// Package build provides what a cluster is made from: the node image, and the programs in images/.
package build

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"strings"
	"syscall"
	"time"

	"golang.org/x/mod/modfile"
)

const (
	modulePath = "github.com/ccm-repro/ccm-repro"
	errorLines = 20
)

// Source returns the module's folder, from which the programs are built.
func Source(ctx context.Context) (string, error) {
	if chosen := os.Getenv("REPRO_SOURCE"); chosen != "" {
		if !isSource(chosen) {
			return "", fmt.Errorf("REPRO_SOURCE is %s, which is not a checkout of %s", chosen, modulePath)
		}
		return filepath.Abs(chosen)
	}
	if build, known := debug.ReadBuildInfo(); known && build.Main.Path == modulePath && build.Main.Sum != "" {
		return download(ctx, modulePath+"@"+build.Main.Version)
	}
	executable, _ := os.Executable()
	_, compiledFrom, _, _ := runtime.Caller(0)
	workingFolder, _ := os.Getwd()
	for _, folder := range []string{executable, compiledFrom, workingFolder, os.Getenv("REPRO_ENGINE_WRAPPER")} {
		for ; filepath.IsAbs(folder) && folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
			if isSource(folder) {
				return folder, nil
			}
		}
	}
	return "", errors.New("the stand-ins are built from repro's source, which was not found: set REPRO_SOURCE to a checkout")
}

// download is for a binary from 'go install', whose source has to be of its own version.
func download(ctx context.Context, version string) (string, error) {
	// The module cache needs neither a network nor the settings that the install had.
	if _, compiledFrom, _, _ := runtime.Caller(0); filepath.IsAbs(compiledFrom) {
		if root := filepath.Join(compiledFrom, "..", "..", "..", "..", ".."); isSource(root) {
			return root, nil
		}
	}
	var answer bytes.Buffer
	err := build(ctx, os.TempDir(), nil, func(line string) { answer.WriteString(line) }, "go", "mod", "download", "-json", version)
	var module struct{ Dir, Error string }
	if json.Unmarshal(answer.Bytes(), &module) == nil && module.Error != "" {
		err = errors.New(module.Error)
	}
	if err != nil {
		return "", fmt.Errorf("the stand-ins are built from %s, which cannot be fetched: %w; or set REPRO_SOURCE to a checkout", version, err)
	}
	return module.Dir, nil
}

func isSource(folder string) bool {
	content, err := os.ReadFile(filepath.Join(folder, "go.mod"))
	return err == nil && modfile.ModulePath(content) == modulePath
}

// build runs a command in the source folder, and passes each line that it prints to note.
// Under the private engine it runs on the caller's network, as this one has no route out.
func build(ctx context.Context, source string, env []string, note func(string), args ...string) error {
	if _, err := exec.LookPath("go"); err != nil {
		return errors.New("the stand-ins are built with Go, which is not on the PATH: install it")
	}
	if network := os.Getenv("REPRO_DOWNLOAD_NETNS"); network != "" {
		args = append([]string{"nsenter", "--net=" + network, "--"}, args...)
	}
	cmd := exec.CommandContext(ctx, args[0], args[1:]...)
	cmd.Dir = source
	cmd.Env = append(append(os.Environ(), "CGO_ENABLED=0", "GOWORK=off"), env...)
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
		return fmt.Errorf("%w\n%s", err, strings.Join(lines[max(0, len(lines)-errorLines):], "\n"))
	}
	return nil
}

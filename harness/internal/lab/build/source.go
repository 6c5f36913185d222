// Package build provides what a cluster is made from: the node image, and the programs in images/.
package build

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"strings"

	"golang.org/x/mod/modfile"
)

const modulePath = "github.com/ccm-repro/ccm-repro"

// Source returns the module's folder, from which the programs are built.
func Source(ctx context.Context) (string, error) {
	if chosen := os.Getenv("REPRO_SOURCE"); chosen != "" {
		if !isSource(chosen) {
			return "", fmt.Errorf("REPRO_SOURCE is %s, which is not a checkout of %s", chosen, modulePath)
		}
		return filepath.Abs(chosen)
	}
	_, thisFile, _, _ := runtime.Caller(0)
	info, known := debug.ReadBuildInfo()
	isFromGoInstall := known && info.Main.Path == modulePath && info.Main.Sum != ""
	if isFromGoInstall {
		return installedSource(ctx, thisFile, info.Main.Version)
	}
	executable, _ := os.Executable()
	workingFolder, _ := os.Getwd()
	for _, start := range []string{executable, thisFile, workingFolder, os.Getenv("REPRO_ENGINE_WRAPPER")} {
		if root, found := moduleRoot(start); found {
			return root, nil
		}
	}
	return "", errors.New("the stand-ins are built from repro's source, which was not found: set REPRO_SOURCE to a checkout")
}

// moduleRoot returns the nearest folder at or above an absolute path that holds this module.
func moduleRoot(path string) (string, bool) {
	if !filepath.IsAbs(path) {
		return "", false
	}
	for folder := path; folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		if isSource(folder) {
			return folder, true
		}
	}
	return "", false
}

// installedSource finds the source of a binary from 'go install', which has to be of the binary's own version.
// It prefers the copy in the module cache that the binary was compiled from, since that needs neither a
// network nor the Go settings that the install had.
func installedSource(ctx context.Context, compiledFile, version string) (string, error) {
	root, found := moduleRoot(compiledFile)
	if found && strings.HasSuffix(root, "@"+version) {
		return root, nil
	}
	// With -trimpath, the binary does not know where that cache is.
	var moduleCache string
	err := runBuildCommand(ctx, os.TempDir(), nil, func(line string) { moduleCache = line }, "go", "env", "GOMODCACHE")
	cached := filepath.Join(moduleCache, modulePath+"@"+version)
	if err == nil && isSource(cached) {
		return cached, nil
	}
	return download(ctx, modulePath+"@"+version)
}

func download(ctx context.Context, version string) (string, error) {
	var answer bytes.Buffer
	collect := func(line string) { answer.WriteString(line) }
	err := runBuildCommand(ctx, os.TempDir(), nil, collect, "go", "mod", "download", "-json", version)
	var module struct{ Dir, Error string }
	if json.Unmarshal(answer.Bytes(), &module) == nil && module.Error != "" {
		err = errors.New(module.Error)
	}
	if err != nil {
		return "", fmt.Errorf("the stand-ins are built from %s, which cannot be fetched: %w; or set REPRO_SOURCE to a checkout",
			version, err)
	}
	return module.Dir, nil
}

func isSource(folder string) bool {
	content, err := os.ReadFile(filepath.Join(folder, "go.mod"))
	return err == nil && modfile.ModulePath(content) == modulePath
}

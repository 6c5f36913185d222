// Package host says what this machine lacks to boot clusters.
package host

import (
	"context"
	"errors"
	"fmt"
	"net"
	"regexp"
	"syscall"

	"github.com/ccm-repro/ccm-repro/harness/internal/lab/build/cache"
	"github.com/ccm-repro/ccm-repro/harness/internal/lab/host/engine"
)

const (
	mebibyte = 1 << 20
	// spacePerNode is a node's volume once its images are unpacked, with room to spare.
	spacePerNode = 1500 * mebibyte
	spaceInCache = 256 * mebibyte
)

// CheckSpace wants room for the cache, and for a number of nodes where the engine keeps them.
func CheckSpace(e engine.Engine, nodes int) error {
	folder, err := cache.Folder("")
	if err != nil {
		return err
	}
	return errors.Join(wantSpace(folder, spaceInCache), wantSpace(e.DataFolder, uint64(max(0, nodes))*spacePerNode))
}

func wantSpace(folder string, want uint64) error {
	// An engine in a virtual machine names a folder that is not here.
	if free, known := freeSpace(folder); known && free < want {
		return fmt.Errorf("the disk is full: %s has %d MiB free and needs %d; free some space, and try 'repro clean'", folder, free/mebibyte, want/mebibyte)
	}
	return nil
}

// CheckPort wants a local port free. Zero stands for any.
func CheckPort(ctx context.Context, port uint16) error {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", fmt.Sprintf("127.0.0.1:%d", port))
	if errors.Is(err, syscall.EADDRINUSE) {
		return fmt.Errorf("port %d is in use: stop what listens on it, or leave --api-server-port out", port)
	} else if err != nil {
		return fmt.Errorf("cannot use port %d: %w", port, err)
	}
	return listener.Close()
}

var knownTroubles = []struct {
	sign   *regexp.Regexp
	advice string
}{
	{regexp.MustCompile(`(?i)no space left on device|disk quota exceeded`), "the disk is full: free some space, and try 'repro clean'"},
	{regexp.MustCompile(`(?i)port is already allocated|address already in use`), "a port that the cluster needs is in use: stop what listens on it, or run this again for another"},
	{regexp.MustCompile(`(?i)too many open files`), "a limit on open files was reached: run fewer clusters, or " + raiseInotify},
}

// Explain leads an error of building or booting with its cause, where its text gives that away.
func Explain(err error) error {
	for _, trouble := range knownTroubles {
		if err != nil && trouble.sign.MatchString(err.Error()) {
			return fmt.Errorf("%s\n%w", trouble.advice, err)
		}
	}
	return err
}

// Blame returns what has gone wrong with the machine itself, which would explain any failure.
func Blame(ctx context.Context, e engine.Engine) error {
	if _, err := engine.Detect(ctx); err != nil {
		return fmt.Errorf("the engine has stopped answering: %w", err)
	}
	return wantSpace(e.DataFolder, spaceInCache)
}

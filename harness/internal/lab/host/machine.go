// Package host says what this machine lacks to boot clusters.
package host

import (
	"context"
	"errors"
	"fmt"
	"net"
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

// CheckSpace fails unless there is room for the cache, and for a number of nodes where the engine keeps them.
func CheckSpace(e engine.Engine, nodes int) error {
	folder, err := cache.Folder("")
	if err != nil {
		return err
	}
	spaceForNodes := uint64(max(0, nodes)) * spacePerNode
	return errors.Join(checkFreeSpace(folder, spaceInCache), checkFreeSpace(e.DataFolder, spaceForNodes))
}

func checkFreeSpace(folder string, want uint64) error {
	// An engine in a virtual machine names a folder that is not here.
	free, known := freeSpace(folder)
	if known && free < want {
		return fmt.Errorf("the disk is full: %s has %d MiB free and needs %d; free some space, and try 'repro clean'",
			folder, free/mebibyte, want/mebibyte)
	}
	return nil
}

// CheckPort fails if a local port is not free. Zero stands for any port.
func CheckPort(ctx context.Context, port uint16) error {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", fmt.Sprintf("127.0.0.1:%d", port))
	if errors.Is(err, syscall.EADDRINUSE) {
		return fmt.Errorf("port %d is in use: stop what listens on it, or leave --api-server-port out", port)
	}
	if err != nil {
		return fmt.Errorf("cannot use port %d: %w", port, err)
	}
	return listener.Close()
}

// CheckHealth returns what has gone wrong with the machine itself, which would explain any failure.
func CheckHealth(ctx context.Context, e engine.Engine) error {
	if _, err := engine.Detect(ctx); err != nil {
		return fmt.Errorf("the engine has stopped answering: %w", err)
	}
	return checkFreeSpace(e.DataFolder, spaceInCache)
}

package cluster

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"github.com/ccm-repro/ccm-repro/harness/internal/lab/build/cache"
	"github.com/ccm-repro/ccm-repro/harness/internal/lab/host/engine"
)

// CleanResult is what Clean did with a cluster, or why it did nothing.
type CleanResult string

// The fates.
const (
	Removed CleanResult = "removed"
	Kept    CleanResult = "kept"
	InUse   CleanResult = "in use"
)

// Leftover is a cluster of an earlier or a concurrent run.
type Leftover struct {
	Name   string      `json:"name"`
	Result CleanResult `json:"fate"`
}

// Recorded names the clusters that the harness created on an engine and has not deleted.
func Recorded(e engine.Engine) ([]string, error) {
	parent, err := cache.Folder(recordsFolder)
	if err != nil {
		return nil, err
	}
	folders, err := os.ReadDir(parent)
	var names []string
	for _, folder := range folders {
		id, _ := os.ReadFile(filepath.Join(parent, folder.Name(), engineFile)) // A record that is still being made has none.
		if string(id) == e.ID {
			names = append(names, folder.Name())
		}
	}
	return names, err
}

// Clean deletes a cluster that Recorded named, unless its run is alive or it is to be kept.
func Clean(ctx context.Context, e engine.Engine, name string, evenIfKept bool) (Leftover, error) {
	parent, err := cache.Folder(recordsFolder)
	if err != nil {
		return Leftover{}, err
	}
	r := recordAt(e, parent, name)
	isKept := func() bool {
		_, err := os.Stat(filepath.Join(r.folder, keptFile))
		return err == nil && !evenIfKept
	}
	// This is checked before locking too, since even a brief lock would make the cluster look in use to another 'repro clean'.
	if isKept() {
		return Leftover{name, Kept}, nil
	}
	defer r.lock.Close()
	free, err := r.lock.TryLock()
	switch {
	case errors.Is(err, os.ErrNotExist): // Its run has just deleted it.
		return Leftover{name, Removed}, nil
	case err != nil || !free:
		return Leftover{name, InUse}, err
	}
	if isKept() {
		return Leftover{name, Kept}, nil
	}
	return Leftover{name, Removed}, r.delete(ctx, e)
}

// DeleteAbandoned deletes the clusters of runs that were killed, and names them.
func DeleteAbandoned(ctx context.Context, e engine.Engine) (removed []string, err error) {
	names, err := Recorded(e)
	for _, name := range names {
		leftover, cleanErr := Clean(ctx, e, name, false)
		err = errors.Join(err, cleanErr)
		if cleanErr == nil && leftover.Result == Removed {
			removed = append(removed, name)
		}
	}
	return removed, err
}

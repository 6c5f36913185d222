package cluster

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"

	"github.com/ccm-repro/ccm-repro/harness/internal/cache"
	"github.com/ccm-repro/ccm-repro/harness/internal/engine"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube"
)

const (
	recordsFolder = "clusters"
	engineFile    = "engine"
	keptFile      = "kept"
)

// A record is the proof that the harness created a cluster: a folder written before the cluster
// exists. Its run holds the lock, which the kernel releases however that run ends.
type record struct {
	name   string
	folder string
	lock   *flock.Flock
	// network is this run's share in the clusters' network.
	network *flock.Flock
}

func recordAt(e engine.Engine, parent, name string) *record {
	folder := filepath.Join(parent, name)
	return &record{name: name, folder: folder, lock: flock.New(filepath.Join(folder, "lock")), network: networkLock(e, parent)}
}

func newRecord(e engine.Engine) (*record, error) {
	parent, err := cache.Folder(recordsFolder)
	if err != nil {
		return nil, err
	}
	r := recordAt(e, parent, "repro-"+strings.ToLower(rand.Text()[:8]))
	if err := os.Mkdir(r.folder, 0o700); err != nil {
		return nil, err
	}
	// Clean looks only at records that name its engine, so the lock comes first.
	if err := errors.Join(r.lock.Lock(), r.network.RLock()); err != nil {
		return nil, err
	}
	return r, os.WriteFile(filepath.Join(r.folder, engineFile), []byte(e.ID), 0o600)
}

func (r *record) kubeconfig() string { return filepath.Join(r.folder, "kubeconfig") }

func (r *record) keep() error {
	return errors.Join(os.WriteFile(filepath.Join(r.folder, keptFile), nil, 0o600), r.lock.Close(), r.network.Close())
}

func (r *record) delete(ctx context.Context, e engine.Engine) error {
	defer dropNetwork(ctx, e, filepath.Dir(r.folder))
	defer r.network.Close()
	defer r.lock.Close()
	// Without the kubeconfig kind has nothing to rewrite, which it could not do on a full disk.
	if err := errors.Join(os.RemoveAll(r.kubeconfig()), os.RemoveAll(r.kubeconfig()+".lock")); err != nil {
		return err
	}
	// Ctrl-C in a terminal kills the engine's client too, and the engine may be half-way then.
	patient, cancel := context.WithTimeout(ctx, stragglerTimeout)
	defer cancel()
	var failure error
	_ = kube.Await(patient, "the nodes to go", func(context.Context) error { // Its last failure says more.
		failure = withOutput(deleteNodes(ctx, e, r.name, r.kubeconfig()))
		return failure
	})
	if failure != nil {
		return fmt.Errorf("cannot delete cluster %s: %w; 'repro clean' tries again", r.name, failure)
	}
	// Moved first, so that a sweep cannot make a new lock in a folder that is half gone.
	gone := filepath.Join(filepath.Dir(r.folder), "..", r.name+".gone")
	if err := os.Rename(r.folder, gone); err != nil {
		return err
	}
	return os.RemoveAll(gone)
}

func deleteNodes(ctx context.Context, e engine.Engine, cluster, kubeconfig string) error {
	if e.Name == engine.Podman { // Even by force, it would give each node ten seconds to shut down.
		e.Kill(ctx, clusterLabel+"="+cluster)
	}
	return kindProvider(e).Delete(cluster, kubeconfig)
}

// Fate is what Clean did with a cluster, or why it did nothing.
type Fate string

// The fates.
const (
	Removed Fate = "removed"
	Kept    Fate = "kept"
	InUse   Fate = "in use"
)

// Leftover is a cluster of an earlier or a concurrent run.
type Leftover struct {
	Name string `json:"name"`
	Fate Fate   `json:"fate"`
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
		if id, _ := os.ReadFile(filepath.Join(parent, folder.Name(), engineFile)); string(id) == e.ID {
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
	if isKept() { // Even a moment's lock would make it look in use to a 'repro clean' beside this.
		return Leftover{name, Kept}, nil
	}
	defer r.lock.Close()
	switch free, err := r.lock.TryLock(); {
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

// Sweep deletes the clusters of runs that were killed, and names them.
func Sweep(ctx context.Context, e engine.Engine) (removed []string, err error) {
	names, err := Recorded(e)
	for _, name := range names {
		leftover, cleanErr := Clean(ctx, e, name, false)
		if err = errors.Join(err, cleanErr); cleanErr == nil && leftover.Fate == Removed {
			removed = append(removed, name)
		}
	}
	return removed, err
}

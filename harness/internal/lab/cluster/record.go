package cluster

import (
	"crypto/rand"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"

	"github.com/ccm-repro/ccm-repro/harness/internal/lab/build/cache"
	"github.com/ccm-repro/ccm-repro/harness/internal/lab/host/engine"
)

const (
	recordsFolder = "clusters"
	engineFile    = "engine"
	keptFile      = "kept"
	// creatingFile has the image and then the names of nodes that were asked for, until the engine has made them.
	creatingFile = "creating"
)

// A record is the proof that the harness created a cluster: a folder written before the cluster
// exists. Its run holds the lock, which the kernel releases however that run ends.
type record struct {
	name   string
	folder string
	lock   *flock.Flock
	// network is this run's shared lock on the clusters' network.
	network *flock.Flock
}

func recordAt(e engine.Engine, parent, name string) *record {
	folder := filepath.Join(parent, name)
	return &record{
		name:    name,
		folder:  folder,
		lock:    flock.New(filepath.Join(folder, "lock")),
		network: networkLock(e, parent),
	}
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

func (r *record) markNodesPending(image string, count int) error {
	lines := []string{image}
	for i := range count {
		lines = append(lines, containerName(r.name, i))
	}
	return os.WriteFile(filepath.Join(r.folder, creatingFile), []byte(strings.Join(lines, "\n")), 0o600)
}

func (r *record) clearPendingNodes() error { return os.Remove(filepath.Join(r.folder, creatingFile)) }

func (r *record) pendingNodes() (image string, names []string) {
	content, _ := os.ReadFile(filepath.Join(r.folder, creatingFile)) // Without the file, no node is pending.
	image, rest, _ := strings.Cut(string(content), "\n")
	return image, strings.Fields(rest)
}

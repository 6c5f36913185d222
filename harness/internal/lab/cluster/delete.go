package cluster

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube"
	"github.com/ccm-repro/ccm-repro/harness/internal/lab/host/engine"
)

const (
	clusterLabel = "io.x-k8s.kind.cluster"
	// deleteRetryTimeout gives the engine time to finish a command whose client was killed.
	deleteRetryTimeout = 6 * time.Second
)

// Delete removes the cluster. If that fails, its record stays for 'repro clean'.
func (c *Cluster) Delete(ctx context.Context) error {
	return c.record.delete(context.WithoutCancel(ctx), c.spec.Engine)
}

func (c *Cluster) deleteNodes(ctx context.Context) error {
	return c.record.deleteNodes(ctx, c.spec.Engine)
}

func (r *record) delete(ctx context.Context, e engine.Engine) error {
	defer removeNetworkIfUnused(ctx, e, filepath.Dir(r.folder))
	defer r.network.Close()
	defer r.lock.Close()
	// Without the kubeconfig kind has nothing to rewrite, which it could not do on a full disk.
	if err := errors.Join(os.RemoveAll(r.kubeconfig()), os.RemoveAll(r.kubeconfig()+".lock")); err != nil {
		return err
	}
	if err := r.awaitDeletion(ctx, e); err != nil {
		return fmt.Errorf("cannot delete cluster %s: %w; 'repro clean' tries again", r.name, err)
	}
	// The folder is moved first, so that a sweep cannot make a new lock in a folder that is half gone.
	gone := filepath.Join(filepath.Dir(r.folder), "..", r.name+".gone")
	if err := os.Rename(r.folder, gone); err != nil {
		return err
	}
	return os.RemoveAll(gone)
}

// awaitDeletion starts its time-out after the first failure, since on a busy machine one attempt can take all of it.
func (r *record) awaitDeletion(ctx context.Context, e engine.Engine) error {
	var failure error
	attempt := func(context.Context) error {
		failure = r.deleteNodes(ctx, e)
		if failure == nil {
			failure = r.deletePendingNodes(ctx, e)
		}
		return failure
	}
	if err := attempt(ctx); err == nil {
		return nil
	}
	retrying, cancel := context.WithTimeout(ctx, deleteRetryTimeout)
	defer cancel()
	_ = kube.Await(retrying, "the nodes to go", attempt) // The last failure says more than its error does.
	return failure
}

// deletePendingNodes deals with nodes that the engine is still creating for a run that was killed. Such a node cannot be
// listed yet, but it holds its name. So this creates a container of each name: once that works, no node is still to appear.
func (r *record) deletePendingNodes(ctx context.Context, e engine.Engine) (err error) {
	image, names := r.pendingNodes()
	if len(names) == 0 || !e.HasImage(ctx, image) {
		return nil
	}
	for _, name := range names {
		err = errors.Join(err, e.Create(ctx, name, clusterLabel+"="+r.name, image))
	}
	return errors.Join(err, r.deleteNodes(ctx, e))
}

func (r *record) deleteNodes(ctx context.Context, e engine.Engine) error {
	if e.Name != engine.Podman {
		return withOutput(kindProvider(e).Delete(r.name, r.kubeconfig()))
	}
	e.Kill(ctx, clusterLabel+"="+r.name) // Even by force, podman would give each node ten seconds to shut down.
	if err := kindProvider(e).Delete(r.name, r.kubeconfig()); err != nil {
		return withOutput(err)
	}
	// On podman, kind makes and removes a node's volume in a step of its own, so one may be left without its node.
	return e.RemoveVolumes(ctx, r.name+"-")
}

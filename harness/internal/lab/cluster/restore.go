package cluster

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"sigs.k8s.io/kind/pkg/cluster"
	kindversion "sigs.k8s.io/kind/pkg/cmd/kind/version"

	"github.com/ccm-repro/ccm-repro/harness/internal/lab/build/cache"
	"github.com/ccm-repro/ccm-repro/harness/internal/lab/cluster/saved"
	"github.com/ccm-repro/ccm-repro/harness/internal/lab/scenario"
)

const (
	controlPlanesFolder = "control-planes"
	// controlPlaneFormat goes up whenever an older saved control plane would no longer do.
	controlPlaneFormat = "1"
)

// controlPlaneKey digests all that kubeadm's work depends on. The month is in it because certificates expire.
func controlPlaneKey(spec Spec, now time.Time) (string, error) {
	spec.APIServerPort = 0
	spec.Kept = false
	config, err := json.Marshal(savedKindConfig(spec))
	if err != nil {
		return "", err
	}
	settings := []string{
		controlPlaneFormat,
		nodeScript,
		string(config),
		spec.Image.ID,
		spec.Engine.ID,
		kindversion.Version(),
		now.UTC().Format("2006-01"),
	}
	for _, variable := range []string{"HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY"} { // kubeadm writes them into kube-proxy's pods.
		settings = append(settings, os.Getenv(variable), os.Getenv(strings.ToLower(variable)))
	}
	return cache.Key(nil, nil, settings...)
}

// unsavable has the keys of control planes that did not work even when newly saved, so that a suite tries each only once.
var unsavable sync.Map

// bootFromSaved starts from the saved control plane of this shape. The first cluster of a shape runs kubeadm, and saves it.
// After an error, calling discard keeps later clusters from using that control plane.
func (c *Cluster) bootFromSaved(ctx context.Context, note func(string)) (discard func() error, err error) {
	key, err := controlPlaneKey(c.spec, time.Now())
	if err != nil {
		return nil, unrelatedError{err}
	}
	var folder string
	saving := false
	discard = func() error {
		if saving {
			unsavable.Store(key, true)
		}
		if folder == "" {
			return nil
		}
		return cache.Drop(folder)
	}
	if _, failed := unsavable.Load(key); failed {
		return discard, errors.New("saving one has failed before")
	}
	waiting := func() { note("waiting for another run to save a control plane of this shape") }
	folder, err = cache.Entry(ctx, controlPlanesFolder, key, waiting, func(folder string) error {
		saving = true
		note("running kubeadm, and saving its control plane for later clusters of this shape")
		return c.createAndSave(ctx, folder)
	})
	if err != nil {
		return discard, err
	}
	controlPlane, err := saved.Read(folder)
	if err != nil {
		return discard, err
	}
	if !saving {
		createNodes := sequenceOf(c.createWithoutKubeadm, c.findNodes)
		if err := inParallel(ctx, c.digestStandIns, createNodes); err != nil {
			return discard, unrelatedError{err}
		}
	}
	return discard, c.WhileNodeRuns(ctx, func(ctx context.Context) error { return c.restore(ctx, controlPlane) })
}

// An unrelatedError has nothing to do with the saved control plane, so a boot with kubeadm would fail too.
type unrelatedError struct{ error }

func (e unrelatedError) Unwrap() error { return e.error }

func (c *Cluster) createWithoutKubeadm(ctx context.Context) error {
	return c.create(ctx, savedKindConfig(c.spec), cluster.CreateWithStopBeforeSettingUpKubernetes(true))
}

func (c *Cluster) identity() saved.Identity {
	return saved.Identity{Cluster: c.Name(), Addresses: c.addresses}
}

func (c *Cluster) restore(ctx context.Context, controlPlane saved.ControlPlane) (err error) {
	ctx, cancel := context.WithTimeout(ctx, shortcutTimeout)
	defer cancel()
	c.controlPlane, err = controlPlane.For(c.identity())
	if err != nil {
		return err
	}
	if err := c.extractFiles(ctx); err != nil {
		return err
	}
	startKubernetes := sequenceOf(
		c.startControlPlane,
		c.pointAtCloud,
		c.writeKubeconfig,
		c.connect,
		c.createObjects,
		c.startWorkerKubelets,
		c.markNodes,
		c.checkKubelets,
		c.awaitServices,
		c.awaitControllers,
	)
	startCloudAndRegistry := sequenceOf(
		c.isolate,
		c.startCloud,
		c.pushImages,
		c.unpackPrograms,
	)
	if err := inParallel(ctx, startKubernetes, startCloudAndRegistry); err != nil {
		return err
	}
	return c.recordBaseline(ctx)
}

func (c *Cluster) extractFiles(ctx context.Context) error {
	return c.eachNode(ctx, func(ctx context.Context, name string, _ scenario.Node) error {
		archives := c.controlPlane.Files[name]
		if name == scenario.NodeName(0) {
			archives = slices.Concat(archives, c.controlPlane.Etcd)
		}
		_, err := c.callOnNode(ctx, name, "extract_files", bytes.NewReader(archives))
		return err
	})
}

package cluster

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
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
	seedsFolder = "control-planes"
	// seedFormat goes up whenever an older seed would no longer do.
	seedFormat = "1"
)

// seedKey digests all that kubeadm's work depends on. The month is in it because certificates expire.
func seedKey(spec Spec, now time.Time) (string, error) {
	spec.APIServerPort, spec.Kept = 0, false
	config, err := json.Marshal(seedConfig(spec))
	if err != nil {
		return "", err
	}
	settings := []string{seedFormat, nodeScript, string(config), spec.Image.ID, spec.Engine.ID, kindversion.Version(), now.UTC().Format("2006-01")}
	for _, variable := range []string{"HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY"} { // kubeadm writes them into kube-proxy's pods.
		settings = append(settings, os.Getenv(variable), os.Getenv(strings.ToLower(variable)))
	}
	return cache.Key(nil, nil, settings...)
}

// unsavable has the keys of seeds that did not work even when new, so that a suite pays for that once.
var unsavable sync.Map

// bootFromSeed starts from the cached seed of this shape. The first cluster of a shape runs kubeadm, and saves it.
// After an error, discard keeps later clusters from that seed.
func (c *Cluster) bootFromSeed(ctx context.Context, note func(string)) (discard func() error, err error) {
	key, err := seedKey(c.spec, time.Now())
	if err != nil {
		return nil, plainError{err}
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
	folder, err = cache.Entry(ctx, seedsFolder, key, waiting, func(folder string) error {
		saving = true
		note("running kubeadm, and saving its control plane for later clusters of this shape")
		if err := sequence(ctx, c.createForSeed, c.findNodes, c.writeKubeconfig, c.connect, c.hastenDNS, c.pointAtRegistry); err != nil {
			return err
		}
		return c.WhileNodeRuns(ctx, func(ctx context.Context) error {
			saved, err := c.save(ctx)
			if err != nil {
				return fmt.Errorf("saving it: %w", err)
			}
			return saved.Write(folder)
		})
	})
	if err != nil {
		return discard, err
	}
	saved, err := saved.Read(folder)
	if err != nil {
		return discard, err
	}
	if !saving {
		if err := together(ctx, c.digestStandIns, func(ctx context.Context) error { return sequence(ctx, c.createBare, c.findNodes) }); err != nil {
			return discard, plainError{err}
		}
	}
	return discard, c.WhileNodeRuns(ctx, func(ctx context.Context) error { return c.restore(ctx, saved) })
}

// A plainError has nothing to do with the seed, so a plain boot would only meet it again.
type plainError struct{ error }

func (e plainError) Unwrap() error { return e.error }

func (c *Cluster) createForSeed(ctx context.Context) error { return c.create(ctx, seedConfig(c.spec)) }

func (c *Cluster) createBare(ctx context.Context) error {
	return c.create(ctx, seedConfig(c.spec), cluster.CreateWithStopBeforeSettingUpKubernetes(true))
}

func (c *Cluster) identity() saved.Identity {
	return saved.Identity{Cluster: c.Name(), Addresses: c.addresses}
}

func (c *Cluster) restore(ctx context.Context, saved saved.Seed) (err error) {
	ctx, cancel := context.WithTimeout(ctx, shortcutTimeout)
	defer cancel()
	if c.seed, err = saved.For(c.identity()); err != nil {
		return err
	}
	surroundings := func(ctx context.Context) error {
		return sequence(ctx, c.isolate, c.startCloud, c.pushImages, c.unpackPrograms)
	}
	kubernetes := func(ctx context.Context) error {
		return sequence(ctx, c.startControlPlane, c.pointAtCloud, c.writeKubeconfig, c.connect, c.createObjects,
			c.startKubelets(1), c.markNodes, c.checkKubelets, c.awaitServices, c.awaitControllers)
	}
	return sequence(ctx, c.plant, func(ctx context.Context) error { return together(ctx, kubernetes, surroundings) }, c.remember)
}

func (c *Cluster) plant(ctx context.Context) error {
	return c.eachNode(ctx, func(ctx context.Context, name string, _ scenario.Node) error {
		archives := c.seed.Files[name]
		if name == scenario.NodeName(0) {
			archives = slices.Concat(archives, c.seed.Etcd)
		}
		_, err := c.onNode(ctx, name, "plant", bytes.NewReader(archives))
		return err
	})
}

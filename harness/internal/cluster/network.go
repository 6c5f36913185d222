package cluster

import (
	"context"
	"os"
	"path/filepath"
	"sync"

	"github.com/gofrs/flock"

	"github.com/ccm-repro/ccm-repro/harness/internal/engine"
)

// The harness's clusters have a network apart from the user's own kind clusters, so that it may remove it.
const networkName = "ccm-repro"

// kind takes the name from the environment alone.
var chooseNetwork = sync.OnceFunc(func() {
	for _, variable := range []string{"KIND_EXPERIMENTAL_DOCKER_NETWORK", "KIND_EXPERIMENTAL_PODMAN_NETWORK"} {
		if os.Getenv(variable) == "" {
			_ = os.Setenv(variable, networkName) // The name is a valid one.
		}
	}
})

// On podman, kind fails if another run creates the network just as it does.
func ensureNetwork(ctx context.Context, e engine.Engine) {
	if e.Name == engine.Podman && os.Getenv("KIND_EXPERIMENTAL_PODMAN_NETWORK") == networkName {
		e.CreateNetwork(ctx, networkName)
	}
}

// Each live run shares this lock, since kind makes sure of the network some time before it joins a node to it.
func networkLock(e engine.Engine, records string) *flock.Flock {
	return flock.New(filepath.Join(records, "..", e.Name+"-network.lock"))
}

// dropNetwork removes the network once no run is left. The engine refuses while a kept cluster is on it.
func dropNetwork(ctx context.Context, e engine.Engine, records string) {
	lock := networkLock(e, records)
	defer lock.Close()
	if last, _ := lock.TryLock(); last {
		if names, err := Recorded(e); err == nil && len(names) == 0 {
			e.RemoveNetwork(ctx, networkName)
		}
	}
}

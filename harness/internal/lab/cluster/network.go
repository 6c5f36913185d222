package cluster

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"

	"github.com/ccm-repro/ccm-repro/harness/internal/lab/host/engine"
)

const networkPrefix = "ccm-repro-"

// The clusters of one cache have a network apart from all others on the engine, so that its last run may remove it.
func networkName(records string) string {
	host, _ := os.Hostname() // It tells apart containers that share an engine.
	digest := sha256.Sum256([]byte(host + records))
	return fmt.Sprintf("%s%x", networkPrefix, digest[:4])
}

// kind takes the name from the environment alone. A user's choice there stands, and that of a run around this one does not.
func chooseNetwork(records string) {
	for _, variable := range []string{"KIND_EXPERIMENTAL_DOCKER_NETWORK", "KIND_EXPERIMENTAL_PODMAN_NETWORK"} {
		if chosen := os.Getenv(variable); chosen == "" || strings.HasPrefix(chosen, networkPrefix) {
			_ = os.Setenv(variable, networkName(records)) // The name is a valid one.
		}
	}
}

// On podman, kind fails if another run creates the network just as it does.
func ensureNetwork(ctx context.Context, e engine.Engine, records string) {
	if name := networkName(records); e.Name == engine.Podman && os.Getenv("KIND_EXPERIMENTAL_PODMAN_NETWORK") == name {
		e.CreateNetwork(ctx, name)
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
			e.RemoveNetwork(ctx, networkName(records))
		}
	}
}

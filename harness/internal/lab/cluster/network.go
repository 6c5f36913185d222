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

// networkName gives the clusters of each cache a network of their own, so that the cache's last run may remove it.
func networkName(records string) string {
	host, _ := os.Hostname() // It tells apart containers that share an engine.
	digest := sha256.Sum256([]byte(host + records))
	return fmt.Sprintf("%s%x", networkPrefix, digest[:4])
}

// chooseNetwork sets the variables from which kind takes the name. It keeps a name that the user has set there,
// but replaces one that was inherited from another run of repro.
func chooseNetwork(records string) {
	for _, variable := range []string{"KIND_EXPERIMENTAL_DOCKER_NETWORK", "KIND_EXPERIMENTAL_PODMAN_NETWORK"} {
		chosen := os.Getenv(variable)
		if chosen == "" || strings.HasPrefix(chosen, networkPrefix) {
			_ = os.Setenv(variable, networkName(records)) // The name is a valid one.
		}
	}
}

// ensureNetwork is for podman, where kind fails if another run creates the network at the same moment.
func ensureNetwork(ctx context.Context, e engine.Engine, records string) {
	name := networkName(records)
	if e.Name == engine.Podman && os.Getenv("KIND_EXPERIMENTAL_PODMAN_NETWORK") == name {
		e.CreateNetwork(ctx, name)
	}
}

// networkLock is shared by all live runs, because kind checks for the network some time before it joins a node to it.
func networkLock(e engine.Engine, records string) *flock.Flock {
	return flock.New(filepath.Join(records, "..", e.Name+"-network.lock"))
}

// removeNetworkIfUnused removes the network once no run is left.
// The engine refuses while a kept cluster is on it.
func removeNetworkIfUnused(ctx context.Context, e engine.Engine, records string) {
	lock := networkLock(e, records)
	defer lock.Close()
	isLastRun, _ := lock.TryLock() // After an error the network stays, which does no harm.
	if !isLastRun {
		return
	}
	names, err := Recorded(e)
	if err == nil && len(names) == 0 {
		e.RemoveNetwork(ctx, networkName(records))
	}
}

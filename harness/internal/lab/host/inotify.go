package host

import (
	"fmt"
	"io/fs"
	"os"
	"strconv"
	"strings"

	"github.com/ccm-repro/ccm-repro/harness/internal/lab/host/engine"
)

// With cgroup v2 each container takes an inotify instance, and all nodes share the limit of the engine's user.
// docs/engine.md says how these were counted.
const (
	instancesOfHost      = 16
	instancesOfFirstNode = 64
	instancesOfWorker    = 16
	watchesOfNode        = 500
)

// The values that kind's documentation recommends.
const raiseInotify = "sudo sysctl fs.inotify.max_user_instances=512 fs.inotify.max_user_watches=524288"

// Inotify holds the kernel's limits for each user.
type Inotify struct {
	Instances, Watches int
	// Assumed means that the engine runs on another kernel, which is taken to have Linux's defaults.
	Assumed bool
}

// InotifyOf returns the limits under which an engine's containers run.
func InotifyOf(e engine.Engine) Inotify { return readInotify(os.DirFS("/proc/sys"), e.Kernel) }

func readInotify(sysctl fs.FS, engineKernel string) Inotify {
	setting := func(path string) string {
		content, _ := fs.ReadFile(sysctl, path) // Other systems have no such file.
		return strings.TrimSpace(string(content))
	}
	instances, instancesErr := strconv.Atoi(setting("fs/inotify/max_user_instances"))
	watches, watchesErr := strconv.Atoi(setting("fs/inotify/max_user_watches"))
	isEnginesKernel := setting("kernel/osrelease") == engineKernel
	if instancesErr != nil || watchesErr != nil || !isEnginesKernel {
		return Inotify{Instances: 128, Watches: 8192, Assumed: true}
	}
	return Inotify{Instances: instances, Watches: watches}
}

// nodes is how many nodes fit in all, when they make up a number of clusters. It is zero if those clusters do not fit.
func (limits Inotify) nodes(clusters int) int {
	forWorkers := limits.Instances - instancesOfHost - clusters*instancesOfFirstNode
	nodes := min(clusters+forWorkers/instancesOfWorker, limits.Watches/watchesOfNode)
	if forWorkers < 0 || nodes < clusters {
		return 0
	}
	return nodes
}

// check says what the limits allow, and fails if that is less than one cluster of some nodes.
func (limits Inotify) check(nodes int) (string, error) {
	if limits.Assumed {
		return "the engine runs on another kernel, whose limits are taken to be Linux's defaults", nil
	}
	state := fmt.Sprintf("%d instances and %d watches", limits.Instances, limits.Watches)
	if limits.nodes(1) < nodes {
		return "", fmt.Errorf("%s are too few for a cluster of %d nodes: %s", state, nodes, raiseInotify)
	}
	if limits.nodes(maxClusters) < maxNodes {
		return fmt.Sprintf("%s are enough, but allow fewer clusters side by side; for more: %s", state, raiseInotify), nil
	}
	return state + " are enough", nil
}

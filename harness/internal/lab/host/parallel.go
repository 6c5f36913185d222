package host

import "github.com/ccm-repro/ccm-repro/harness/internal/lab/host/engine"

const (
	maxClusters      = 4
	maxNodes         = 6
	memoryPerCluster = 2048 * mebibyte
)

// Capacity is how much an engine runs well at a time.
type Capacity struct{ Clusters, Nodes int }

// CapacityOf follows whichever is scarcest of cores, memory and inotify. One cluster always fits, whatever its size.
func CapacityOf(e engine.Engine, limits Inotify) Capacity {
	clusters := min(e.Cores, int(e.Memory/memoryPerCluster), maxClusters)
	for clusters > 1 && limits.nodes(clusters) == 0 {
		clusters--
	}
	clusters = max(1, clusters)
	nodes := min(limits.nodes(clusters), maxNodes)
	return Capacity{Clusters: clusters, Nodes: max(1, nodes)}
}

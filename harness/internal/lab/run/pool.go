package run

import (
	"context"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/ccm-repro/ccm-repro/harness/internal/lab/cluster"
	"github.com/ccm-repro/ccm-repro/harness/internal/lab/scenario"
)

// A Pool holds clusters that were reset, for later scenarios of the same shape. A nil one holds none.
type Pool struct {
	mu sync.Mutex
	// resetDone wakes those that wait for a reset. They need no context, as a reset ends soon after its own does.
	resetDone *sync.Cond
	spares    []*spare

	// openEnded means that the scenarios are not known beforehand, so upcoming and capacity are not used.
	openEnded bool
	// upcoming are the scenarios of a suite that have no cluster yet.
	upcoming []*scenario.Scenario
	capacity int
}

// A spare is a place in the pool. Its cluster is nil while that is being reset.
type spare struct {
	shape   *scenario.Scenario
	cluster *cluster.Cluster
}

func (s *spare) isReady() bool { return s.cluster != nil }

func (s *spare) fits(next *scenario.Scenario) bool { return cluster.SameShape(s.shape, next) }

// NewPool returns a pool for scenarios that are not known beforehand. It keeps each cluster on which a scenario
// passes, until a scenario of another shape comes. Call Drain in the end.
func NewPool() *Pool {
	p := &Pool{openEnded: true}
	p.resetDone = sync.NewCond(&p.mu)
	return p
}

// newSuitePool returns a pool that keeps only those clusters that the given scenarios will use.
func newSuitePool(upcoming []*scenario.Scenario, capacity int) *Pool {
	p := &Pool{upcoming: slices.Clone(upcoming), capacity: capacity}
	p.resetDone = sync.NewCond(&p.mu)
	return p
}

// Run is like Scenario, but takes a cluster from the pool and returns it there, where the scenario and the options allow.
func (p *Pool) Run(ctx context.Context, s *scenario.Scenario, options Options) (Result, error) {
	r := newRun(s, options)
	if r.allowsReuse() {
		r.pool = p
	}
	return r.execute(ctx)
}

// Drain deletes the clusters that are not in use.
func (p *Pool) Drain(ctx context.Context) error {
	if p == nil {
		return nil
	}
	return deleteAll(ctx, p.removeReady(func(*spare) bool { return true }))
}

// evictFor removes and returns the clusters that are of no use to a scenario. An open-ended pool thus never has more
// clusters than it has had runs at one time. A suite's pool knows that its clusters will be used, and evicts none.
func (p *Pool) evictFor(s *scenario.Scenario) []*cluster.Cluster {
	if p == nil || !p.openEnded {
		return nil
	}
	return p.removeReady(func(candidate *spare) bool { return !candidate.fits(s) })
}

func (p *Pool) removeReady(selects func(*spare) bool) []*cluster.Cluster {
	p.mu.Lock()
	defer p.mu.Unlock()
	var removed []*cluster.Cluster
	var kept []*spare
	for _, candidate := range p.spares {
		if candidate.isReady() && selects(candidate) {
			removed = append(removed, candidate.cluster)
		} else {
			kept = append(kept, candidate)
		}
	}
	p.spares = kept
	return removed
}

func deleteAll(ctx context.Context, clusters []*cluster.Cluster) error {
	var deleting errgroup.Group
	for _, c := range clusters {
		deleting.Go(func() error { return c.Delete(ctx) })
	}
	return deleting.Wait()
}

// take returns a cluster for a scenario if there is one, and whether a later scenario will want a cluster of that shape.
func (p *Pool) take(s *scenario.Scenario) (found *cluster.Cluster, wantedLater bool) {
	if p == nil {
		return nil, false
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	found = p.awaitSpare(s)
	p.removeUpcoming(s)
	return found, p.openEnded || p.needsAnother(s)
}

// forget is for a scenario that will take no cluster after all.
func (p *Pool) forget(s *scenario.Scenario) {
	if p == nil {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.removeUpcoming(s)
}

func (p *Pool) removeUpcoming(s *scenario.Scenario) {
	if i := slices.Index(p.upcoming, s); i >= 0 {
		p.upcoming = slices.Delete(p.upcoming, i, i+1)
	}
}

// awaitSpare waits for a cluster that is being reset, which is quicker than a boot. It returns nil if none fits.
func (p *Pool) awaitSpare(s *scenario.Scenario) *cluster.Cluster {
	for p.countSpares(s) > 0 {
		for i, candidate := range p.spares {
			if candidate.isReady() && candidate.fits(s) {
				p.spares = slices.Delete(p.spares, i, i+1)
				return candidate.cluster
			}
		}
		p.resetDone.Wait()
	}
	return nil
}

// reserve reports whether a scenario's cluster is worth a reset. If it is, the caller has to call put.
func (p *Pool) reserve(s *scenario.Scenario) bool {
	if p == nil {
		return false
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if !p.openEnded && !p.needsSoon(s) {
		return false
	}
	p.spares = append(p.spares, &spare{shape: s})
	return true
}

// put fills a reserved place with the cluster that was reset. With nil, it gives the place up.
func (p *Pool) put(s *scenario.Scenario, reset *cluster.Cluster) {
	p.mu.Lock()
	defer p.mu.Unlock()
	defer p.resetDone.Broadcast()
	i := slices.IndexFunc(p.spares, func(place *spare) bool { return place.shape == s && !place.isReady() })
	if reset == nil {
		p.spares = slices.Delete(p.spares, i, i+1)
		return
	}
	p.spares[i].cluster = reset
}

// needsSoon looks only a few scenarios ahead, because a cluster takes memory while it waits.
func (p *Pool) needsSoon(shape *scenario.Scenario) bool {
	soon := p.upcoming[:min(len(p.upcoming), 2*p.capacity)]
	hasRoom := len(p.spares) < p.capacity
	return hasRoom && p.needsAnother(shape) && countShape(soon, shape) > 0
}

// needsAnother reports whether more scenarios of a shape are to come than the pool has clusters for.
func (p *Pool) needsAnother(shape *scenario.Scenario) bool {
	return countShape(p.upcoming, shape) > p.countSpares(shape)
}

func (p *Pool) countSpares(shape *scenario.Scenario) int {
	count := 0
	for _, candidate := range p.spares {
		if candidate.fits(shape) {
			count++
		}
	}
	return count
}

func countShape(scenarios []*scenario.Scenario, shape *scenario.Scenario) int {
	count := 0
	for _, s := range scenarios {
		if cluster.SameShape(shape, s) {
			count++
		}
	}
	return count
}

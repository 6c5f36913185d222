package run

import (
	"context"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/ccm-repro/ccm-repro/harness/internal/lab/cluster"
	"github.com/ccm-repro/ccm-repro/harness/internal/lab/scenario"
)

// A pool holds clusters that were reset, for the scenarios of a suite that are still to come. A nil one holds none.
type pool struct {
	mu sync.Mutex
	// fulfilled wakes those that wait for a reset, which ends soon after its context does.
	fulfilled *sync.Cond
	// toCome are the scenarios that have no cluster yet.
	toCome []*scenario.Scenario
	spares []*spare
	most   int
}

// A spare has no cluster while that is being reset.
type spare struct {
	shape   *scenario.Scenario
	cluster *cluster.Cluster
}

func newPool(scenarios []*scenario.Scenario, most int) *pool {
	p := &pool{toCome: slices.Clone(scenarios), most: most}
	p.fulfilled = sync.NewCond(&p.mu)
	return p
}

func (p *pool) unserved(shape *scenario.Scenario) bool {
	wanted := 0
	for _, spare := range p.spares {
		if cluster.SameShape(shape, spare.shape) {
			wanted--
		}
	}
	return slices.ContainsFunc(p.toCome, func(s *scenario.Scenario) bool {
		if cluster.SameShape(shape, s) {
			wanted++
		}
		return wanted > 0
	})
}

// take returns a cluster for a scenario if there is one, and whether another of its shape will follow.
func (p *pool) take(s *scenario.Scenario) (found *cluster.Cluster, followed bool) {
	if p == nil {
		return nil, false
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	fits := func(spare *spare) bool { return cluster.SameShape(s, spare.shape) }
	for found == nil && slices.ContainsFunc(p.spares, fits) {
		if i := slices.IndexFunc(p.spares, func(spare *spare) bool { return spare.cluster != nil && fits(spare) }); i >= 0 {
			found = p.spares[i].cluster
			p.spares = slices.Delete(p.spares, i, i+1)
		} else {
			p.fulfilled.Wait() // That is sooner than a boot.
		}
	}
	if i := slices.Index(p.toCome, s); i >= 0 {
		p.toCome = slices.Delete(p.toCome, i, i+1)
	}
	return found, p.unserved(s)
}

// promise reports whether a scenario's cluster is worth a reset. If it is, fulfil has to follow.
func (p *pool) promise(s *scenario.Scenario) bool {
	if p == nil {
		return false
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	// A spare takes memory, so it must not sit out many scenarios of other shapes.
	soon := p.toCome[:min(len(p.toCome), 2*p.most)]
	if len(p.spares) >= p.most || !p.unserved(s) || !slices.ContainsFunc(soon, func(next *scenario.Scenario) bool { return cluster.SameShape(s, next) }) {
		return false
	}
	p.spares = append(p.spares, &spare{shape: s})
	return true
}

// fulfil hands in the promised cluster, or nil for one that could not be reset.
func (p *pool) fulfil(s *scenario.Scenario, reset *cluster.Cluster) {
	p.mu.Lock()
	defer p.mu.Unlock()
	defer p.fulfilled.Broadcast()
	i := slices.IndexFunc(p.spares, func(spare *spare) bool { return spare.shape == s && spare.cluster == nil })
	if p.spares[i].cluster = reset; reset == nil {
		p.spares = slices.Delete(p.spares, i, i+1)
	}
}

// drain deletes the clusters that lie ready.
func (p *pool) drain(ctx context.Context) error {
	if p == nil {
		return nil
	}
	var deleting errgroup.Group
	p.mu.Lock()
	p.spares = slices.DeleteFunc(p.spares, func(spare *spare) bool {
		if spare.cluster != nil {
			deleting.Go(func() error { return spare.cluster.Delete(ctx) })
		}
		return spare.cluster != nil
	})
	p.mu.Unlock()
	return deleting.Wait()
}

package harness

import (
	"context"

	"github.com/ccm-repro/ccm-repro/harness/internal/lab/run"
)

// Pool runs scenarios like Run, but saves most of the boots. After a scenario has passed, its cluster is reset, proven
// clean, and kept for the next scenario with as many nodes. One with another number of nodes has it deleted.
// Several goroutines may use a Pool at once.
type Pool struct{ clusters *run.Pool }

// NewPool returns a pool without a cluster. Call Drain when the last scenario has run.
func NewPool() *Pool { return &Pool{clusters: run.NewPool()} }

// Run takes a scenario, by name or folder, through the whole loop. A scenario that fails is a Result, and its cluster
// is deleted. An error means that it could not be run.
func (p *Pool) Run(ctx context.Context, nameOrFolder string, options Options) (Result, error) {
	return runWith(ctx, p.clusters.Run, nameOrFolder, options)
}

// Drain deletes the clusters that no scenario is using. The pool can be used again afterwards.
func (p *Pool) Drain(ctx context.Context) error { return p.clusters.Drain(ctx) }

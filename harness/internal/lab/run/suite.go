package run

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"

	"github.com/ccm-repro/ccm-repro/harness/internal/lab/scenario"
	"github.com/ccm-repro/ccm-repro/harness/internal/lists"
)

// Suite is several scenarios. Those of one shape hand their clusters on.
type Suite struct {
	Scenarios []*scenario.Scenario
	// Parallel is how many run at a time.
	Parallel int
	// MostNodes, unless it is zero, holds a scenario back while the others would make more nodes than this.
	MostNodes int
	// Shuffled starts them in the order given, and not in the one that is quickest.
	Shuffled bool
	// Announce returns the Progress of a scenario that starts. Finished gets the result of each that could be run.
	// No two calls of them overlap.
	Announce func(*scenario.Scenario) Progress
	Finished func(Result)
}

// Run returns results in the scenarios' order. Once one cannot be run, no more are started, unless it only lacks a real image.
func (s Suite) Run(ctx context.Context, options Options) ([]Result, error) {
	order := s.startingOrder()
	pool := s.newPool(order, options)
	// After Ctrl-C, the spare clusters are deleted at the same time as those in use.
	poolCtx, closePool := context.WithCancel(ctx)
	defer closePool()
	drained := make(chan error, 1)
	context.AfterFunc(poolCtx, func() { drained <- pool.Drain(ctx) })

	results, err := s.runInOrder(ctx, order, pool.Run, options)
	closePool()
	// A reset may have ended after the first drain began.
	return results, errors.Join(err, pool.Drain(ctx), <-drained)
}

func (s Suite) newPool(order []int, options Options) *Pool {
	if !options.allowsReuse() {
		return nil
	}
	var upcoming []*scenario.Scenario
	for _, i := range order {
		if !s.Scenarios[i].NamesPodRange() {
			upcoming = append(upcoming, s.Scenarios[i])
		}
	}
	return newSuitePool(upcoming, max(1, s.Parallel))
}

type runFunc func(context.Context, *scenario.Scenario, Options) (Result, error)

func (s Suite) runInOrder(ctx context.Context, order []int, runScenario runFunc, options Options) ([]Result, error) {
	var mu sync.Mutex // guards abort, lacking and the suite's callbacks
	var abort error
	lacking := map[string][]string{} // for each error of a real image, the scenarios that had it
	results := make([]Result, len(s.Scenarios))
	start := func(i int) (progress Progress, ok bool) {
		mu.Lock()
		defer mu.Unlock()
		if abort != nil {
			return nil, false
		}
		return s.Announce(s.Scenarios[i]), true
	}
	finish := func(i int, result Result, err error) {
		mu.Lock()
		defer mu.Unlock()
		results[i] = result
		switch {
		case err == nil:
			s.Finished(result)
		case errors.As(err, new(imageError)):
			lacking[err.Error()] = append(lacking[err.Error()], result.Name)
		default:
			abort = cmp.Or(abort, err)
		}
	}

	var running errgroup.Group
	running.SetLimit(max(1, s.Parallel))
	freeNodes := semaphore.NewWeighted(int64(s.MostNodes))
	for _, i := range order {
		nodes := int64(min(len(s.Scenarios[i].Cluster.Nodes), s.MostNodes))
		_ = freeNodes.Acquire(context.WithoutCancel(ctx), nodes) // It cannot fail, and the runs that it waits for end with ctx.
		running.Go(func() error {
			defer freeNodes.Release(nodes)
			progress, ok := start(i)
			if !ok {
				return nil
			}
			options := options
			options.Progress = progress
			result, err := runScenario(ctx, s.Scenarios[i], options)
			finish(i, result, err)
			return nil
		})
	}
	_ = running.Wait() // The first error is in abort.
	neverStarted := func(result Result) bool { return result.Name == "" }
	return slices.DeleteFunc(results, neverStarted), errors.Join(abort, explainLacking(lacking))
}

// explainLacking gives each error once, with the scenarios that it kept from running.
func explainLacking(namesByError map[string][]string) error {
	var problems []error
	for _, text := range slices.Sorted(maps.Keys(namesByError)) {
		names := slices.Compact(slices.Sorted(slices.Values(namesByError[text])))
		problems = append(problems, fmt.Errorf("%s could not be run: %s", lists.Join(names, "and"), text))
	}
	return errors.Join(problems...)
}

// startingOrder returns indexes of Scenarios. Side by side, the largest clusters go first. Among those of one size,
// each scenario that waits for an installer's time-out is followed by one that does not, which can use the cores meanwhile.
func (s Suite) startingOrder() []int {
	order := make([]int, len(s.Scenarios))
	for i := range order {
		order[i] = i
	}
	if s.Parallel <= 1 || s.Shuffled {
		return order
	}
	nodes := func(i int) int { return len(s.Scenarios[i].Cluster.Nodes) }
	turns := s.alternatingTurns()
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Or(nodes(b)-nodes(a), turns[a]-turns[b]) })
	return order
}

// alternatingTurns numbers the scenarios of each size: those with an installer 0, 2, 4, and the others 1, 3, 5.
func (s Suite) alternatingTurns() []int {
	type group struct {
		nodes        int
		hasInstaller bool
	}
	turns := make([]int, len(s.Scenarios))
	seen := map[group]int{}
	for i, next := range s.Scenarios {
		g := group{nodes: len(next.Cluster.Nodes), hasInstaller: next.Installer != nil}
		turns[i] = 2 * seen[g]
		if !g.hasInstaller {
			turns[i]++
		}
		seen[g]++
	}
	return turns
}

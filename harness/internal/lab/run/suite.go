package run

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"

	"github.com/ccm-repro/ccm-repro/harness/internal/lab/scenario"
)

// Suite is several scenarios. Those of one shape hand their clusters on.
type Suite struct {
	Scenarios []*scenario.Scenario
	// Parallel is how many run at a time.
	Parallel int
	// MostNodes, unless it is zero, holds a scenario back while the others would make more nodes than this.
	MostNodes int
	// Shuffled keeps them from being started in the order that is quickest.
	Shuffled bool
	// Announce gives each its Progress, and Finished hears of each that could be run. No two calls overlap.
	Announce func(*scenario.Scenario) Progress
	Finished func(Result)
}

// Run returns results in the scenarios' order. Once one cannot be run, no more are started.
func (s Suite) Run(ctx context.Context, options Options) ([]Result, error) {
	var mu sync.Mutex
	var trouble error
	var running errgroup.Group
	running.SetLimit(max(1, s.Parallel))
	order := s.startingOrder()
	var clusters *pool
	if !options.Fresh && !options.Keep && options.APIServerPort == 0 {
		var toCome []*scenario.Scenario
		for _, i := range order {
			if !s.Scenarios[i].NamesPodRange() {
				toCome = append(toCome, s.Scenarios[i])
			}
		}
		clusters = newPool(toCome, max(1, s.Parallel))
	}
	// After Ctrl-C, the spare clusters go beside those at work.
	wanted, unwanted := context.WithCancel(ctx)
	defer unwanted()
	drained := make(chan error, 1)
	context.AfterFunc(wanted, func() { drained <- clusters.drain(ctx) })

	results := make([]Result, len(s.Scenarios))
	room := semaphore.NewWeighted(int64(s.MostNodes))
	for _, i := range order {
		next := s.Scenarios[i]
		nodes := int64(min(len(next.Cluster.Nodes), s.MostNodes))
		_ = room.Acquire(context.WithoutCancel(ctx), nodes) // It cannot fail, and those that run end with ctx.
		running.Go(func() error {
			defer room.Release(nodes)
			mu.Lock()
			defer mu.Unlock()
			if trouble != nil {
				return nil
			}
			options := options
			options.Progress = s.Announce(next)
			mu.Unlock()
			r := newRun(next, options)
			if !r.Fresh {
				r.pool = clusters
			}
			result, err := r.carryOut(ctx)
			mu.Lock()
			if results[i], trouble = result, cmp.Or(trouble, err); err == nil {
				s.Finished(result)
			}
			return nil
		})
	}
	_ = running.Wait() // Each error is in trouble.
	unwanted()
	return slices.DeleteFunc(results, func(result Result) bool { return result.Name == "" }), errors.Join(trouble, clusters.drain(ctx), <-drained)
}

// Side by side, the largest clusters go first. Among those of a size, each scenario that sits out an
// installer's time-out is followed by one that does not, which can use the cores meanwhile.
func (s Suite) startingOrder() []int {
	type class struct {
		nodes int
		waits bool
	}
	order, turns, seen := make([]int, len(s.Scenarios)), make([]int, len(s.Scenarios)), map[class]int{}
	for i, next := range s.Scenarios {
		c := class{len(next.Cluster.Nodes), next.Installer != nil}
		order[i], turns[i] = i, 2*seen[c]
		if seen[c]++; !c.waits {
			turns[i]++
		}
	}
	if s.Parallel > 1 && !s.Shuffled {
		slices.SortStableFunc(order, func(a, b int) int {
			return cmp.Or(len(s.Scenarios[b].Cluster.Nodes)-len(s.Scenarios[a].Cluster.Nodes), turns[a]-turns[b])
		})
	}
	return order
}

// Shard is one of several equal parts of a suite, and the value of a flag. The zero value is all of it.
type Shard struct{ index, count int }

func (s Shard) String() string {
	if s.count == 0 {
		return ""
	}
	return fmt.Sprintf("%d/%d", s.index, s.count)
}

// Type implements pflag.Value.
func (Shard) Type() string { return "I/N" }

// Set reads I/N.
func (s *Shard) Set(value string) error {
	before, after, _ := strings.Cut(value, "/")
	index, indexErr := strconv.Atoi(before)
	count, countErr := strconv.Atoi(after)
	if indexErr != nil || countErr != nil || index < 1 || index > count {
		return errors.New("write it like 2/3, with the first number from 1 to the second")
	}
	*s = Shard{index, count}
	return nil
}

// Of deals the scenarios out, largest first and back and forth, so that shards are alike in count and in
// time. The order in which they are given changes nothing.
func (s Shard) Of(all []*scenario.Scenario) []*scenario.Scenario {
	if s.count == 0 {
		return all
	}
	size := func(s *scenario.Scenario) int { return len(s.Cluster.Nodes) + len(s.Faults) }
	dealt := slices.SortedStableFunc(slices.Values(all), func(a, b *scenario.Scenario) int { return cmp.Or(size(b)-size(a), cmp.Compare(a.Name, b.Name)) })
	return slices.DeleteFunc(slices.Clone(all), func(candidate *scenario.Scenario) bool {
		turn := slices.Index(dealt, candidate)
		seat := turn % s.count
		if turn/s.count%2 == 1 {
			seat = s.count - 1 - seat
		}
		return seat != s.index-1
	})
}

// Order is how a suite is gone through.
type Order struct {
	Repeat int
	// Seed shuffles each pass, unless it is nil.
	Seed *uint64
}

// Of lists each run that is to be made.
func (o Order) Of(scenarios []*scenario.Scenario) []*scenario.Scenario {
	runs := slices.Repeat(scenarios, o.Repeat)
	if o.Seed != nil && len(scenarios) > 0 {
		random := rand.New(rand.NewPCG(*o.Seed, 0))
		for pass := range slices.Chunk(runs, len(scenarios)) {
			random.Shuffle(len(pass), func(i, j int) { pass[i], pass[j] = pass[j], pass[i] })
		}
	}
	return runs
}

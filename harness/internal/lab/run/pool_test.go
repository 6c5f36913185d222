package run

import (
	"slices"
	"testing"
	"testing/synctest"

	"github.com/ccm-repro/ccm-repro/harness/internal/lab/cluster"
	"github.com/ccm-repro/ccm-repro/harness/internal/lab/scenario"
)

// sized makes a scenario for each number of nodes.
func sized(nodes ...int) (all []*scenario.Scenario) {
	for _, count := range nodes {
		all = append(all, &scenario.Scenario{Cluster: scenario.Cluster{Nodes: make([]scenario.Node, count)}})
	}
	return all
}

// running is a pool whose first few scenarios have booted their clusters.
func running(all []*scenario.Scenario, started, capacity int) *Pool {
	p := newSuitePool(all, capacity)
	for _, s := range all[:started] {
		p.take(s)
	}
	return p
}

func TestAClusterIsHandedOnOnceAndToItsShapeAlone(t *testing.T) {
	all, reset := sized(1, 2, 1, 1), &cluster.Cluster{}
	p := newSuitePool(all, 2)
	expect := func(i int, want *cluster.Cluster, wantLater bool) {
		t.Helper()
		if found, later := p.take(all[i]); found != want || later != wantLater {
			t.Errorf("got %p and %t, want %p and %t", found, later, want, wantLater)
		}
	}
	expect(0, nil, true)
	if !p.reserve(all[0]) {
		t.Fatal("the cluster is not wanted")
	}
	p.put(all[0], reset)
	expect(1, nil, false)
	expect(2, reset, true)
	expect(3, nil, false)
}

func TestAScenarioThatCannotRunHoldsNoReuseUp(t *testing.T) {
	all := sized(2, 2, 1, 1)
	p := newSuitePool(all, 1)
	p.forget(all[0])
	p.forget(all[1])
	p.take(all[2])
	if !p.reserve(all[2]) {
		t.Error("the cluster is not kept for the last scenario")
	}
}

func TestNoMoreClustersAreResetThanWillBeUsed(t *testing.T) {
	for name, test := range map[string]struct {
		all      []*scenario.Scenario
		capacity int
		want     []bool // for each scenario that has started
	}{
		"nothing to come":            {sized(1, 1), 4, []bool{false, false}},
		"another shape to come":      {sized(1, 2), 4, []bool{false}},
		"one to come":                {sized(1, 1, 1), 4, []bool{true, false}},
		"two to come":                {sized(1, 1, 1, 1, 1), 4, []bool{true, true, false}},
		"one of each shape":          {sized(1, 2, 1, 2), 4, []bool{true, true}},
		"no room for another":        {sized(1, 2, 1, 2), 1, []bool{true, false}},
		"a scenario that runs twice": {slices.Repeat(sized(1), 2), 4, []bool{true}},
	} {
		p := running(test.all, len(test.want), test.capacity)
		var got []bool
		for _, s := range test.all[:len(test.want)] {
			got = append(got, p.reserve(s))
		}
		if !slices.Equal(got, test.want) {
			t.Errorf("%s: got %v, want %v", name, got, test.want)
		}
	}
}

func TestAFailedResetMakesRoomForAnother(t *testing.T) {
	all := sized(1, 1, 1)
	p := running(all, 2, 1)
	p.reserve(all[0])
	p.put(all[0], nil)
	if !p.reserve(all[1]) {
		t.Error("the second cluster is not wanted")
	}
}

func TestATakerWaitsForAResetOfItsShape(t *testing.T) {
	for name, reset := range map[string]*cluster.Cluster{"and gets the cluster": {}, "and boots anew if that fails": nil} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				all := sized(1, 1, 1, 2)
				p := running(all, 1, 2)
				p.reserve(all[0])
				taken := make(chan *cluster.Cluster, len(all))
				for _, s := range all[1:] {
					go func() {
						found, _ := p.take(s)
						taken <- found
					}()
				}
				synctest.Wait()
				if len(taken) != 1 || <-taken != nil {
					t.Fatal("only the taker of another shape should have gone ahead, with no cluster")
				}
				p.put(all[0], reset)
				got := []*cluster.Cluster{<-taken, <-taken}
				if !slices.Equal(got, []*cluster.Cluster{reset, nil}) && !slices.Equal(got, []*cluster.Cluster{nil, reset}) {
					t.Errorf("got %p and %p, want %p and none", got[0], got[1], reset)
				}
			})
		})
	}
}

func TestWithoutAPoolNothingIsReused(t *testing.T) {
	var p *Pool
	s := sized(1)[0]
	if found, later := p.take(s); found != nil || later {
		t.Error("a nil pool should hold nothing")
	}
	if p.reserve(s) {
		t.Error("a nil pool should want nothing")
	}
	if err := p.Drain(t.Context()); err != nil {
		t.Error(err)
	}
}

func TestAnOpenEndedPoolKeepsAClusterUntilAnotherShapeComes(t *testing.T) {
	all, reset := sized(1, 1, 2), &cluster.Cluster{}
	p := NewPool()
	for i, want := range []*cluster.Cluster{nil, reset} {
		if evicted := p.evictFor(all[i]); len(evicted) > 0 {
			t.Errorf("scenario %d evicted a cluster of its own shape", i)
		}
		if found, later := p.take(all[i]); found != want || !later {
			t.Errorf("scenario %d got %p and %t, want %p and true", i, found, later, want)
		}
		if !p.reserve(all[i]) {
			t.Fatalf("the cluster of scenario %d is not wanted", i)
		}
		p.put(all[i], reset)
	}
	if evicted := p.evictFor(all[2]); !slices.Equal(evicted, []*cluster.Cluster{reset}) {
		t.Errorf("another shape evicted %v", evicted)
	}
	if found, _ := p.take(all[0]); found != nil {
		t.Error("an evicted cluster was handed on")
	}
}

func TestASuitesPoolEvictsNothing(t *testing.T) {
	all := sized(1, 2, 1)
	p := running(all, 1, 2)
	p.reserve(all[0])
	p.put(all[0], &cluster.Cluster{})
	if evicted := p.evictFor(all[1]); len(evicted) > 0 {
		t.Error("a cluster that the third scenario needs was evicted")
	}
}

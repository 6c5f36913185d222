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
func running(all []*scenario.Scenario, started, most int) *pool {
	p := newPool(all, most)
	for _, s := range all[:started] {
		p.take(s)
	}
	return p
}

func TestAClusterIsHandedOnOnceAndToItsShapeAlone(t *testing.T) {
	all, reset := sized(1, 2, 1, 1), &cluster.Cluster{}
	p := newPool(all, 2)
	expect := func(i int, want *cluster.Cluster, wantFollowed bool) {
		t.Helper()
		if found, followed := p.take(all[i]); found != want || followed != wantFollowed {
			t.Errorf("got %p and %t, want %p and %t", found, followed, want, wantFollowed)
		}
	}
	expect(0, nil, true)
	if !p.promise(all[0]) {
		t.Fatal("the cluster is not wanted")
	}
	p.fulfil(all[0], reset)
	expect(1, nil, false)
	expect(2, reset, true)
	expect(3, nil, false)
}

func TestNoMoreClustersAreResetThanWillBeUsed(t *testing.T) {
	for name, test := range map[string]struct {
		all  []*scenario.Scenario
		most int
		want []bool // for each scenario that has started
	}{
		"nothing to come":            {sized(1, 1), 4, []bool{false, false}},
		"another shape to come":      {sized(1, 2), 4, []bool{false}},
		"one to come":                {sized(1, 1, 1), 4, []bool{true, false}},
		"two to come":                {sized(1, 1, 1, 1, 1), 4, []bool{true, true, false}},
		"one of each shape":          {sized(1, 2, 1, 2), 4, []bool{true, true}},
		"no room for another":        {sized(1, 2, 1, 2), 1, []bool{true, false}},
		"a scenario that runs twice": {slices.Repeat(sized(1), 2), 4, []bool{true}},
	} {
		p := running(test.all, len(test.want), test.most)
		var got []bool
		for _, s := range test.all[:len(test.want)] {
			got = append(got, p.promise(s))
		}
		if !slices.Equal(got, test.want) {
			t.Errorf("%s: got %v, want %v", name, got, test.want)
		}
	}
}

func TestAFailedResetMakesRoomForAnother(t *testing.T) {
	all := sized(1, 1, 1)
	p := running(all, 2, 1)
	p.promise(all[0])
	if p.fulfil(all[0], nil); !p.promise(all[1]) {
		t.Error("the second cluster is not wanted")
	}
}

func TestATakerWaitsForAResetOfItsShape(t *testing.T) {
	for name, reset := range map[string]*cluster.Cluster{"and gets the cluster": {}, "and boots anew if that fails": nil} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				all := sized(1, 1, 1, 2)
				p := running(all, 1, 2)
				p.promise(all[0])
				taken := make(chan *cluster.Cluster, len(all))
				for _, s := range all[1:] {
					go func() {
						found, _ := p.take(s)
						taken <- found
					}()
				}
				if synctest.Wait(); len(taken) != 1 || <-taken != nil {
					t.Fatal("only the taker of another shape should have gone ahead, with no cluster")
				}
				p.fulfil(all[0], reset)
				if got := []*cluster.Cluster{<-taken, <-taken}; !slices.Equal(got, []*cluster.Cluster{reset, nil}) && !slices.Equal(got, []*cluster.Cluster{nil, reset}) {
					t.Errorf("got %p and %p, want %p and none", got[0], got[1], reset)
				}
			})
		})
	}
}

func TestWithoutAPoolNothingIsReused(t *testing.T) {
	var p *pool
	s := sized(1)[0]
	if found, followed := p.take(s); found != nil || followed || p.promise(s) || p.drain(t.Context()) != nil {
		t.Error("a nil pool should hold and want nothing")
	}
}

package run_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/ccm-repro/ccm-repro/harness/internal/lab/run"
	"github.com/ccm-repro/ccm-repro/harness/internal/lab/scenario"
)

func TestShardsAreEvenWholeAndStable(t *testing.T) {
	all, err := scenario.All()
	if err != nil {
		t.Fatal(err)
	}
	reversed := slices.Clone(all)
	slices.Reverse(reversed)
	for _, count := range []int{1, 2, 3, 7, len(all) + 1} {
		taken := map[string]int{}
		var sizes, nodes []int
		for index := 1; index <= count; index++ {
			var shard run.Shard
			if err := shard.Set(fmt.Sprintf("%d/%d", index, count)); err != nil {
				t.Fatal(err)
			}
			part, other := shard.Of(all), shard.Of(reversed)
			slices.Reverse(other)
			if !slices.Equal(part, other) {
				t.Errorf("%s depends on the order given", shard)
			}
			sizes = append(sizes, len(part))
			nodes = append(nodes, 0)
			for _, s := range part {
				taken[s.Name]++
				nodes[index-1] += len(s.Cluster.Nodes)
			}
		}
		for _, s := range all {
			if taken[s.Name] != 1 {
				t.Errorf("of %d shards, %d have %s", count, taken[s.Name], s.Name)
			}
		}
		const largestCluster = 4
		if slices.Max(sizes)-slices.Min(sizes) > 1 || slices.Max(nodes)-slices.Min(nodes) > largestCluster {
			t.Errorf("%d shards have %v scenarios and %v nodes", count, sizes, nodes)
		}
	}
}

func TestASeedGivesTheSameOrderAgain(t *testing.T) {
	all, err := scenario.All()
	if err != nil {
		t.Fatal(err)
	}
	shuffled := func(seed uint64) []*scenario.Scenario { return run.Order{Repeat: 2, Seed: &seed}.Of(all) }
	runs := shuffled(1)
	if !slices.Equal(runs, shuffled(1)) || slices.Equal(runs, shuffled(2)) || slices.Equal(runs[:len(all)], runs[len(all):]) {
		t.Error("the order should follow the seed, and differ between passes")
	}
	for pass := range slices.Chunk(runs, len(all)) {
		if slices.ContainsFunc(all, func(s *scenario.Scenario) bool { return !slices.Contains(pass, s) }) {
			t.Error("a pass lacks a scenario")
		}
	}
}

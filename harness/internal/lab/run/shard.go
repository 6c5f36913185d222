package run

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/ccm-repro/ccm-repro/harness/internal/lab/scenario"
)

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
	areNumbers := indexErr == nil && countErr == nil
	if !areNumbers || index < 1 || index > count {
		return errors.New("write it like 2/3, with the first number from 1 to the second")
	}
	*s = Shard{index, count}
	return nil
}

// Of returns the shard's scenarios. They are assigned largest first, going back and forth over the shards, so that
// the shards are alike in count and in time. The order in which they are given changes nothing.
func (s Shard) Of(all []*scenario.Scenario) []*scenario.Scenario {
	if s.count == 0 {
		return all
	}
	bySize := slices.Clone(all)
	slices.SortStableFunc(bySize, largestFirst)
	var part []*scenario.Scenario
	for _, candidate := range all {
		rank := slices.Index(bySize, candidate)
		if s.indexFor(rank) == s.index {
			part = append(part, candidate)
		}
	}
	return part
}

// indexFor counts 1, 2, 3, 3, 2, 1, 1, 2 and so on, for three shards.
func (s Shard) indexFor(rank int) int {
	pass, offset := rank/s.count, rank%s.count
	if pass%2 == 1 {
		return s.count - offset
	}
	return offset + 1
}

func largestFirst(a, b *scenario.Scenario) int {
	size := func(s *scenario.Scenario) int { return len(s.Cluster.Nodes) + len(s.Faults) }
	return cmp.Or(size(b)-size(a), cmp.Compare(a.Name, b.Name))
}

package podrange

import (
	"errors"
	"fmt"
	"net/netip"
	"slices"

	"github.com/ccm-repro/ccm-repro/harness/internal/lists"
)

// Record is a place where a cluster states its range.
type Record struct {
	Source string
	Range  Range
	// isOfAllocator marks the flags of the running program that gives the nodes their parts of the range.
	isOfAllocator bool
}

// Cluster is what a cluster shows of its range.
type Cluster struct {
	records    []Record
	nodeRanges []nodeRange
	// unread names what this user may not read.
	unread     []string
	hidesNodes bool
}

type nodeRange struct {
	node   string
	prefix netip.Prefix
}

// HasNodeRanges reports whether any node has been given a range.
func (c Cluster) HasNodeRanges() bool { return len(c.nodeRanges) > 0 }

// ShowsAllocator reports whether Choose goes by the program that gives the nodes their ranges, whatever else is recorded.
func (c Cluster) ShowsAllocator() bool { return len(c.ofAllocator()) > 0 }

func (c Cluster) ofAllocator() []Record {
	return lists.Filter(c.records, func(record Record) bool { return record.isOfAllocator })
}

// Choose returns the range that the cluster records. The allocator's flags overrule other records, which may be out of date.
// The records that count have to agree, and to contain each node's range.
func (c Cluster) Choose() (Record, error) {
	records := c.records
	if c.ShowsAllocator() {
		records = c.ofAllocator()
	}
	switch {
	case c.hidesNodes:
		return Record{}, errors.New("this user may not list the nodes, whose ranges it has to contain")
	case len(records) == 0 && len(c.unread) > 0:
		return Record{}, fmt.Errorf("no record of it was found, and this user may not read %s", lists.Join(c.unread, "or"))
	case len(records) == 0:
		return Record{}, errors.New("the cluster does not record its pod range")
	}
	first := records[0]
	for _, other := range records[1:] {
		if !other.Range.equals(first.Range) {
			return Record{}, fmt.Errorf("%s has %s, while %s has %s", first.Source, first.Range, other.Source, other.Range)
		}
	}
	if err := checkContains(first.Range, c.nodeRanges); err != nil {
		return Record{}, fmt.Errorf("in %s, %w", first.Source, err)
	}
	return first, nil
}

// Against returns the records that disagree with one.
func (c Cluster) Against(chosen Record) []Record {
	return lists.Filter(c.records, func(other Record) bool { return !other.Range.equals(chosen.Range) })
}

// Accept checks a range that an operator gives. It may leave out one family of a dual-stack cluster, as some clouds route only IPv4.
func (c Cluster) Accept(text string) (Range, error) {
	given, err := Parse(text)
	if err != nil {
		return nil, err
	}
	isOfGivenFamily := func(part nodeRange) bool { return given.hasFamilyOf(part.prefix) }
	parts := c.nodeRanges
	if slices.ContainsFunc(parts, isOfGivenFamily) {
		parts = lists.Filter(parts, isOfGivenFamily)
	}
	return given, checkContains(given, parts)
}

func checkContains(whole Range, parts []nodeRange) error {
	for _, part := range parts {
		if !whole.contains(part.prefix) {
			return fmt.Errorf("%s does not contain %s, the range of node %s", whole, part.prefix, part.node)
		}
	}
	return nil
}

package main

import "strconv"

// A revision lasts for as long as a lookup of instances gives the same answer.
type revision struct {
	number int
	// outdated is closed when the next one begins.
	outdated chan struct{}
}

func firstRevision() revision { return revision{number: 1, outdated: make(chan struct{})} }

func (r revision) String() string { return strconv.Itoa(r.number) }

// noteChange begins the next revision. The caller holds the lock.
func (c *cloud) noteChange() {
	close(c.revision.outdated)
	c.revision = revision{number: c.revision.number + 1, outdated: make(chan struct{})}
}

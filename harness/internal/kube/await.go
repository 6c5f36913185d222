package kube

import (
	"context"
	"errors"
	"fmt"
	"time"
)

// Await pauses for pauseFactor times as long as its last poll took, within these bounds, so that it adds little load to a busy machine.
const (
	pauseFactor   = 8
	shortestPause = 50 * time.Millisecond
	longestPause  = 400 * time.Millisecond
)

type finalError struct{ error }

// Final marks an error as one that ends Await at once.
func Final(err error) error { return finalError{err} }

// Await polls until a condition returns nil. When ctx ends first, the error has the last state seen.
func Await(ctx context.Context, what string, condition func(context.Context) error) error {
	last := errors.New("nothing yet")
	for {
		start := time.Now()
		err := condition(ctx)
		if err == nil {
			return nil
		}
		if final, isFinal := errors.AsType[finalError](err); isFinal {
			return final.error
		}
		wasInterrupted := ctx.Err() != nil || errors.Is(err, context.DeadlineExceeded)
		if !wasInterrupted {
			last = err
		}
		pause := min(max(pauseFactor*time.Since(start), shortestPause), longestPause)
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			if errors.Is(ctx.Err(), context.DeadlineExceeded) {
				return fmt.Errorf("gave up waiting for %s; last seen: %w", what, last)
			}
			return ctx.Err()
		}
	}
}

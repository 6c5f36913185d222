package cluster

import (
	"context"

	"golang.org/x/sync/errgroup"
)

// A step is one part of booting, saving or resetting a cluster.
type step func(context.Context) error

// inSequence stops at the first step that fails.
func inSequence(ctx context.Context, steps ...step) error {
	for _, next := range steps {
		if err := next(ctx); err != nil {
			return err
		}
	}
	return nil
}

// inParallel cancels the other steps when one fails.
func inParallel(ctx context.Context, steps ...step) error {
	group, ctx := errgroup.WithContext(ctx)
	for _, next := range steps {
		group.Go(func() error { return next(ctx) })
	}
	return group.Wait()
}

// sequenceOf makes one step of several.
func sequenceOf(steps ...step) step {
	return func(ctx context.Context) error { return inSequence(ctx, steps...) }
}

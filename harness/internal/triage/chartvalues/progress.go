package chartvalues

import (
	"context"
	"fmt"
	"sync"
	"time"
)

// TimeLimit is how long the search in one chart takes at most by default. A template can run for ever.
const TimeLimit = 3 * time.Minute

const progressInterval = 5 * time.Second

// StartClock returns a context that ends after limit. Until stop is called, it tells progress, which may be nil, that a search goes on.
func StartClock(ctx context.Context, limit time.Duration, progress func(string)) (_ context.Context, stop func()) {
	ctx, cancel := context.WithTimeoutCause(ctx, limit, fmt.Errorf("the search for values has taken over %s, and has given up", limit))
	if progress == nil {
		return ctx, cancel
	}
	progress("rendering the chart to find the values that make the fix")
	var reporter sync.WaitGroup
	reporter.Go(func() {
		for spent := progressInterval; ; spent += progressInterval {
			select {
			case <-ctx.Done():
				return
			case <-time.After(progressInterval):
				progress(fmt.Sprintf("still looking for values, after %s of at most %s", spent, limit))
			}
		}
	})
	return ctx, func() {
		cancel()
		reporter.Wait()
	}
}

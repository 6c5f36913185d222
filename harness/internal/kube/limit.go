package kube

import (
	"context"

	"k8s.io/client-go/util/flowcontrol"
)

const (
	requestsPerSecond = 100
	requestBurst      = 200
)

// A limiter fails a request only once its context has ended, and with that context's error.
// client-go's own limiter fails it a moment sooner, with an error that Await would report as the cluster's state.
type limiter struct{ flowcontrol.RateLimiter }

func newLimiter() limiter {
	return limiter{flowcontrol.NewTokenBucketRateLimiter(requestsPerSecond, requestBurst)}
}

func (l limiter) Wait(ctx context.Context) error {
	if l.RateLimiter.Wait(ctx) == nil {
		return nil
	}
	<-ctx.Done()
	return ctx.Err()
}

package gate

import (
	"context"
	"errors"
	"fmt"
	"net/url"
)

// ping fails if the API server cannot be reached; any answer will do. The watches alone would not
// tell, because client-go retries a broken one without a word.
func (g *gate) ping(ctx context.Context) error {
	asking, cancel := context.WithTimeout(ctx, logPatience)
	defer cancel()
	err := g.client.Typed.Discovery().RESTClient().Get().AbsPath("/version").MaxRetries(0).Do(asking).Error()
	// A server that is only slow must not keep a cause from being confirmed.
	if _, unreachable := errors.AsType[*url.Error](err); unreachable && asking.Err() == nil {
		return err
	}
	return nil
}

func (g *gate) noteOutage(err error) {
	g.note(fmt.Sprintf("waiting for the API server at %s: %v", g.client.Server, rootOf(err)))
}

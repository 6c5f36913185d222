package wait

import (
	"context"
	"errors"
	"fmt"
	"net/url"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
)

// ping fails if the API server cannot be reached; any answer will do. The watches alone would not
// tell, because client-go retries a broken one without a word.
func (g *gate) ping(ctx context.Context) error {
	asking, cancel := context.WithTimeout(ctx, logPatience)
	defer cancel()
	err := g.client.Typed.Discovery().RESTClient().Get().AbsPath("/version").MaxRetries(0).Do(asking).Error()
	failed, unanswered := errors.AsType[*url.Error](err)
	// A server that is only slow must not keep a cause from being confirmed.
	if unanswered && !failed.Timeout() && asking.Err() == nil {
		return err
	}
	return nil
}

func (g *gate) noteOutage(err error) {
	g.note(fmt.Sprintf("waiting for the API server at %s: %v", g.client.Server, rootOf(err)))
}

// explainOutage says why the cluster cannot be seen at the time-out.
func (g *gate) explainOutage(err error) error {
	if apierrors.IsUnauthorized(err) {
		return fmt.Errorf("after %s the API server at %s does not accept the credentials: %w", g.Timeout, g.client.Server, err)
	}
	return fmt.Errorf("after %s there is no answer from the API server at %s: %w; check that it runs, and that the kubeconfig is for it",
		g.Timeout, g.client.Server, rootOf(err))
}

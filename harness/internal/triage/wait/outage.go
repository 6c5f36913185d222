package wait

import (
	"context"
	"errors"
	"fmt"
	"net/url"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
)

// ping fails if the API server cannot be reached; any answer will do. The watches alone would not
// tell, because client-go silently retries a broken watch.
func (w *waiter) ping(ctx context.Context) error {
	request, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	err := w.client.Typed.Discovery().RESTClient().Get().AbsPath("/version").MaxRetries(0).Do(request).Error()
	urlErr, isConnectionError := errors.AsType[*url.Error](err)
	// A server that is only slow must not keep a cause from being confirmed.
	if isConnectionError && !urlErr.Timeout() && request.Err() == nil {
		return err
	}
	return nil
}

func (w *waiter) noteOutage(err error) {
	w.note(fmt.Sprintf("waiting for the API server at %s: %v", w.client.Server, withoutURL(err)))
}

// explainOutage says why the cluster cannot be seen at the time-out.
func (w *waiter) explainOutage(err error) error {
	if apierrors.IsUnauthorized(err) {
		return fmt.Errorf("after %s the API server at %s does not accept the credentials: %w", w.Timeout, w.client.Server, err)
	}
	return fmt.Errorf("after %s there is no answer from the API server at %s: %w; check that it runs, and that the kubeconfig is for it",
		w.Timeout, w.client.Server, withoutURL(err))
}

// withoutURL leaves out the URL, which differs for each resource.
func withoutURL(err error) error {
	if failed, isRequest := errors.AsType[*url.Error](err); isRequest {
		return failed.Err
	}
	return err
}

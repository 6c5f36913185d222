package kube

import (
	"bytes"
	"context"
	"fmt"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/e2e-framework/klient/decoder"
	"sigs.k8s.io/e2e-framework/klient/k8s"
)

// applyTimeout allows for a CRD that is not served yet, or a service account that does not exist yet.
const applyTimeout = 30 * time.Second

// Apply creates each object of a manifest in order, or replaces the one that exists.
func (c *Client) Apply(ctx context.Context, manifest []byte) error {
	return decoder.DecodeEach(ctx, bytes.NewReader(manifest), func(ctx context.Context, object k8s.Object) error {
		return c.applyObject(ctx, object)
	})
}

func (c *Client) applyObject(ctx context.Context, object client.Object) error {
	what := object.GetObjectKind().GroupVersionKind().Kind + " " + object.GetName()
	ctx, cancel := context.WithTimeout(ctx, applyTimeout)
	defer cancel()
	return Await(ctx, "the API server to accept "+what, func(ctx context.Context) error {
		err := c.createOrReplace(ctx, object)
		if err == nil || isRetryable(err) {
			return err
		}
		return Final(fmt.Errorf("applying %s: %w", what, err))
	})
}

func isRetryable(err error) bool {
	isMissing := meta.IsNoMatchError(err) || apierrors.IsNotFound(err)
	return isMissing || apierrors.IsForbidden(err) || apierrors.IsConflict(err)
}

func (c *Client) createOrReplace(ctx context.Context, object client.Object) error {
	namespaced, err := c.Objects.IsObjectNamespaced(object)
	if err != nil {
		return err
	}
	if namespaced && object.GetNamespace() == "" {
		object.SetNamespace(metav1.NamespaceDefault)
	}
	object.SetResourceVersion("")
	err = c.Objects.Create(ctx, object)
	if !apierrors.IsAlreadyExists(err) {
		return err
	}
	current, _ := object.DeepCopyObject().(client.Object)
	if err := c.Objects.Get(ctx, client.ObjectKeyFromObject(object), current); err != nil {
		return err
	}
	object.SetResourceVersion(current.GetResourceVersion())
	return c.Objects.Update(ctx, object)
}

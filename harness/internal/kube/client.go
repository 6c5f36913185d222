// Package kube connects to a Kubernetes API server, applies manifests and waits on conditions.
package kube

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/metadata"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/e2e-framework/klient/decoder"
	"sigs.k8s.io/e2e-framework/klient/k8s"
)

const (
	// Await rests pollRest times as long as its last look took, within these bounds, so that it leaves a busy machine alone.
	shortestRest, longestRest = 50 * time.Millisecond, 400 * time.Millisecond
	pollRest                  = 8
	// applyPatience covers a CRD that is not served yet, or a service account that is not there yet.
	applyPatience = 30 * time.Second
)

// Client reaches one cluster.
type Client struct {
	Typed kubernetes.Interface
	// Watches is Typed without the config's time-out for one request, which would cut each watch short.
	Watches kubernetes.Interface
	// Objects takes objects of any kind.
	Objects  client.Client
	Metadata metadata.Interface
	// Server is its address, and holds no credential.
	Server string
}

// New makes a client without contacting the server.
func New(config *rest.Config) (*Client, error) {
	config = rest.CopyConfig(config)
	config.WarningHandler = rest.NoWarnings{}
	config.Wrap(maskCredentials)
	compact := rest.CopyConfig(config)
	config.RateLimiter, compact.RateLimiter = newLimiter(), newLimiter()
	compact.AcceptContentTypes = runtime.ContentTypeProtobuf + "," + runtime.ContentTypeJSON
	typed, err := kubernetes.NewForConfig(compact)
	if err != nil {
		return nil, err
	}
	compact.Timeout = 0
	watches, err := kubernetes.NewForConfig(compact)
	if err != nil {
		return nil, err
	}
	objects, err := client.New(config, client.Options{FieldOwner: "repro"})
	if err != nil {
		return nil, err
	}
	config.RateLimiter, config.QPS = nil, -1 // It serves the harness's own clusters alone.
	bare, err := metadata.NewForConfig(config)
	if err != nil {
		return nil, err
	}
	return &Client{Typed: typed, Watches: watches, Objects: objects, Metadata: bare, Server: WithoutUserInfo(config.Host)}, nil
}

// FromFile reads one kubeconfig, and nothing of the user's own.
func FromFile(kubeconfig string) (*Client, error) {
	config, err := clientcmd.BuildConfigFromFlags("", kubeconfig)
	if err != nil {
		return nil, err
	}
	return New(config)
}

// Apply creates each object of a manifest in order, or replaces the one that exists.
func (c *Client) Apply(ctx context.Context, manifest []byte) error {
	return decoder.DecodeEach(ctx, bytes.NewReader(manifest), func(ctx context.Context, object k8s.Object) error {
		what := object.GetObjectKind().GroupVersionKind().Kind + " " + object.GetName()
		ctx, cancel := context.WithTimeout(ctx, applyPatience)
		defer cancel()
		return Await(ctx, "the API server to accept "+what, func(ctx context.Context) error {
			err := c.put(ctx, object)
			if err == nil || meta.IsNoMatchError(err) || apierrors.IsForbidden(err) || apierrors.IsConflict(err) || apierrors.IsNotFound(err) {
				return err
			}
			return Final(fmt.Errorf("applying %s: %w", what, err))
		})
	})
}

func (c *Client) put(ctx context.Context, object client.Object) error {
	namespaced, err := c.Objects.IsObjectNamespaced(object)
	if err != nil {
		return err
	}
	if namespaced && object.GetNamespace() == "" {
		object.SetNamespace(metav1.NamespaceDefault)
	}
	object.SetResourceVersion("")
	if err := c.Objects.Create(ctx, object); !apierrors.IsAlreadyExists(err) {
		return err
	}
	current, _ := object.DeepCopyObject().(client.Object)
	if err := c.Objects.Get(ctx, client.ObjectKeyFromObject(object), current); err != nil {
		return err
	}
	object.SetResourceVersion(current.GetResourceVersion())
	return c.Objects.Update(ctx, object)
}

type finalError struct{ error }

// Final marks an error as one that Await should not wait out.
func Final(err error) error { return finalError{err} }

// Await polls until a condition returns nil. When ctx ends first, the error has the last state seen.
func Await(ctx context.Context, what string, condition func(context.Context) error) error {
	last := errors.New("nothing yet")
	for {
		start := time.Now()
		err := condition(ctx)
		if final, isFinal := errors.AsType[finalError](err); isFinal {
			return final.error
		} else if err == nil {
			return nil
		}
		if ctx.Err() == nil && !errors.Is(err, context.DeadlineExceeded) {
			last = err
		}
		select {
		case <-time.After(min(max(pollRest*time.Since(start), shortestRest), longestRest)):
		case <-ctx.Done():
			if errors.Is(ctx.Err(), context.DeadlineExceeded) {
				return fmt.Errorf("gave up waiting for %s; last seen: %w", what, last)
			}
			return ctx.Err()
		}
	}
}

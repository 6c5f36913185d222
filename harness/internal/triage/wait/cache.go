package wait

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/tools/cache"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/snapshot"
)

// retryPeriod is short and does not grow: an API server that is being installed is expected to come and go.
const retryPeriod = time.Second

// A clusterCache is a local copy of a cluster's objects, which watches keep up to date.
type clusterCache struct {
	// changed receives a value after any object has changed.
	changed chan struct{}

	client  *kube.Client
	running *sync.WaitGroup
	// namespaces are watched one by one where watching all is forbidden.
	namespaces []string

	mu     sync.Mutex
	stores []*resourceStore
}

// A resourceStore holds the objects of one resource, in one namespace or in all.
type resourceStore struct {
	cache.Store
	cluster   *clusterCache
	resource  snapshot.Resource
	namespace string

	// These are guarded by the cluster's lock.
	synced bool
	err    error
}

// watchCluster starts the watches in running. They stop when the context ends.
func watchCluster(ctx context.Context, client *kube.Client, namespaces []string, running *sync.WaitGroup) *clusterCache {
	c := &clusterCache{changed: make(chan struct{}, 1), client: client, running: running, namespaces: namespaces}
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, resource := range snapshot.Resources {
		c.startWatch(ctx, resource, metav1.NamespaceAll)
	}
	return c
}

// startWatch adds a store and keeps it filled. The caller holds the lock.
func (c *clusterCache) startWatch(ctx context.Context, resource snapshot.Resource, namespace string) {
	store := &resourceStore{
		Store:     cache.NewStore(cache.DeletionHandlingMetaNamespaceKeyFunc),
		cluster:   c,
		resource:  resource,
		namespace: namespace,
	}
	c.stores = append(c.stores, store)
	watchEachNamespace := sync.OnceFunc(func() {
		if namespace != metav1.NamespaceAll || !resource.Namespaced() {
			return
		}
		for _, one := range c.namespaces {
			c.startWatch(ctx, resource, one)
		}
	})
	c.running.Go(func() { store.run(ctx, c.client, watchEachNamespace) })
}

// plainListWatch lists and then watches, which every API server supports.
type plainListWatch struct{ *cache.ListWatch }

func (plainListWatch) IsWatchListSemanticsUnSupported() bool { return true }

// run lists and watches until the context ends. It calls onForbidden, with the lock held, when the list is refused.
func (r *resourceStore) run(ctx context.Context, client *kube.Client, onForbidden func()) {
	lists := r.resource.ListWatch(client.Typed, r.namespace)
	watches := r.resource.ListWatch(client.Watches, r.namespace)
	listWatch := plainListWatch{&cache.ListWatch{
		ListWithContextFunc: func(ctx context.Context, options metav1.ListOptions) (runtime.Object, error) {
			list, err := lists.ListWithContext(ctx, options)
			r.cluster.mu.Lock()
			defer r.cluster.mu.Unlock()
			if ctx.Err() == nil && err != nil {
				r.err = err
			}
			if apierrors.IsForbidden(err) {
				onForbidden()
			}
			return list, err
		},
		WatchFuncWithContext: func(ctx context.Context, options metav1.ListOptions) (watch.Interface, error) {
			watcher, err := watches.WatchWithContext(ctx, options)
			if err != nil {
				// The reflector retries errors that it recognises. A plain one makes it list again, which shows whether the server is up.
				return nil, errors.New(err.Error())
			}
			return watcher, nil
		},
	}}
	reflector := cache.NewReflector(listWatch, r.resource.Example, r, 0)
	wait.UntilWithContext(ctx, func(ctx context.Context) {
		_ = reflector.ListAndWatchWithContext(ctx) // The list function has recorded any error that matters.
	}, retryPeriod)
}

func (r *resourceStore) Add(item any) error { return r.Update(item) }

func (r *resourceStore) Update(item any) error {
	slim(item)
	return r.notify(r.Store.Update(item))
}

func (r *resourceStore) Delete(item any) error { return r.notify(r.Store.Delete(item)) }

func (r *resourceStore) Replace(items []any, version string) error {
	for _, item := range items {
		slim(item)
	}
	r.cluster.mu.Lock()
	defer r.cluster.mu.Unlock()
	r.synced, r.err = true, nil
	return r.notify(r.Store.Replace(items, version))
}

func slim(item any) {
	if o, isObject := item.(runtime.Object); isObject {
		snapshot.DropUnusedFields(o)
	}
}

func (r *resourceStore) notify(err error) error {
	select {
	case r.cluster.changed <- struct{}{}:
	default:
	}
	return err
}

var errNoAnswer = errors.New("it has not answered yet")

// snapshot returns the cluster as it is now, or why that is not known.
func (c *clusterCache) snapshot() (*snapshot.Snapshot, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	s := &snapshot.Snapshot{Whole: true}
	for _, resource := range snapshot.Resources {
		var allowed []string
		for _, r := range c.stores {
			if r.resource.Name != resource.Name || apierrors.IsForbidden(r.err) {
				continue
			}
			if r.err != nil || !r.synced {
				return nil, cmp.Or(r.err, errNoAnswer)
			}
			for _, item := range r.List() {
				if o, isObject := item.(runtime.Object); isObject {
					s.Add(o)
				}
			}
			allowed = append(allowed, r.namespace)
			if r.namespace == metav1.NamespaceAll {
				break
			}
		}
		if !slices.Contains(allowed, metav1.NamespaceAll) {
			s.Refused(resource, allowed)
		}
	}
	return s, nil
}

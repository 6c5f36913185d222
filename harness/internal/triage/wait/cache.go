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

// A mirror follows a cluster through watches.
type mirror struct {
	changed chan struct{}

	mu    sync.Mutex
	feeds []*feed
}

// A feed is one resource, in one namespace or in all.
type feed struct {
	cache.Store
	mirror    *mirror
	resource  snapshot.Resource
	namespace string

	// These are guarded by the mirror's lock.
	synced bool
	err    error
}

func follow(ctx context.Context, client *kube.Client, namespaces []string, running *sync.WaitGroup) *mirror {
	m := &mirror{changed: make(chan struct{}, 1)}
	var start func(snapshot.Resource, string)
	start = func(resource snapshot.Resource, namespace string) {
		f := &feed{Store: cache.NewStore(cache.DeletionHandlingMetaNamespaceKeyFunc), mirror: m, resource: resource, namespace: namespace}
		m.feeds = append(m.feeds, f)
		narrow := sync.OnceFunc(func() {
			if namespace == metav1.NamespaceAll && resource.Namespaced() {
				for _, one := range namespaces {
					start(resource, one)
				}
			}
		})
		running.Go(func() { f.run(ctx, client, narrow) })
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, resource := range snapshot.Resources {
		start(resource, metav1.NamespaceAll)
	}
	return m
}

// plainListWatch lists and then watches, which every API server supports.
type plainListWatch struct{ *cache.ListWatch }

func (plainListWatch) IsWatchListSemanticsUnSupported() bool { return true }

func (f *feed) run(ctx context.Context, client *kube.Client, narrow func()) {
	lists := f.resource.ListWatch(client.Typed, f.namespace)
	watches := f.resource.ListWatch(client.Watches, f.namespace)
	listWatch := plainListWatch{&cache.ListWatch{
		ListWithContextFunc: func(ctx context.Context, options metav1.ListOptions) (runtime.Object, error) {
			list, err := lists.ListWithContext(ctx, options)
			f.mirror.mu.Lock()
			defer f.mirror.mu.Unlock()
			if ctx.Err() == nil && err != nil {
				f.err = err
			}
			if apierrors.IsForbidden(err) {
				narrow()
			}
			return list, err
		},
		WatchFuncWithContext: func(ctx context.Context, options metav1.ListOptions) (watch.Interface, error) {
			watcher, err := watches.WatchWithContext(ctx, options)
			if err != nil {
				// Unwrapped, it makes the reflector list again, which tells whether the server is there.
				return nil, errors.New(err.Error())
			}
			return watcher, nil
		},
	}}
	reflector := cache.NewReflector(listWatch, f.resource.Example, f, 0)
	wait.UntilWithContext(ctx, func(ctx context.Context) {
		_ = reflector.ListAndWatchWithContext(ctx) // The list function keeps what matters of it.
	}, retryPeriod)
}

func (f *feed) Add(item any) error { return f.Update(item) }

func (f *feed) Update(item any) error {
	slim(item)
	return f.notify(f.Store.Update(item))
}

func (f *feed) Delete(item any) error { return f.notify(f.Store.Delete(item)) }

func (f *feed) Replace(items []any, version string) error {
	for _, item := range items {
		slim(item)
	}
	f.mirror.mu.Lock()
	defer f.mirror.mu.Unlock()
	f.synced, f.err = true, nil
	return f.notify(f.Store.Replace(items, version))
}

func slim(item any) {
	if o, isObject := item.(runtime.Object); isObject {
		snapshot.Slim(o)
	}
}

func (f *feed) notify(err error) error {
	select {
	case f.mirror.changed <- struct{}{}:
	default:
	}
	return err
}

var errNoAnswer = errors.New("it has not answered yet")

// snapshot returns the cluster as it is now, or why that is not known.
func (m *mirror) snapshot() (*snapshot.Snapshot, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	s := &snapshot.Snapshot{Whole: true}
	for _, resource := range snapshot.Resources {
		var allowed []string
		for _, f := range m.feeds {
			if f.resource.Name != resource.Name || apierrors.IsForbidden(f.err) {
				continue
			}
			if f.err != nil || !f.synced {
				return nil, cmp.Or(f.err, errNoAnswer)
			}
			for _, item := range f.List() {
				if o, isObject := item.(runtime.Object); isObject {
					s.Add(o)
				}
			}
			if allowed = append(allowed, f.namespace); f.namespace == metav1.NamespaceAll {
				break
			}
		}
		if !slices.Contains(allowed, metav1.NamespaceAll) {
			s.Refused(resource, allowed)
		}
	}
	return s, nil
}

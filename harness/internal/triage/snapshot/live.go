package snapshot

import (
	"context"
	"fmt"
	"net/http"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/cache"
	"k8s.io/client-go/tools/pager"
)

// Resource is a kind of object that a snapshot lists.
type Resource struct {
	Name    string
	Example runtime.Object
	client  func(kubernetes.Interface) rest.Interface
	// workload means that a CCM could hide in it.
	workload bool
}

func core(c kubernetes.Interface) rest.Interface  { return c.CoreV1().RESTClient() }
func apps(c kubernetes.Interface) rest.Interface  { return c.AppsV1().RESTClient() }
func batch(c kubernetes.Interface) rest.Interface { return c.BatchV1().RESTClient() }

// Resources lists owners after what they own, so that an owner is never older than its pods.
var Resources = []Resource{
	{"events", &corev1.Event{}, core, false},
	{"pods", &corev1.Pod{}, core, true},
	{"replicasets", &appsv1.ReplicaSet{}, apps, false},
	{"deployments", &appsv1.Deployment{}, apps, true},
	{"daemonsets", &appsv1.DaemonSet{}, apps, true},
	{"statefulsets", &appsv1.StatefulSet{}, apps, false},
	{"jobs", &batchv1.Job{}, batch, false},
	{"services", &corev1.Service{}, core, false},
	{"nodes", &corev1.Node{}, core, false},
}

// ListWatch reads the resource in one namespace, or in all if that is empty.
func (r Resource) ListWatch(client kubernetes.Interface, namespace string) *cache.ListWatch {
	return cache.NewFilteredListWatchFromClient(r.client(client), r.Name, namespace, func(options *metav1.ListOptions) {
		if r.Name == "events" {
			options.FieldSelector = "type=" + corev1.EventTypeWarning
		}
	})
}

// Live reads a cluster. It only lists and gets.
type Live struct {
	Client kubernetes.Interface
	// Namespaces are read one by one where listing across all of them is forbidden.
	Namespaces []string
	// Suspects may be nil, to read no logs.
	Suspects Suspects
}

// Read lists each resource in pages, and fetches the suspects' logs. What is refused goes in Unseen.
func (l Live) Read(ctx context.Context) (*Snapshot, error) {
	s := &Snapshot{Whole: true}
	started := false
	for _, resource := range Resources {
		err := l.list(ctx, s, resource, metav1.NamespaceAll)
		if apierrors.IsForbidden(err) && !started {
			awaitStart(ctx, l.Client)
			started, err = true, l.list(ctx, s, resource, metav1.NamespaceAll)
		}
		if apierrors.IsForbidden(err) {
			var allowed []string
			if allowed, err = l.listEach(ctx, s, resource); err == nil {
				s.Refused(resource, allowed)
			}
		}
		if err != nil {
			return nil, fmt.Errorf("listing %s: %w", resource.Name, err)
		}
	}
	s.Taken = ServerTime(ctx, l.Client)
	if l.Suspects != nil {
		s.ReadLogs(ctx, l.Client, l.Suspects)
	}
	return s, ctx.Err()
}

// Namespaced reports whether the resource's objects live in namespaces.
func (r Resource) Namespaced() bool { return r.Name != "nodes" }

func (l Live) listEach(ctx context.Context, s *Snapshot, resource Resource) (allowed []string, err error) {
	if !resource.Namespaced() {
		return nil, nil
	}
	for _, namespace := range l.Namespaces {
		if err := l.list(ctx, s, resource, namespace); err == nil {
			allowed = append(allowed, namespace)
		} else if !apierrors.IsForbidden(err) {
			return nil, err
		}
	}
	return allowed, nil
}

func (l Live) list(ctx context.Context, s *Snapshot, resource Resource, namespace string) error {
	pages := pager.New(resource.ListWatch(l.Client, namespace).ListWithContext)
	return pages.EachListItemWithAlloc(ctx, metav1.ListOptions{}, func(object runtime.Object) error {
		s.Values = append(s.Values, AppliedValues(object)...)
		Slim(object)
		s.Add(object)
		return nil
	})
}

// ServerTime is the API server's clock, against which its timestamps make sense whatever this
// machine's says. Without an answer it is this machine's.
func ServerTime(ctx context.Context, client kubernetes.Interface) time.Time {
	api, isREST := core(client).(*rest.RESTClient)
	if !isREST || api.Client == nil {
		return time.Now()
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, api.Get().AbsPath("/version").URL().String(), nil)
	if err != nil {
		return time.Now()
	}
	response, err := api.Client.Do(request)
	if err != nil {
		return time.Now()
	}
	defer response.Body.Close()
	if date, err := http.ParseTime(response.Header.Get("Date")); err == nil {
		return date
	}
	return time.Now()
}

package snapshot

import (
	"context"
	"fmt"
	"net/http"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/pager"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube"
)

// Live reads a cluster. It only lists and gets.
type Live struct {
	Client kubernetes.Interface
	// Namespaces are read one by one where listing across all of them is forbidden.
	Namespaces []string
	// Suspects may be nil, to read no logs.
	Suspects Suspects
}

// Read lists each resource in pages, and fetches the suspects' logs. What is forbidden goes in Refusals.
func (l Live) Read(ctx context.Context) (*Snapshot, error) {
	s := &Snapshot{Whole: true}
	waited := false
	for _, resource := range Resources {
		err := l.list(ctx, s, resource, metav1.NamespaceAll)
		if apierrors.IsForbidden(err) && !waited {
			awaitStart(ctx, l.Client)
			waited = true
			err = l.list(ctx, s, resource, metav1.NamespaceAll)
		}
		if apierrors.IsForbidden(err) {
			err = l.listWhereAllowed(ctx, s, resource)
		}
		if err != nil {
			return nil, fmt.Errorf("listing %s: %w", resource.Name, err)
		}
	}
	s.Taken = ServerTime(ctx, l.Client)
	if l.Suspects != nil {
		s.ReadLogs(ctx, l.Client, l.Suspects)
		s.readHistories(ctx, l.Client, l.Suspects)
	}
	return s, ctx.Err()
}

// listWhereAllowed lists a resource in each of Namespaces, and records that the rest of it was refused.
func (l Live) listWhereAllowed(ctx context.Context, s *Snapshot, resource Resource) error {
	if !resource.Namespaced() {
		s.Refused(resource, nil)
		return nil
	}
	var allowed []string
	for _, namespace := range l.Namespaces {
		err := l.list(ctx, s, resource, namespace)
		if apierrors.IsForbidden(err) {
			continue
		}
		if err != nil {
			return err
		}
		allowed = append(allowed, namespace)
	}
	s.Refused(resource, allowed)
	return nil
}

// startTimeout is short, since a server may work well and never report that it is ready.
const startTimeout = 5 * time.Second

// awaitStart waits for an API server that has just started, which refuses everyone until it has read its roles.
func awaitStart(ctx context.Context, client kubernetes.Interface) {
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	// The caller asks again whether or not the server became ready.
	_ = kube.Await(ctx, "the API server", func(ctx context.Context) error {
		err := core(client).Get().AbsPath("/readyz").MaxRetries(0).Do(ctx).Error()
		if apierrors.IsNotFound(err) { // A proxy may not forward this path.
			return nil
		}
		return err
	})
}

func (l Live) list(ctx context.Context, s *Snapshot, resource Resource, namespace string) error {
	pages := pager.New(resource.ListWatch(l.Client, namespace).ListWithContext)
	return pages.EachListItemWithAlloc(ctx, metav1.ListOptions{}, func(object runtime.Object) error {
		s.Values = append(s.Values, AppliedValues(object)...)
		DropUnusedFields(object)
		s.Add(object)
		return nil
	})
}

// ServerTime is the API server's clock, which wrote the cluster's timestamps and may differ from this machine's.
// If the server does not answer, it is this machine's time.
func ServerTime(ctx context.Context, client kubernetes.Interface) time.Time {
	api, isREST := core(client).(*rest.RESTClient)
	if !isREST || api.Client == nil {
		return time.Now()
	}
	address := api.Get().AbsPath("/version").URL()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address.String(), nil)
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

// Package inventory lists all that an API server stores, and takes a cluster back to such a list.
package inventory

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/metadata"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube"
)

// maxRequests is how many requests go to the API server at a time.
const maxRequests = 8

// Key names an object.
type Key struct {
	Resource        schema.GroupVersionResource
	Namespace, Name string
}

func (k Key) String() string {
	if k.Namespace == "" {
		return k.Resource.Resource + " " + k.Name
	}
	return k.Resource.Resource + " " + k.Namespace + "/" + k.Name
}

// Inventory has the metadata of each object.
type Inventory map[Key]metav1.ObjectMeta

// Store is a cluster's API server.
type Store struct {
	Typed    kubernetes.Interface
	Metadata metadata.Interface
}

// Take lists each object of each kind that can be deleted.
func (s Store) Take(ctx context.Context) (Inventory, error) {
	served, err := discovery.ServerPreferredResources(s.Typed.Discovery())
	if err != nil {
		return nil, err
	}
	deletable := discovery.FilteredBy(discovery.SupportsAllVerbs{Verbs: []string{"list", "delete"}}, served)
	resources, err := discovery.GroupVersionResources(deletable)
	if err != nil {
		return nil, err
	}
	var mu sync.Mutex
	found := Inventory{}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(maxRequests)
	for resource := range resources {
		if resource.Group == "events.k8s.io" { // These are the core group's again.
			continue
		}
		group.Go(func() error {
			list, err := s.Metadata.Resource(resource).List(ctx, metav1.ListOptions{})
			if err != nil {
				return err
			}
			mu.Lock()
			defer mu.Unlock()
			for _, item := range list.Items {
				found[Key{resource, item.Namespace, item.Name}] = item.ObjectMeta
			}
			return nil
		})
	}
	return found, group.Wait()
}

// Without leaves some objects out.
func (inv Inventory) Without(leftOut func(Key) bool) Inventory {
	rest := maps.Clone(inv)
	maps.DeleteFunc(rest, func(key Key, _ metav1.ObjectMeta) bool { return leftOut(key) })
	return rest
}

// ErrChanged means that deleting things cannot bring a cluster back.
var ErrChanged = errors.New("was changed or deleted")

// Extras returns what a later inventory has besides this one, provided that it has all of this one untouched.
func (inv Inventory) Extras(later Inventory) (Inventory, error) {
	for key, was := range inv {
		now, exists := later[key]
		unchanged := exists && version(now) == version(was)
		if !unchanged && !inv.isDerived(key, was) {
			return nil, fmt.Errorf("%s %w", key, ErrChanged)
		}
	}
	return later.Without(func(key Key) bool {
		_, known := inv[key]
		return known || inv.isDerived(key, later[key])
	}), nil
}

// isDerived reports whether the control plane itself keeps an object up to date, from others that the inventory has.
func (inv Inventory) isDerived(key Key, meta metav1.ObjectMeta) bool {
	hasService := func(name string) bool {
		_, has := inv[Key{corev1.SchemeGroupVersion.WithResource("services"), key.Namespace, name}]
		return has
	}
	switch key.Resource.Resource {
	case "endpoints":
		return hasService(key.Name)
	case "endpointslices":
		_, known := inv[key]
		managed := meta.Labels[discoveryv1.LabelManagedBy] == "endpointslice-controller.k8s.io"
		return hasService(meta.Labels[discoveryv1.LabelServiceName]) && (known || managed)
	case "leases":
		return meta.Labels["apiserver.kubernetes.io/identity"] != ""
	}
	return false
}

// version changes when an object does. For an object that has a generation, it ignores changes of the status.
func version(meta metav1.ObjectMeta) string {
	if meta.Generation == 0 {
		return meta.ResourceVersion
	}
	var owners []string
	for _, owner := range meta.OwnerReferences {
		owners = append(owners, owner.Name+"/"+string(owner.UID))
	}
	return fmt.Sprint(meta.UID, " ", meta.Generation, meta.Labels, meta.Annotations, meta.Finalizers, owners)
}

// ReturnTo deletes all that an inventory lacks, until a new one shows nothing else.
// Nothing may be running that would have to act on a finalizer.
func (s Store) ReturnTo(ctx context.Context, wanted Inventory) error {
	return kube.Await(ctx, "the API server to hold nothing more", func(ctx context.Context) error {
		// Each pass that deletes less than the one before is followed by another at once.
		before := math.MaxInt
		for {
			now, err := s.Take(ctx)
			if err != nil {
				return err
			}
			extras, err := wanted.Extras(now)
			if err != nil {
				return kube.Final(err)
			}
			if len(extras) == 0 {
				return nil
			}
			err = s.deleteAll(ctx, extras)
			if err != nil || len(extras) >= before {
				example := slices.Collect(maps.Keys(extras))[0]
				return errors.Join(fmt.Errorf("%s is left", example), err)
			}
			before = len(extras)
		}
	})
}

// deleteAll deletes the objects without an owner first, because an owner would recreate what it owns.
func (s Store) deleteAll(ctx context.Context, objects Inventory) error {
	isOwned := func(key Key) bool { return len(objects[key].OwnerReferences) > 0 }
	unowned := objects.Without(isOwned)
	owned := objects.Without(func(key Key) bool { return !isOwned(key) })
	occupied := map[string]bool{}
	for key := range objects {
		occupied[key.Namespace] = true
	}
	unownedErr := s.deleteEach(ctx, unowned, occupied)
	ownedErr := s.deleteEach(ctx, owned, occupied)
	return errors.Join(unownedErr, ownedErr)
}

// deleteEach does not wait for the namespace controller. It finalises a namespace itself, unless that is still occupied.
func (s Store) deleteEach(ctx context.Context, objects Inventory, occupied map[string]bool) error {
	var group errgroup.Group
	group.SetLimit(maxRequests)
	for key, meta := range objects {
		group.Go(func() error {
			err := s.delete(ctx, key, meta)
			isEmptyNamespace := key.Resource.Resource == "namespaces" && !occupied[key.Name]
			if err == nil && isEmptyNamespace {
				namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: key.Name}}
				_, err = s.Typed.CoreV1().Namespaces().Finalize(ctx, namespace, metav1.UpdateOptions{})
			}
			return client.IgnoreNotFound(err)
		})
	}
	return group.Wait()
}

func (s Store) delete(ctx context.Context, key Key, meta metav1.ObjectMeta) error {
	objects := s.Metadata.Resource(key.Resource).Namespace(key.Namespace)
	// A definition's finalizer is the API server's own, and deletes its objects.
	if len(meta.Finalizers) > 0 && key.Resource.Resource != "customresourcedefinitions" {
		dropFinalizers := []byte(`{"metadata": {"finalizers": null}}`)
		if _, err := objects.Patch(ctx, key.Name, types.MergePatchType, dropFinalizers, metav1.PatchOptions{}); err != nil {
			return err
		}
	}
	if meta.DeletionTimestamp != nil && key.Resource.Resource == "namespaces" {
		return nil
	}
	atOnce := metav1.DeleteOptions{GracePeriodSeconds: new(int64(0)), PropagationPolicy: new(metav1.DeletePropagationBackground)}
	return objects.Delete(ctx, key.Name, atOnce)
}

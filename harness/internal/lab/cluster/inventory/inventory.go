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

const sideBySide = 8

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
	resources, err := discovery.GroupVersionResources(discovery.FilteredBy(discovery.SupportsAllVerbs{Verbs: []string{"list", "delete"}}, served))
	if err != nil {
		return nil, err
	}
	var mu sync.Mutex
	found := Inventory{}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(sideBySide)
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
		if now, exists := later[key]; !inv.keepsItself(key, was) && (!exists || version(now) != version(was)) {
			return nil, fmt.Errorf("%s %w", key, ErrChanged)
		}
	}
	return later.Without(func(key Key) bool {
		_, known := inv[key]
		return known || inv.keepsItself(key, later[key])
	}), nil
}

// keepsItself is true of what the control plane rewrites from objects that the inventory has.
func (inv Inventory) keepsItself(key Key, meta metav1.ObjectMeta) bool {
	hasService := func(name string) bool {
		_, has := inv[Key{corev1.SchemeGroupVersion.WithResource("services"), key.Namespace, name}]
		return has
	}
	switch key.Resource.Resource {
	case "endpoints":
		return hasService(key.Name)
	case "endpointslices":
		_, known := inv[key]
		return hasService(meta.Labels[discoveryv1.LabelServiceName]) && (known || meta.Labels[discoveryv1.LabelManagedBy] == "endpointslice-controller.k8s.io")
	case "leases":
		return meta.Labels["apiserver.kubernetes.io/identity"] != ""
	}
	return false
}

// Where there is a generation, a status may change without harm.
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
		for before := math.MaxInt; ; {
			now, err := s.Take(ctx)
			if err != nil {
				return err
			}
			extras, err := wanted.Extras(now)
			if err != nil {
				return kube.Final(err)
			} else if len(extras) == 0 {
				return nil
			}
			if err := s.deleteAll(ctx, extras); err != nil || len(extras) >= before {
				return errors.Join(fmt.Errorf("%s is left", slices.Collect(maps.Keys(extras))[0]), err)
			}
			before = len(extras)
		}
	})
}

// Owners go before what they would make again. A namespace goes only once it was seen empty, as it is not given time to empty itself.
func (s Store) deleteAll(ctx context.Context, objects Inventory) error {
	keys := slices.Collect(maps.Keys(objects))
	var problems []error
	for _, owned := range []bool{false, true} {
		var group errgroup.Group
		group.SetLimit(sideBySide)
		for key, meta := range objects {
			if len(meta.OwnerReferences) > 0 != owned {
				continue
			}
			group.Go(func() error {
				err := s.delete(ctx, key, meta)
				if err == nil && key.Resource.Resource == "namespaces" && !slices.ContainsFunc(keys, func(other Key) bool { return other.Namespace == key.Name }) {
					_, err = s.Typed.CoreV1().Namespaces().Finalize(ctx, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: key.Name}}, metav1.UpdateOptions{})
				}
				return client.IgnoreNotFound(err)
			})
		}
		problems = append(problems, group.Wait())
	}
	return errors.Join(problems...)
}

func (s Store) delete(ctx context.Context, key Key, meta metav1.ObjectMeta) error {
	objects := s.Metadata.Resource(key.Resource).Namespace(key.Namespace)
	// A definition's finalizer is the API server's own, and deletes its objects.
	if len(meta.Finalizers) > 0 && key.Resource.Resource != "customresourcedefinitions" {
		if _, err := objects.Patch(ctx, key.Name, types.MergePatchType, []byte(`{"metadata": {"finalizers": null}}`), metav1.PatchOptions{}); err != nil {
			return err
		}
	}
	if meta.DeletionTimestamp != nil && key.Resource.Resource == "namespaces" {
		return nil
	}
	return objects.Delete(ctx, key.Name, metav1.DeleteOptions{GracePeriodSeconds: new(int64(0)), PropagationPolicy: new(metav1.DeletePropagationBackground)})
}

package inventory_test

import (
	"encoding/json"
	"errors"
	"sync"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/kubernetes/fake"
	metadatafake "k8s.io/client-go/metadata/fake"
	clienttesting "k8s.io/client-go/testing"

	"github.com/ccm-repro/ccm-repro/harness/internal/lab/cluster/inventory"
)

// apiServer has no controllers: a finalizer holds its object, and a namespace stays until it is finalised.
type apiServer struct {
	mu          sync.Mutex
	objects     inventory.Inventory
	undeletable string
	writes      []string
}

func (api *apiServer) store() inventory.Store {
	typed := fake.NewSimpleClientset()
	bare := metadatafake.NewSimpleMetadataClient(metadatafake.NewTestScheme())
	served := map[string]*metav1.APIResourceList{}
	for key := range api.objects {
		version := key.Resource.GroupVersion().String()
		if served[version] == nil {
			served[version] = &metav1.APIResourceList{GroupVersion: version}
			typed.Resources = append(typed.Resources, served[version])
		}
		resource := metav1.APIResource{Name: key.Resource.Resource, Verbs: []string{"list", "delete"}}
		served[version].APIResources = append(served[version].APIResources, resource)
	}
	react := func(action clienttesting.Action) (bool, runtime.Object, error) {
		api.mu.Lock()
		defer api.mu.Unlock()
		answer, err := api.answer(action)
		return true, answer, err
	}
	typed.PrependReactor("*", "namespaces", react)
	bare.PrependReactor("*", "*", react)
	return inventory.Store{Typed: typed, Metadata: bare}
}

func (api *apiServer) answer(action clienttesting.Action) (runtime.Object, error) {
	key := inventory.Key{Resource: action.GetResource(), Namespace: action.GetNamespace()}
	switch action := action.(type) {
	case clienttesting.ListActionImpl:
		list := &metav1.List{}
		for other, meta := range api.objects {
			if other.Resource == key.Resource {
				meta.Namespace, meta.Name = other.Namespace, other.Name
				list.Items = append(list.Items, runtime.RawExtension{Object: &metav1.PartialObjectMetadata{ObjectMeta: meta}})
			}
		}
		return list, nil
	case clienttesting.PatchActionImpl:
		key.Name = action.Name
		api.writes = append(api.writes, "patch "+action.Name)
		patched := &metav1.PartialObjectMetadata{ObjectMeta: api.objects[key]}
		err := json.Unmarshal(action.Patch, patched)
		api.objects[key] = patched.ObjectMeta
		return patched, err
	case clienttesting.DeleteActionImpl:
		key.Name = action.Name
		api.writes = append(api.writes, "delete "+action.Name)
		return nil, api.delete(key)
	case clienttesting.CreateActionImpl: // That is how the fake reports Finalize.
		key.Name = action.Object.(*corev1.Namespace).Name
		api.writes = append(api.writes, action.Subresource+" "+key.Name)
		if api.objects[key].DeletionTimestamp != nil {
			delete(api.objects, key)
		}
		return action.Object, nil
	}
	return nil, apierrors.NewMethodNotSupported(key.Resource.GroupResource(), action.GetVerb())
}

func (api *apiServer) delete(key inventory.Key) error {
	meta := api.objects[key]
	resource := key.Resource.Resource
	switch {
	case key.Name == api.undeletable:
		return apierrors.NewForbidden(key.Resource.GroupResource(), key.Name, errors.New("a webhook says so"))
	case resource == "namespaces", len(meta.Finalizers) > 0 && resource != "customresourcedefinitions":
		meta.DeletionTimestamp = new(metav1.Now())
		api.objects[key] = meta
	default:
		delete(api.objects, key)
	}
	return nil
}

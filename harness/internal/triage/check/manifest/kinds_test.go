package manifest

import (
	"reflect"
	"testing"

	"k8s.io/client-go/kubernetes"
)

func TestScopesAreThoseOfTheClientset(t *testing.T) {
	kinds := 0
	for group := range reflect.TypeFor[kubernetes.Interface]().Methods() {
		for resource := range group.Type.Out(0).Methods() {
			if resource.Type.NumOut() != 1 {
				continue
			}
			create, ok := resource.Type.Out(0).MethodByName("Create")
			if !ok {
				continue
			}
			kinds++
			// A namespaced resource's client takes the namespace.
			want := resource.Type.NumIn() == 0
			kind := create.Type.Out(0).Elem().Name()
			if clusterScoped.Has(kind) != want {
				t.Errorf("%s in clusterScoped: want %t", kind, want)
			}
		}
	}
	if kinds < clusterScoped.Len() {
		t.Errorf("the clientset showed only %d kinds", kinds)
	}
}

package inventory_test

import (
	"errors"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ccm-repro/ccm-repro/harness/internal/lab/cluster/inventory"
)

func TestANewFinalizerOrOwnerIsAChange(t *testing.T) {
	for name, now := range map[string]metav1.ObjectMeta{
		"a finalizer": {UID: "a", Generation: 1, ResourceVersion: "2", Finalizers: []string{"example.test/hold"}},
		"an owner":    {UID: "a", Generation: 1, ResourceVersion: "2", OwnerReferences: []metav1.OwnerReference{{Name: "other"}}},
	} {
		if _, err := pristineWith(nil).Extras(pristineWith(inventory.Inventory{workload: now})); !errors.Is(err, inventory.ErrChanged) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

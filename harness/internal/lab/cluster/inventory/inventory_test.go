package inventory_test

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	discoveryv1 "k8s.io/api/discovery/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/ccm-repro/ccm-repro/harness/internal/lab/cluster/inventory"
)

func key(group, resource, namespace, name string) inventory.Key {
	served := schema.GroupVersionResource{Group: group, Version: "v1", Resource: resource}
	return inventory.Key{Resource: served, Namespace: namespace, Name: name}
}

var (
	system       = key("", "namespaces", "", "kube-system")
	settings     = key("", "configmaps", "kube-system", "settings")
	workload     = key("apps", "deployments", "kube-system", "coredns")
	dns          = key("", "services", "kube-system", "dns")
	dnsEndpoints = key("", "endpoints", "kube-system", "dns")
	dnsSlice     = key("discovery.k8s.io", "endpointslices", "kube-system", "dns-1")
	serverLease  = key("coordination.k8s.io", "leases", "kube-system", "apiserver-1")

	ofAPIServer = map[string]string{"apiserver.kubernetes.io/identity": "kube-apiserver"}
)

func sliceOf(service string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Labels: map[string]string{
		discoveryv1.LabelServiceName: service,
		discoveryv1.LabelManagedBy:   "endpointslice-controller.k8s.io",
	}}
}

// baselineWith is a new cluster's inventory, with some objects added or replaced.
func baselineWith(others inventory.Inventory) inventory.Inventory {
	all := inventory.Inventory{
		system:       {ResourceVersion: "1"},
		settings:     {ResourceVersion: "1"},
		workload:     {UID: "a", Generation: 1, ResourceVersion: "1"},
		dns:          {ResourceVersion: "1"},
		dnsEndpoints: {ResourceVersion: "1"},
		dnsSlice:     sliceOf("dns"),
		serverLease:  {ResourceVersion: "1", Labels: ofAPIServer},
	}
	maps.Copy(all, others)
	return all
}

func names(inv inventory.Inventory) string {
	var all []string
	for key := range inv {
		all = append(all, key.String())
	}
	slices.Sort(all)
	return strings.Join(all, ", ")
}

func TestExtrasAreWhatIsNewAndNotDerived(t *testing.T) {
	for name, test := range map[string]struct {
		gone  []inventory.Key
		later inventory.Inventory
		want  string
	}{
		"nothing new": {},
		"new objects": {
			later: inventory.Inventory{key("", "configmaps", "default", "settings"): {}, key("", "nodes", "", "a"): {}},
			want:  "configmaps default/settings, nodes a",
		},
		"a new status": {later: inventory.Inventory{workload: {UID: "a", Generation: 1, ResourceVersion: "2"}}},
		"the endpoints of a known Service": {gone: []inventory.Key{dnsSlice}, later: inventory.Inventory{
			dnsEndpoints: {ResourceVersion: "2"}, key("discovery.k8s.io", "endpointslices", "kube-system", "dns-2"): sliceOf("dns"),
		}},
		"a slice that someone added to a known Service": {want: "endpointslices kube-system/mine", later: inventory.Inventory{
			key("discovery.k8s.io", "endpointslices", "kube-system", "mine"): {
				Labels: map[string]string{discoveryv1.LabelServiceName: "dns"},
			},
		}},
		"the endpoints of a new Service": {
			later: inventory.Inventory{
				key("", "services", "kube-system", "web"):                         {},
				key("", "endpoints", "kube-system", "web"):                        {},
				key("discovery.k8s.io", "endpointslices", "kube-system", "web-1"): sliceOf("web"),
			},
			want: "endpoints kube-system/web, endpointslices kube-system/web-1, services kube-system/web",
		},
		"a namesake's endpoints in another namespace": {
			later: inventory.Inventory{key("", "endpoints", "default", "dns"): {}},
			want:  "endpoints default/dns",
		},
		"the API server's lease, renewed": {later: inventory.Inventory{serverLease: {ResourceVersion: "2", Labels: ofAPIServer}}},
		"the API server's lease, replaced": {gone: []inventory.Key{serverLease}, later: inventory.Inventory{
			key("coordination.k8s.io", "leases", "kube-system", "apiserver-2"): {Labels: ofAPIServer},
		}},
		"another lease": {
			later: inventory.Inventory{key("coordination.k8s.io", "leases", "kube-system", "ccm"): {}},
			want:  "leases kube-system/ccm",
		},
	} {
		later := baselineWith(test.later).Without(func(key inventory.Key) bool { return slices.Contains(test.gone, key) })
		if extras, err := baselineWith(nil).Extras(later); err != nil || names(extras) != test.want {
			t.Errorf("%s: got %q and %v, want %q", name, names(extras), err, test.want)
		}
	}
}

func TestAChangedOrDeletedObjectIsNamed(t *testing.T) {
	some := map[string]string{"a": "b"}
	for name, test := range map[string]struct {
		key inventory.Key
		now *metav1.ObjectMeta
	}{
		"deleted":          {key: settings},
		"written":          {settings, &metav1.ObjectMeta{ResourceVersion: "2"}},
		"a new spec":       {workload, &metav1.ObjectMeta{UID: "a", Generation: 2}},
		"created again":    {workload, &metav1.ObjectMeta{UID: "b", Generation: 1}},
		"a new label":      {workload, &metav1.ObjectMeta{UID: "a", Generation: 1, Labels: some}},
		"a new annotation": {workload, &metav1.ObjectMeta{UID: "a", Generation: 1, Annotations: some}},
	} {
		later := baselineWith(nil)
		delete(later, test.key)
		if test.now != nil {
			later[test.key] = *test.now
		}
		_, err := baselineWith(nil).Extras(later)
		if !errors.Is(err, inventory.ErrChanged) || !strings.Contains(err.Error(), test.key.String()) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

const timeout = time.Minute

func returnToBaseline(t *testing.T, api *apiServer) error {
	ctx, cancel := context.WithTimeout(t.Context(), timeout)
	defer cancel()
	return api.store().ReturnTo(ctx, baselineWith(nil))
}

func TestReturningDeletesAllThatIsNew(t *testing.T) {
	held := metav1.ObjectMeta{Finalizers: []string{"example.test/hold"}}
	for name, test := range map[string]struct {
		extras inventory.Inventory
		writes string
	}{
		"nothing":     {},
		"a finalizer": {inventory.Inventory{key("", "services", "kube-system", "web"): held}, "patch web, delete web"},
		"a definition, whose finalizer stays": {
			inventory.Inventory{key("apiextensions.k8s.io", "customresourcedefinitions", "", "machines"): held}, "delete machines",
		},
		"an owner, before what it would make again": {inventory.Inventory{
			key("", "pods", "kube-system", "web-1"):          {OwnerReferences: []metav1.OwnerReference{{Name: "web"}}},
			key("apps", "deployments", "kube-system", "web"): {},
		}, "delete web, delete web-1"},
		"a namespace, once it is empty": {inventory.Inventory{
			key("", "namespaces", "", "cloud"): {},
			key("", "pods", "cloud", "ccm-1"):  {OwnerReferences: []metav1.OwnerReference{{Name: "ccm"}}},
		}, "delete cloud, delete ccm-1, finalize cloud"},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				api := &apiServer{objects: baselineWith(test.extras)}
				if err := returnToBaseline(t, api); err != nil || names(api.objects) != names(baselineWith(nil)) {
					t.Errorf("got %v, with %s", err, names(api.objects))
				}
				if got := strings.Join(api.writes, ", "); got != test.writes {
					t.Errorf("got %q, want %q", got, test.writes)
				}
			})
		})
	}
}

func TestAChangedObjectEndsTheReturnAtOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		api := &apiServer{objects: baselineWith(inventory.Inventory{settings: {ResourceVersion: "2"}, key("", "nodes", "", "a"): {}})}
		start := time.Now()
		if err := returnToBaseline(t, api); !errors.Is(err, inventory.ErrChanged) || len(api.writes) > 0 || time.Since(start) > 0 {
			t.Errorf("got %v after %s and %q", err, time.Since(start), api.writes)
		}
	})
}

func TestWhatCannotBeDeletedIsNamedAndKeepsItsNamespace(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		extras := inventory.Inventory{key("", "namespaces", "", "cloud"): {}, key("", "pods", "cloud", "ccm"): {}}
		api := &apiServer{undeletable: "ccm", objects: baselineWith(extras)}
		if err := returnToBaseline(t, api); err == nil || !strings.Contains(err.Error(), `pods "ccm" is forbidden`) {
			t.Errorf("got %v", err)
		}
		if slices.Contains(api.writes, "finalize cloud") {
			t.Error("the namespace was finalised with a pod in it")
		}
	})
}

func TestANewFinalizerOrOwnerIsAChange(t *testing.T) {
	for name, now := range map[string]metav1.ObjectMeta{
		"a finalizer": {UID: "a", Generation: 1, ResourceVersion: "2", Finalizers: []string{"example.test/hold"}},
		"an owner":    {UID: "a", Generation: 1, ResourceVersion: "2", OwnerReferences: []metav1.OwnerReference{{Name: "other"}}},
	} {
		later := baselineWith(inventory.Inventory{workload: now})
		if _, err := baselineWith(nil).Extras(later); !errors.Is(err, inventory.ErrChanged) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

package main

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/restmapper"
	"k8s.io/client-go/tools/cache"
	"k8s.io/client-go/tools/clientcmd"
)

var (
	virtualMachines = schema.GroupVersionResource{Group: "kubevirt.io", Version: "v1", Resource: "virtualmachines"}
	runningMachines = schema.GroupVersionResource{Group: "kubevirt.io", Version: "v1", Resource: "virtualmachineinstances"}
)

const harvesterKubeconfig = `
current-context: test
contexts: [{name: test, context: {cluster: test, user: test}}]
clusters: [{name: test, cluster: {server: "https://%s", insecure-skip-tls-verify: true}}]
users: [{name: test, user: {token: right}}]`

// harvesterCluster is a cloud, and what a kubeconfig for it gives client-go.
type harvesterCluster struct {
	cloud  *cloud
	config *rest.Config
}

func startHarvester(t *testing.T, faults ...fault) harvesterCluster {
	instances := map[string]string{"a": "192.0.2.1", "b": "192.0.2.2", "c": "192.0.2.3"}
	cloud := newCloud(config{API: "harvester", Token: "right", Instances: instances, Faults: faults})
	server := httptest.NewUnstartedServer(cloud.adapter.handler(cloud))
	listener, err := cloud.adapter.secure(server.Listener)
	if err != nil {
		t.Fatal(err)
	}
	server.Listener = listener
	server.Start()
	t.Cleanup(server.Close)
	config, err := clientcmd.RESTConfigFromKubeConfig(fmt.Appendf(nil, harvesterKubeconfig, listener.Addr()))
	if err != nil {
		t.Fatal(err)
	}
	config.QPS = -1
	return harvesterCluster{cloud: cloud, config: config}
}

func (h harvesterCluster) in(namespace string, resource schema.GroupVersionResource) dynamic.ResourceInterface {
	return dynamic.NewForConfigOrDie(h.config).Resource(resource).Namespace(namespace)
}

// request does not try again when it is throttled.
func (h harvesterCluster) request(path string) *rest.Request {
	return discovery.NewDiscoveryClientForConfigOrDie(h.config).RESTClient().Get().RequestURI(path).MaxRetries(0)
}

// describeInstance gives the error of a lookup, or the addresses and the zone of the VirtualMachineInstance.
func (h harvesterCluster) describeInstance(t *testing.T, name string) string {
	result := h.request("/apis/kubevirt.io/v1/namespaces/default/virtualmachineinstances/" + name).Do(t.Context())
	if err := result.Error(); err != nil {
		return fmt.Sprintf("%s: %v", apierrors.ReasonForError(err), err)
	}
	body, _ := result.Raw()
	var instance unstructured.Unstructured
	if err := instance.UnmarshalJSON(body); err != nil {
		t.Fatal(err)
	}
	networks, _, _ := unstructured.NestedSlice(instance.Object, "spec", "networks")
	interfaces, _, _ := unstructured.NestedSlice(instance.Object, "status", "interfaces")
	var words []string
	for i, network := range networks {
		device := interfaces[i].(map[string]any)
		if address, hasAddress := device["ipAddress"].(string); hasAddress && device["name"] == network.(map[string]any)["name"] {
			words = append(words, address)
		}
	}
	words = append(words, instance.GetAnnotations()["topology.kubernetes.io/zone"])
	return strings.TrimSpace(strings.Join(words, " "))
}

func (h harvesterCluster) rename(name, to string) {
	request := httptest.NewRequestWithContext(context.Background(), http.MethodPatch, "/", strings.NewReader(`{"name": "`+to+`"}`))
	request.SetPathValue("name", name)
	h.cloud.locked(h.cloud.renameInstance)(httptest.NewRecorder(), request)
}

func (h harvesterCluster) unknownCalls() []string {
	h.cloud.mu.Lock()
	defer h.cloud.mu.Unlock()
	return slices.Clone(h.cloud.state.UnknownCalls)
}

func TestHarvesterMachinesAreTheCloudsInstances(t *testing.T) {
	h := startHarvester(t)
	machine, err := h.in("default", virtualMachines).Get(t.Context(), "b", metav1.GetOptions{})
	if err != nil {
		t.Fatal(err)
	}
	providerID := "harvester://" + string(machine.GetUID())
	form := regexp.MustCompile(`^harvester://[0-9a-f]{8}-[0-9a-f]{4}-4[0-9a-f]{3}-[89ab][0-9a-f]{3}-[0-9a-f]{12}$`)
	if want := h.cloud.state.Instances["b"].ProviderID; providerID != want || !form.MatchString(providerID) {
		t.Errorf("got %s, want %s", providerID, want)
	}
	if isReady, _, _ := unstructured.NestedBool(machine.Object, "status", "ready"); !isReady {
		t.Errorf("the controller would take %v for one that is shut down", machine)
	}
	running, err := h.in("default", runningMachines).Get(t.Context(), "b", metav1.GetOptions{})
	if err != nil || running.GetUID() == "" || running.GetUID() == machine.GetUID() {
		t.Errorf("got %v and %v", running, err)
	}
	const guestPath = "/apis/subresources.kubevirt.io/v1/namespaces/default/virtualmachineinstances/b/guestosinfo"
	guest, err := h.request(guestPath).DoRaw(t.Context())
	if err != nil || !strings.Contains(string(guest), `"hostname":"b"`) {
		t.Errorf("got %s and %v", guest, err)
	}
}

func TestHarvesterIsDiscovered(t *testing.T) {
	h := startHarvester(t)
	client := discovery.NewDiscoveryClientForConfigOrDie(h.config)
	if _, err := client.ServerVersion(); err != nil {
		t.Error(err)
	}
	groups, err := restmapper.GetAPIGroupResources(client)
	if err != nil {
		t.Fatal(err)
	}
	resources := map[string]schema.GroupVersionResource{"VirtualMachine": virtualMachines, "VirtualMachineInstance": runningMachines}
	for kind, want := range resources {
		mapping, err := restmapper.NewDiscoveryRESTMapper(groups).RESTMapping(schema.GroupKind{Group: "kubevirt.io", Kind: kind})
		if err != nil || mapping.Resource != want || mapping.Scope.Name() != "namespace" {
			t.Errorf("for %s, got %+v and %v", kind, mapping, err)
		}
	}
	if calls := h.unknownCalls(); len(calls) > 0 {
		t.Errorf("it did not know %v", calls)
	}
}

func TestHarvesterRefusesAWrongToken(t *testing.T) {
	for _, token := range []string{"wrong", ""} {
		h := startHarvester(t)
		h.config.BearerToken = token
		if got := h.describeInstance(t, "a"); got != "Unauthorized: Unauthorized" {
			t.Errorf("with %q, got %s", token, got)
		}
	}
}

func TestHarvesterListsInPages(t *testing.T) {
	h := startHarvester(t)
	for _, namespace := range []string{"default", metav1.NamespaceAll} {
		machines := h.in(namespace, virtualMachines)
		first, err := machines.List(t.Context(), metav1.ListOptions{Limit: 2})
		if err != nil || len(first.Items) != 2 || first.Items[1].GetName() != "b" || *first.GetRemainingItemCount() != 1 {
			t.Fatalf("got %v and %v", first, err)
		}
		last, err := machines.List(t.Context(), metav1.ListOptions{Limit: 2, Continue: first.GetContinue()})
		if err != nil || len(last.Items) != 1 || last.Items[0].GetName() != "c" || last.GetContinue() != "" {
			t.Errorf("got %v and %v", last, err)
		}
		h.rename("c", "c")
		if _, err := machines.List(t.Context(), metav1.ListOptions{Continue: first.GetContinue()}); !apierrors.IsResourceExpired(err) {
			t.Errorf("after a change, got %v", err)
		}
	}
	pastTheEnd := "continue=" + h.cloud.revision.String() + "-4"
	for _, query := range []string{"limit=-1", "limit=x", "continue=x", pastTheEnd, "watch=true&timeoutSeconds=x"} {
		if err := h.request("/apis/kubevirt.io/v1/virtualmachines?" + query).Do(t.Context()).Error(); !apierrors.IsBadRequest(err) {
			t.Errorf("for %s, got %v", query, err)
		}
	}
}

func TestAnotherHarvesterNamespaceIsEmpty(t *testing.T) {
	h := startHarvester(t)
	list, err := h.request("/apis/kubevirt.io/v1/namespaces/other/virtualmachines").DoRaw(t.Context())
	if err != nil || !strings.Contains(string(list), `"items":[]`) {
		t.Errorf("got %s and %v", list, err)
	}
	if _, err := h.in("other", virtualMachines).Get(t.Context(), "a", metav1.GetOptions{}); !apierrors.IsNotFound(err) {
		t.Errorf("got %v", err)
	}
}

func TestAHarvesterWatchEndsWhenItsVersionIsOld(t *testing.T) {
	h := startHarvester(t)
	machines := h.in("default", runningMachines)
	list, err := machines.List(t.Context(), metav1.ListOptions{})
	if err != nil {
		t.Fatal(err)
	}
	start := func(version string, seconds int64) watch.Interface {
		watcher, err := machines.Watch(t.Context(), metav1.ListOptions{ResourceVersion: version, TimeoutSeconds: &seconds})
		if err != nil {
			t.Fatal(err)
		}
		return watcher
	}
	expect := func(watcher watch.Interface, want string) {
		t.Helper()
		var got []string
		for event := range watcher.ResultChan() {
			if event.Type == watch.Error {
				got = append(got, string(apierrors.ReasonForError(apierrors.FromObject(event.Object))))
			} else {
				got = append(got, string(event.Type))
			}
		}
		if strings.Join(got, " ") != want {
			t.Errorf("got %v, want %s", got, want)
		}
	}
	expect(start(list.GetResourceVersion(), 1), "")
	fromList := start(list.GetResourceVersion(), 30)
	fromStart := start("", 30)
	repairFault(t, h.cloud, noAddress)
	expect(fromList, "Expired")
	expect(fromStart, "ADDED ADDED ADDED Expired")
	expect(start(list.GetResourceVersion(), 30), "Expired")
}

func TestAnInformerFollowsHarvester(t *testing.T) {
	h := startHarvester(t)
	machines := h.in("default", runningMachines)
	informer := cache.NewSharedInformer(&cache.ListWatch{
		ListWithContextFunc: func(ctx context.Context, options metav1.ListOptions) (runtime.Object, error) {
			return machines.List(ctx, options)
		},
		WatchFuncWithContext: machines.Watch,
	}, &unstructured.Unstructured{}, 0)
	go informer.RunWithContext(t.Context())
	await := func(want ...string) {
		t.Helper()
		held := func() []string { return slices.Sorted(slices.Values(informer.GetStore().ListKeys())) }
		holdsThem := func(context.Context) (bool, error) { return slices.Equal(held(), want), nil }
		if err := wait.PollUntilContextTimeout(t.Context(), 10*time.Millisecond, time.Minute, true, holdsThem); err != nil {
			t.Fatalf("got %v, want %v", held(), want)
		}
	}
	await("default/a", "default/b", "default/c")
	h.rename("a", "d")
	await("default/b", "default/c", "default/d")
	if calls := h.unknownCalls(); len(calls) > 0 {
		t.Errorf("it did not know %v", calls)
	}
}

func TestHarvesterWordsEachFault(t *testing.T) {
	const soundA, soundB = "192.0.2.1 203.0.113.1 zone-a", "192.0.2.2 203.0.113.2 zone-a"
	const forbidden = `Forbidden: virtualmachineinstances.kubevirt.io "a" is forbidden: ` +
		`User "system:serviceaccount:default:cloud-provider" cannot get resource "virtualmachineinstances" ` +
		`in API group "kubevirt.io" in the namespace "default"`
	for _, test := range []struct {
		fault        fault
		wantA, wantB string
	}{
		{fault{Kind: refusedCredentials}, "Unauthorized: Unauthorized", "Unauthorized: Unauthorized"},
		{fault{Kind: permissionDenied, Node: "a"}, forbidden, soundB},
		{fault{Kind: throttled, Node: "a"}, "TooManyRequests: Too many requests, please try again later.", soundB},
		{fault{Kind: otherError, Node: "a", Message: "it is locked"}, "InternalError: Internal error occurred: it is locked", soundB},
		{fault{Kind: noInstance, Node: "a"}, `NotFound: virtualmachineinstances.kubevirt.io "a" not found`, soundB},
		{fault{Kind: noAddress}, "zone-a", "zone-a"},
		{fault{Kind: noPlacement, Node: "a"}, "192.0.2.1 203.0.113.1", soundB},
	} {
		t.Run(string(test.fault.Kind), func(t *testing.T) {
			h := startHarvester(t, test.fault)
			if a, b := h.describeInstance(t, "a"), h.describeInstance(t, "b"); a != test.wantA || b != test.wantB {
				t.Errorf("got %s; %s\nwant %s; %s", a, b, test.wantA, test.wantB)
			}
			repairFault(t, h.cloud, test.fault.Kind)
			if a := h.describeInstance(t, "a"); a != soundA {
				t.Errorf("after its end, got %s", a)
			}
		})
	}
}

func TestHarvesterRefusesAListAndAWatchToo(t *testing.T) {
	machines := startHarvester(t, fault{Kind: permissionDenied}).in(metav1.NamespaceAll, virtualMachines)
	_, listErr := machines.List(t.Context(), metav1.ListOptions{})
	_, watchErr := machines.Watch(t.Context(), metav1.ListOptions{})
	for verb, err := range map[string]error{"list": listErr, "watch": watchErr} {
		want := "cannot " + verb + ` resource "virtualmachines" in API group "kubevirt.io" at the cluster scope`
		if !apierrors.IsForbidden(err) || !strings.HasSuffix(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestHarvesterNotesAnUnknownCall(t *testing.T) {
	h := startHarvester(t)
	balancers := schema.GroupVersionResource{Group: "loadbalancer.harvesterhci.io", Version: "v1beta1", Resource: "loadbalancers"}
	_, getErr := h.in("default", balancers).Get(t.Context(), "web", metav1.GetOptions{})
	_, listErr := h.in("default", virtualMachines).List(t.Context(), metav1.ListOptions{LabelSelector: "a=b"})
	deleteErr := h.in("default", virtualMachines).Delete(t.Context(), "a", metav1.DeleteOptions{})
	want := []string{
		"GET /apis/loadbalancer.harvesterhci.io/v1beta1/namespaces/default/loadbalancers/web",
		"GET /apis/kubevirt.io/v1/namespaces/default/virtualmachines?labelSelector",
		"DELETE /apis/kubevirt.io/v1/namespaces/default/virtualmachines/a",
	}
	for i, err := range []error{getErr, listErr, deleteErr} {
		if err == nil || apierrors.IsNotFound(err) || !strings.HasSuffix(err.Error(), "does not know the call "+want[i]) {
			t.Errorf("got %v", err)
		}
	}
	if got := h.unknownCalls(); !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}

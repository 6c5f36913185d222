package assert_test

import (
	"context"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube"
	"github.com/ccm-repro/ccm-repro/harness/internal/lab/assert"
)

const (
	system        = "kube-system"
	uninitialized = "node.cloudprovider.kubernetes.io/uninitialized"
	cloudState    = `{"instances": {
		"node-1": {"providerID": "zork://i-1", "internalIP": "10.0.0.1", "externalIP": "203.0.113.1"},
		"node-2": {"providerID": "zork://i-2", "internalIP": "10.0.0.2", "externalIP": "203.0.113.2"}}}`
)

// cluster is the state of a fake API server and a fake cloud. A test edits its fields, and then calls connect.
type cluster struct {
	node1, node2 *corev1.Node
	ccm, dns     *appsv1.Deployment
	ccmPod       *corev1.Pod
	cni          *appsv1.DaemonSet
	database     *appsv1.StatefulSet
	installer    *batchv1.Job
	barePod      *corev1.Pod
	added        []client.Object
	removed      []client.Object
	// logs are keyed by "pod/container", with "/previous" added for the run before the last restart.
	logs     map[string]string
	cloud    string
	cloudErr error
	apiDown  bool
}

// healthyCluster has recovered in every respect.
func healthyCluster() *cluster {
	return &cluster{
		node1:  initialisedNode("1"),
		node2:  initialisedNode("2"),
		ccm:    deployment("ccm", 1),
		dns:    deployment("coredns", 2),
		ccmPod: podOf("ccm", "ccm-5d7-a"),
		cni: &appsv1.DaemonSet{
			ObjectMeta: named("cni"),
			Status:     appsv1.DaemonSetStatus{DesiredNumberScheduled: 2, UpdatedNumberScheduled: 2, NumberAvailable: 2},
		},
		database: &appsv1.StatefulSet{
			ObjectMeta: named("database"),
			Spec:       appsv1.StatefulSetSpec{Replicas: new(int32(3))},
			Status:     appsv1.StatefulSetStatus{ReadyReplicas: 3},
		},
		installer: &batchv1.Job{
			ObjectMeta: named("installer"),
			Status:     batchv1.JobStatus{Conditions: []batchv1.JobCondition{{Type: batchv1.JobComplete, Status: corev1.ConditionTrue}}},
		},
		barePod: readyPod("bare"),
		logs:    map[string]string{},
		cloud:   cloudState,
	}
}

func named(name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: system, Name: name, UID: types.UID("uid-" + name)}
}

func initialisedNode(number string) *corev1.Node {
	return &corev1.Node{
		ObjectMeta: metav1.ObjectMeta{Name: "node-" + number},
		Spec:       corev1.NodeSpec{ProviderID: "zork://i-" + number},
		Status: corev1.NodeStatus{Addresses: []corev1.NodeAddress{
			{Type: corev1.NodeInternalIP, Address: "10.0.0." + number},
			{Type: corev1.NodeExternalIP, Address: "203.0.113." + number},
		}},
	}
}

func taint(node *corev1.Node, key string) {
	node.Spec.Taints = append(node.Spec.Taints, corev1.Taint{Key: key, Effect: corev1.TaintEffectNoSchedule})
}

func deployment(name string, replicas int32) *appsv1.Deployment {
	d := &appsv1.Deployment{ObjectMeta: named(name)}
	d.Spec.Selector = &metav1.LabelSelector{MatchLabels: map[string]string{"app": name}}
	scale(d, replicas)
	return d
}

// scale leaves a Deployment fully rolled out at a new size.
func scale(d *appsv1.Deployment, replicas int32) {
	d.Spec.Replicas = &replicas
	d.Status = appsv1.DeploymentStatus{Replicas: replicas, UpdatedReplicas: replicas, AvailableReplicas: replicas}
}

func readyPod(name string) *corev1.Pod {
	return &corev1.Pod{
		ObjectMeta: named(name),
		Spec:       corev1.PodSpec{NodeName: "node-1", Containers: []corev1.Container{{Name: "main"}, {Name: "sidecar"}}},
		Status: corev1.PodStatus{
			Phase:             corev1.PodRunning,
			Conditions:        []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionTrue}},
			ContainerStatuses: []corev1.ContainerStatus{{Name: "main"}},
		},
	}
}

func podOf(deployment, name string) *corev1.Pod {
	pod := readyPod(name)
	pod.Labels = map[string]string{"app": deployment}
	pod.OwnerReferences = []metav1.OwnerReference{{Kind: "ReplicaSet", Name: deployment + "-5d7"}}
	return pod
}

func (c *cluster) add(objects ...client.Object)    { c.added = append(c.added, objects...) }
func (c *cluster) remove(objects ...client.Object) { c.removed = append(c.removed, objects...) }

// connect serves the cluster's present state to a client. A client that is connected again sees the new state.
func (c *cluster) connect(t *testing.T, to *kube.Client) {
	t.Helper()
	objects := []client.Object{c.node1, c.node2, c.ccm, c.dns, c.ccmPod, c.cni, c.database, c.installer, c.barePod}
	scheme := runtime.NewScheme()
	must(t, corev1.AddToScheme(scheme))
	must(t, appsv1.AddToScheme(scheme))
	must(t, batchv1.AddToScheme(scheme))
	builder := fake.NewClientBuilder().WithScheme(scheme)
	for _, o := range append(objects, c.added...) {
		if !slices.Contains(c.removed, o) {
			builder.WithRuntimeObjects(o.DeepCopyObject())
		}
	}
	store := builder.Build()
	typed, err := kubernetes.NewForConfig(&rest.Config{Host: "api.test", QPS: -1, Transport: inMemory{c.coreAPI(store)}})
	must(t, err)
	*to = kube.Client{Typed: typed, Objects: store}
}

func (c *cluster) checker(t *testing.T) assert.Checker {
	t.Helper()
	checker := assert.Checker{
		Client:     &kube.Client{},
		CloudState: func(context.Context) ([]byte, error) { return []byte(c.cloud), c.cloudErr },
	}
	c.connect(t, checker.Client)
	return checker
}

// inMemory answers requests without a socket, so that tests can run on synctest's clock.
type inMemory struct{ http.Handler }

func (m inMemory) RoundTrip(request *http.Request) (*http.Response, error) {
	recorder := httptest.NewRecorder()
	m.ServeHTTP(recorder, request)
	return recorder.Result(), nil
}

// coreAPI serves what the typed client asks for. Unlike client-go's fake, it applies field selectors and has logs.
func (c *cluster) coreAPI(store client.Client) http.Handler {
	api := http.NewServeMux()
	serve := func(path string, read func(*http.Request) (any, error)) {
		api.HandleFunc("GET /api/v1/"+path, func(w http.ResponseWriter, r *http.Request) {
			found, err := read(r)
			switch {
			case c.apiDown:
				w.WriteHeader(http.StatusInternalServerError)
			case err != nil:
				http.NotFound(w, r)
			default:
				w.Header().Set("Content-Type", "application/json")
				_ = json.NewEncoder(w).Encode(found) // A recorder takes every write.
			}
		})
	}
	serve("nodes", func(r *http.Request) (any, error) {
		nodes := &corev1.NodeList{}
		return nodes, store.List(r.Context(), nodes)
	})
	serve("nodes/{name}", func(r *http.Request) (any, error) {
		node := &corev1.Node{}
		return node, store.Get(r.Context(), client.ObjectKey{Name: r.PathValue("name")}, node)
	})
	serve("namespaces/{namespace}/events", func(r *http.Request) (any, error) {
		events := &corev1.EventList{}
		return events, store.List(r.Context(), events, client.InNamespace(r.PathValue("namespace")))
	})
	serve("pods", func(r *http.Request) (any, error) {
		selector := fields.ParseSelectorOrDie(r.FormValue("fieldSelector"))
		pods := &corev1.PodList{}
		err := store.List(r.Context(), pods)
		pods.Items = slices.DeleteFunc(pods.Items, func(pod corev1.Pod) bool {
			return !selector.Matches(fields.Set{"spec.nodeName": pod.Spec.NodeName, "status.phase": string(pod.Status.Phase)})
		})
		return pods, err
	})
	api.HandleFunc("GET /api/v1/namespaces/"+system+"/pods/{name}/log", c.serveLog)
	return api
}

func (c *cluster) serveLog(w http.ResponseWriter, r *http.Request) {
	key := r.PathValue("name") + "/" + r.FormValue("container")
	if r.FormValue("previous") == "true" {
		key += "/previous"
	}
	text, exists := c.logs[key]
	if !exists {
		http.Error(w, "the container is waiting to start", http.StatusBadRequest)
		return
	}
	_, _ = w.Write([]byte(text)) // A recorder takes every write.
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// expectFailure wants an error that contains a text, or no error if the text is empty.
func expectFailure(t *testing.T, err error, want string) {
	t.Helper()
	switch {
	case want == "" && err != nil:
		t.Errorf("got %q, want a pass", err)
	case want != "" && err == nil:
		t.Errorf("got a pass, want %q", want)
	case err != nil && !strings.Contains(err.Error(), want):
		t.Errorf("got %q, want %q", err, want)
	}
}

package snapshot

import (
	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/cache"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
)

// Resource is a kind of object that a snapshot lists.
type Resource struct {
	Name    string
	Kind    string
	Example runtime.Object
	client  func(kubernetes.Interface) rest.Interface
	// mayHoldCCM means that without this resource, nobody can tell that there is no CCM.
	mayHoldCCM bool
}

func core(c kubernetes.Interface) rest.Interface  { return c.CoreV1().RESTClient() }
func apps(c kubernetes.Interface) rest.Interface  { return c.AppsV1().RESTClient() }
func batch(c kubernetes.Interface) rest.Interface { return c.BatchV1().RESTClient() }

// Resources lists owners after what they own, so that an owner is never older than its pods.
var Resources = []Resource{
	{Name: "events", Kind: "Event", Example: &corev1.Event{}, client: core},
	{Name: "pods", Kind: object.Pod, Example: &corev1.Pod{}, client: core, mayHoldCCM: true},
	{Name: "replicasets", Kind: object.ReplicaSet, Example: &appsv1.ReplicaSet{}, client: apps},
	{Name: "deployments", Kind: object.Deployment, Example: &appsv1.Deployment{}, client: apps, mayHoldCCM: true},
	{Name: "daemonsets", Kind: object.DaemonSet, Example: &appsv1.DaemonSet{}, client: apps, mayHoldCCM: true},
	{Name: "statefulsets", Kind: object.StatefulSet, Example: &appsv1.StatefulSet{}, client: apps},
	{Name: "jobs", Kind: object.Job, Example: &batchv1.Job{}, client: batch},
	{Name: "services", Kind: object.Service, Example: &corev1.Service{}, client: core},
	{Name: "nodes", Kind: object.Node, Example: &corev1.Node{}, client: core},
}

// ListWatch reads the resource in one namespace, or in all if that is empty.
func (r Resource) ListWatch(client kubernetes.Interface, namespace string) *cache.ListWatch {
	return cache.NewFilteredListWatchFromClient(r.client(client), r.Name, namespace, func(options *metav1.ListOptions) {
		if r.Name == "events" {
			options.FieldSelector = "type=" + corev1.EventTypeWarning
		}
	})
}

// Namespaced reports whether the resource's objects live in namespaces.
func (r Resource) Namespaced() bool { return r.Name != "nodes" }

package object_test

import (
	"reflect"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
)

var ccm = object.Ref{Kind: object.Deployment, Namespace: "kube-system", Name: "ccm"}

func TestARefIsWrittenAndReadBack(t *testing.T) {
	for _, test := range []struct {
		ref           object.Ref
		text, kubectl string
	}{
		{ccm, "Deployment kube-system/ccm", "-n kube-system deployment/ccm"},
		{object.Ref{Kind: object.Node, Name: "node-1"}, "Node node-1", "node/node-1"},
	} {
		if got := test.ref.String(); got != test.text {
			t.Errorf("got %q, want %q", got, test.text)
		}
		if got := strings.Join(test.ref.KubectlArgs(), " "); got != test.kubectl {
			t.Errorf("got %q, want %q", got, test.kubectl)
		}
		if got, err := object.Parse(test.text); got != test.ref {
			t.Errorf("%q: got %+v and %v", test.text, got, err)
		}
	}
}

func TestParseRefusesOtherForms(t *testing.T) {
	for _, text := range []string{"", "Node", "node a", "deployment/ccm", "Pod a/b/c", "Pod a/", "Pod /a", "Pod a b"} {
		if got, err := object.Parse(text); err == nil {
			t.Errorf("%q was read as %+v", text, got)
		}
	}
}

func TestPodSpecPointsIntoTheObject(t *testing.T) {
	kinds := []runtime.Object{
		&corev1.Pod{},
		&appsv1.Deployment{},
		&appsv1.DaemonSet{},
		&appsv1.StatefulSet{},
		&appsv1.ReplicaSet{},
		&batchv1.Job{},
	}
	for _, o := range kinds {
		object.PodSpec(o).NodeName = "a"
		if object.PodSpec(o).NodeName != "a" {
			t.Errorf("%T was not edited", o)
		}
	}
	if got := object.PodSpec(&corev1.Service{}); got != nil {
		t.Errorf("a Service has %v", got)
	}
}

func TestContainersAndTheirFields(t *testing.T) {
	spec := &corev1.PodSpec{
		InitContainers: []corev1.Container{{Name: "init"}},
		Containers:     []corev1.Container{{Name: "proxy"}, {Name: "ccm"}},
	}
	all := object.Containers(spec)
	if len(all) != 3 || all[0] != &spec.InitContainers[0] || all[2] != &spec.Containers[1] {
		t.Errorf("got %v", all)
	}
	for _, test := range []struct{ got, want object.Field }{
		{object.ContainerField(spec, "ccm", "args", 0), object.Field{"containers", 1, "args", 0}},
		{object.ContainerField(spec, "init"), object.Field{"initContainers", 0}},
		{object.ContainerField(spec, "absent", "args"), nil},
		{ccm.InPodSpec("volumes"), object.Field{"spec", "template", "spec", "volumes"}},
		{object.Ref{Kind: object.Pod}.InPodSpec("volumes"), object.Field{"spec", "volumes"}},
	} {
		if !reflect.DeepEqual(test.got, test.want) {
			t.Errorf("got %v, want %v", test.got, test.want)
		}
	}
}

func TestAPatchNamesItsObject(t *testing.T) {
	fields := map[string]any{"metadata": map[string]any{"labels": nil}}
	const want = `{"apiVersion":"apps/v1","kind":"Deployment","metadata":{"labels":null,"name":"ccm","namespace":"kube-system"}}`
	if got := ccm.Patch("apps/v1", fields); string(got) != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if len(fields) != 1 {
		t.Errorf("the fields became %v", fields)
	}
}

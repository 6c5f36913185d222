package source_test

import (
	"encoding/json"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/source"
)

var (
	ccm       = object.Ref{Kind: object.Deployment, Namespace: "kube-system", Name: "ccm"}
	ofRelease = map[string]string{"meta.helm.sh/release-name": "zork", "meta.helm.sh/release-namespace": "kube-system"}
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func clusterWith(objects ...client.Object) *kube.Client {
	return &kube.Client{Objects: fake.NewClientBuilder().WithObjects(objects...).Build()}
}

func deployment(annotations map[string]string, args ...string) *appsv1.Deployment {
	d := &appsv1.Deployment{ObjectMeta: metav1.ObjectMeta{Namespace: ccm.Namespace, Name: ccm.Name, Annotations: annotations}}
	d.Spec.Template.Spec = corev1.PodSpec{DNSPolicy: corev1.DNSClusterFirst, Containers: []corev1.Container{{Name: "ccm", Args: args}}}
	return d
}

func useNodeDNS(spec *corev1.PodSpec) { spec.DNSPolicy = corev1.DNSDefault }

func advise(t *testing.T, c *kube.Client, before *appsv1.Deployment, fix func(*corev1.PodSpec), inputs source.Inputs) *source.Advice {
	after := before.DeepCopy()
	fix(&after.Spec.Template.Spec)
	patch := json.RawMessage(must(client.StrategicMergeFrom(before).Data(after)))
	changes := []source.Change{{Object: ccm, Before: before, After: after, Patch: patch}}
	return source.Advise(t.Context(), c, source.OwnerOf(t.Context(), c, before), changes, inputs)
}

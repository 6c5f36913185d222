package source

import (
	"cmp"
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube"
)

const helmControllerAPI = "helm.cattle.io/v1"

// findHelmChart returns the namespace of the HelmChart that installs a release, which is empty if there is none.
// What a HelmChart installs looks like any other release. The usual place comes first, because it needs no right to list.
func findHelmChart(ctx context.Context, c *kube.Client, release, releaseNamespace string) (string, error) {
	installsRelease := func(chart *unstructured.Unstructured) bool {
		spec, _ := chart.Object["spec"].(map[string]any)
		target := cmp.Or(textOf(spec, "targetNamespace"), chart.GetNamespace())
		return chart.GetName() == release && (target == releaseNamespace || releaseNamespace == "")
	}
	usual, err := getHelmControllerObject(ctx, c, "HelmChart", client.ObjectKey{Namespace: metav1.NamespaceSystem, Name: release})
	if err == nil && installsRelease(usual) {
		return usual.GetNamespace(), nil
	}
	all := &unstructured.UnstructuredList{Object: map[string]any{"apiVersion": helmControllerAPI, "kind": "HelmChartList"}}
	if err := c.Objects.List(ctx, all); err != nil {
		return "", err
	}
	for i := range all.Items {
		if installsRelease(&all.Items[i]) {
			return all.Items[i].GetNamespace(), nil
		}
	}
	return "", nil
}

func getHelmControllerObject(ctx context.Context, c *kube.Client, kind string, key client.ObjectKey) (*unstructured.Unstructured, error) {
	found := &unstructured.Unstructured{Object: map[string]any{"apiVersion": helmControllerAPI, "kind": kind}}
	return found, c.Objects.Get(ctx, key, found)
}

// helmChartKey names the owner's HelmChart, and its HelmChartConfig too.
func (o Owner) helmChartKey() client.ObjectKey {
	return client.ObjectKey{Namespace: cmp.Or(o.helmChartNamespace, metav1.NamespaceSystem), Name: o.Name}
}

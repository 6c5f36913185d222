package remedy

import (
	"context"
	"maps"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
)

const helmReleaseKey = "meta.helm.sh/release-name"

// managerKeys are the labels and annotations that name the tool which manages an object.
// The outermost tool comes first, because Flux and Argo CD install through Helm.
var managerKeys = []struct{ key, manager string }{
	{"helm.toolkit.fluxcd.io/name", "the Flux HelmRelease"},
	{"kustomize.toolkit.fluxcd.io/name", "the Flux Kustomization"},
	{"argocd.argoproj.io/tracking-id", "the Argo CD Application"},
	{"argocd.argoproj.io/instance", "the Argo CD Application"},
	{"helmcharts.helm.cattle.io/chart", "the k3s or RKE2 HelmChart"},
	{"objectset.rio.cattle.io/owner-name", "the k3s or RKE2 add-on"},
	{helmReleaseKey, "the Helm release"},
}

// managedBy names the tool that manages an object and would revert a change to it, or returns "".
func managedBy(ctx context.Context, c *kube.Client, o client.Object) string {
	metadata := map[string]string{}
	maps.Copy(metadata, o.GetLabels())
	maps.Copy(metadata, o.GetAnnotations())
	helmRelease := metadata[helmReleaseKey]
	if isHelmChart(ctx, c, helmRelease) {
		return "the k3s or RKE2 HelmChart " + helmRelease
	}
	for _, known := range managerKeys {
		name, _, _ := strings.Cut(metadata[known.key], ":")
		if name != "" {
			return known.manager + " " + name
		}
	}
	owner := metav1.GetControllerOf(o)
	if owner != nil && owner.Kind != object.Node {
		return "the " + owner.Kind + " " + owner.Name
	}
	if metadata["app.kubernetes.io/managed-by"] == "Helm" {
		return "Helm"
	}
	return ""
}

// isHelmChart looks for the HelmChart object itself, because what it installs looks like any other Helm release.
func isHelmChart(ctx context.Context, c *kube.Client, helmRelease string) bool {
	if helmRelease == "" {
		return false
	}
	chart := &unstructured.Unstructured{Object: map[string]any{"apiVersion": "helm.cattle.io/v1", "kind": "HelmChart"}}
	err := c.Objects.Get(ctx, client.ObjectKey{Namespace: metav1.NamespaceSystem, Name: helmRelease}, chart)
	return err == nil
}

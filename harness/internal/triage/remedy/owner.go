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

// ownerOf names the tool that keeps an object in line with a source of its own, or "".
func ownerOf(ctx context.Context, c *kube.Client, o client.Object) string {
	marks := map[string]string{}
	maps.Copy(marks, o.GetLabels())
	maps.Copy(marks, o.GetAnnotations())
	release := marks["meta.helm.sh/release-name"]
	if isHelmChart(ctx, c, release) {
		return "the k3s or RKE2 HelmChart " + release
	}
	// The outermost tool comes first: Flux and Argo CD install through Helm.
	for _, known := range []struct{ mark, owner string }{
		{"helm.toolkit.fluxcd.io/name", "the Flux HelmRelease"},
		{"kustomize.toolkit.fluxcd.io/name", "the Flux Kustomization"},
		{"argocd.argoproj.io/tracking-id", "the Argo CD Application"},
		{"argocd.argoproj.io/instance", "the Argo CD Application"},
		{"helmcharts.helm.cattle.io/chart", "the k3s or RKE2 HelmChart"},
		{"objectset.rio.cattle.io/owner-name", "the k3s or RKE2 add-on"},
		{"meta.helm.sh/release-name", "the Helm release"},
	} {
		if name, _, _ := strings.Cut(marks[known.mark], ":"); name != "" {
			return known.owner + " " + name
		}
	}
	if owner := metav1.GetControllerOf(o); owner != nil && owner.Kind != object.Node {
		return "the " + owner.Kind + " " + owner.Name
	}
	if marks["app.kubernetes.io/managed-by"] == "Helm" {
		return "Helm"
	}
	return ""
}

// What a HelmChart installs looks like any Helm release, so the chart itself is looked for.
func isHelmChart(ctx context.Context, c *kube.Client, release string) bool {
	chart := &unstructured.Unstructured{Object: map[string]any{"apiVersion": "helm.cattle.io/v1", "kind": "HelmChart"}}
	return release != "" && c.Objects.Get(ctx, client.ObjectKey{Namespace: metav1.NamespaceSystem, Name: release}, chart) == nil
}

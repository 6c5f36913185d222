package source

import (
	"cmp"
	"context"
	"maps"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
)

// Tool is the kind of thing that manages an object.
type Tool string

// The tools that are known by name. An operator's kind is a Tool too.
const (
	HelmRelease       Tool = "Helm release"
	HelmChart         Tool = "k3s or RKE2 HelmChart"
	AddOn             Tool = "k3s or RKE2 add-on"
	FluxHelmRelease   Tool = "Flux HelmRelease"
	FluxKustomization Tool = "Flux Kustomization"
	ArgoApplication   Tool = "Argo CD Application"
	// HelmTemplate has rendered the object, and something that left no mark has applied it.
	HelmTemplate Tool = "Helm"
)

const helmReleaseKey = "meta.helm.sh/release-name"

// managerKeys are the labels and annotations that name the tool which manages an object.
// The outermost tool comes first, because Flux and Argo CD install through Helm.
var managerKeys = []struct {
	key  string
	tool Tool
}{
	{"helm.toolkit.fluxcd.io/name", FluxHelmRelease},
	{"kustomize.toolkit.fluxcd.io/name", FluxKustomization},
	{"argocd.argoproj.io/tracking-id", ArgoApplication},
	{"argocd.argoproj.io/instance", ArgoApplication},
	{"helmcharts.helm.cattle.io/chart", HelmChart},
	{"objectset.rio.cattle.io/owner-name", AddOn},
	{helmReleaseKey, HelmRelease},
}

// Owner is what manages an object and would revert a change to it. The zero value means that nothing does.
type Owner struct {
	Tool Tool
	Name string

	// release and namespace are those of the Helm release, if there is one. Flux may keep its record in fluxNamespace.
	release, namespace, fluxNamespace string
}

// String names the owner in a sentence.
func (o Owner) String() string {
	if o.Name == "" {
		return string(o.Tool)
	}
	return "the " + string(o.Tool) + " " + o.Name
}

// OwnerOf finds an object's owner.
func OwnerOf(ctx context.Context, c *kube.Client, o client.Object) Owner {
	metadata := map[string]string{}
	maps.Copy(metadata, o.GetLabels())
	maps.Copy(metadata, o.GetAnnotations())
	owner := Owner{
		release:       metadata[helmReleaseKey],
		namespace:     metadata["meta.helm.sh/release-namespace"],
		fluxNamespace: metadata["helm.toolkit.fluxcd.io/namespace"],
	}
	named := func(tool Tool, name string) Owner {
		owner.Tool = tool
		owner.Name = name
		owner.namespace = cmp.Or(owner.namespace, o.GetNamespace())
		return owner
	}
	if isHelmChart(ctx, c, owner.release) {
		return named(HelmChart, owner.release)
	}
	for _, known := range managerKeys {
		name, _, _ := strings.Cut(metadata[known.key], ":")
		if name != "" {
			return named(known.tool, name)
		}
	}
	controller := metav1.GetControllerOf(o)
	if controller != nil && controller.Kind != object.Node {
		return named(Tool(controller.Kind), controller.Name)
	}
	if metadata["app.kubernetes.io/managed-by"] == "Helm" {
		return named(HelmTemplate, "")
	}
	return Owner{}
}

// isHelmChart looks for the HelmChart object itself, because what it installs looks like any other Helm release.
func isHelmChart(ctx context.Context, c *kube.Client, helmRelease string) bool {
	if helmRelease == "" {
		return false
	}
	_, err := getHelmControllerObject(ctx, c, "HelmChart", helmRelease)
	return err == nil
}

func getHelmControllerObject(ctx context.Context, c *kube.Client, kind, name string) (*unstructured.Unstructured, error) {
	found := &unstructured.Unstructured{Object: map[string]any{"apiVersion": helmControllerAPI, "kind": kind}}
	return found, c.Objects.Get(ctx, client.ObjectKey{Namespace: metav1.NamespaceSystem, Name: name}, found)
}

// keepsRecord reports whether the owner installs with Helm itself. Argo CD only renders.
func (o Owner) keepsRecord() bool {
	return o.release != "" && (o.Tool == HelmRelease || o.Tool == HelmChart || o.Tool == FluxHelmRelease)
}

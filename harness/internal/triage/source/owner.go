package source

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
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
	// FleetBundle goes by its release, because no object has the bundle's name.
	FleetBundle Tool = "Fleet bundle of the release"
	// HelmTemplate has rendered the object, and something that left no mark has applied it.
	HelmTemplate Tool = "Helm"
)

const (
	helmReleaseKey = "meta.helm.sh/release-name"
	addOnKey       = "objectset.rio.cattle.io/owner-name"
)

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
	{addOnKey, AddOn},
	{helmReleaseKey, HelmRelease},
}

// Owner is what manages an object and would revert a change to it. The zero value means that nothing does.
type Owner struct {
	Tool Tool
	Name string

	// release and namespace are those of the Helm release, if there is one. Flux may keep its record in fluxNamespace.
	release, namespace, fluxNamespace string
	// helmChartNamespace is that of a HelmChart that was found. helmChartsAreHidden means that the search for one was refused.
	helmChartNamespace  string
	helmChartsAreHidden bool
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
	if owner.release != "" {
		namespace, err := findHelmChart(ctx, c, owner.release, cmp.Or(owner.namespace, o.GetNamespace()))
		owner.helmChartNamespace = namespace
		owner.helmChartsAreHidden = apierrors.IsForbidden(err)
	}
	if owner.helmChartNamespace != "" {
		return named(HelmChart, owner.release)
	}
	// k3s marks an add-on in the same way, but also names an owner.
	isOfFleet := metadata["objectset.rio.cattle.io/id"] != "" && metadata[addOnKey] == ""
	if owner.release != "" && isOfFleet {
		return named(FleetBundle, owner.release)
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

// keepsRecord reports whether the owner installs with Helm itself. Argo CD only renders.
func (o Owner) keepsRecord() bool {
	return o.release != "" && slices.Contains([]Tool{HelmRelease, HelmChart, FluxHelmRelease, FleetBundle}, o.Tool)
}

package source

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/ccm-repro/ccm-repro/harness/internal/lists"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/chartvalues"
)

const differsFromRender = "There the release differs from a render of its chart, " +
	"as after a post-renderer, or where a template asks the cluster."

// instruct says how the owner takes the settings.
func (a *adviser) instruct(ctx context.Context, differences chartvalues.Differences, drifted drift) {
	switch {
	case len(a.advice.Settings) == 0:
		a.advice.Instruction = "Its values need no change, because they give this already. The object was edited after it was installed."
	case a.owner.Tool == HelmRelease && a.record != nil:
		a.instructHelm(differences, drifted)
	case a.owner.Tool == HelmChart:
		a.instructHelmChart(ctx)
		if effects := differences.Effects(); len(effects) > 0 {
			a.note("Any upgrade may also %s. %s", strings.Join(effects, ", and "), differsFromRender)
		}
	case a.owner.Tool == FluxHelmRelease:
		a.advice.Instruction = "Commit this to spec.values of the HelmRelease, beside what is there."
	case a.owner.Tool == FleetBundle:
		a.advice.Instruction = "Commit this to helm.values in the bundle's fleet.yaml, beside what is there."
	case a.owner.Tool == ArgoApplication:
		a.advice.Instruction = "Commit this to the Application's file of values, or to its helm.valuesObject, beside what is there."
	default:
		a.advice.Instruction = "Put this into the values that you install it with, beside what is there."
	}
}

// instructHelmChart gives a whole HelmChartConfig only if there is none, because to apply it would replace that one's values.
func (a *adviser) instructHelmChart(ctx context.Context) {
	name := a.owner.Name
	key := a.owner.helmChartKey()
	config, err := getHelmControllerObject(ctx, a.client, "HelmChartConfig", key)
	kubectl := strings.Join(slices.Concat([]string{"kubectl"}, a.KubectlFlags), " ")
	edit := fmt.Sprintf("%s -n %s edit helmchartconfig %s", kubectl, key.Namespace, shellescape.Quote(name))
	_, ownEdits := chartvalues.Overlay(a.advice.Settings)
	overridden := a.overriddenBySet(ctx)
	switch {
	case len(overridden) > 0:
		a.advice.Instruction = "Make this change in the HelmChart itself. Its spec.set has " +
			lists.Join(overridden, "and") + ", which no HelmChartConfig overrides."
		return
	case len(ownEdits) > 0:
		a.advice.Instruction = "Make this change where these values are set now, in the HelmChart or in its HelmChartConfig."
	case apierrors.IsNotFound(err):
		a.advice.Instruction = "Apply this HelmChartConfig, or put it in a server's folder of manifests."
		a.advice.Manifest = helmChartConfig(key, a.advice.Values)
	case err != nil:
		a.advice.Instruction = "Merge this into spec.valuesContent of the HelmChartConfig " + name + ", or create that if there is none."
		a.note("repro could not read whether that HelmChartConfig exists. If it does, keep its other values: %s", edit)
	default:
		a.advice.Instruction = fmt.Sprintf("Merge this into %s of the HelmChartConfig %s, and keep its other values.",
			lastValuesField(config), name)
		a.note("If a file in a server's folder of manifests or Rancher's chartValues make that object, edit it there. Otherwise: %s", edit)
	}
	if a.record != nil && a.record.usesServerSideApply() {
		a.note("If the chart's Job later reports a conflict with \"repro\", set spec.forceConflicts in the HelmChartConfig.")
	}
}

// lastValuesField names the field of a HelmChartConfig whose values win over its others.
func lastValuesField(config *unstructured.Unstructured) string {
	spec, _ := config.Object["spec"].(map[string]any)
	switch {
	case spec["valuesSecrets"] != nil:
		return "the last of the spec.valuesSecrets"
	case spec["values"] != nil:
		return "spec.values"
	}
	return "spec.valuesContent"
}

// overriddenBySet returns the keys of the HelmChart's spec.set that would win over a setting.
func (a *adviser) overriddenBySet(ctx context.Context) []string {
	chart, err := getHelmControllerObject(ctx, a.client, "HelmChart", a.owner.helmChartKey())
	if err != nil {
		return nil
	}
	spec, _ := chart.Object["spec"].(map[string]any)
	set, _ := spec["set"].(map[string]any)
	isWithin := func(inner, outer string) bool {
		return inner == outer || strings.HasPrefix(inner, outer+".") || strings.HasPrefix(inner, outer+"[")
	}
	var keys []string
	for key := range set {
		overlaps := func(s chartvalues.Setting) bool { return isWithin(key, s.Key()) || isWithin(s.Key(), key) }
		if slices.ContainsFunc(a.advice.Settings, overlaps) {
			keys = append(keys, key)
		}
	}
	slices.Sort(keys)
	return keys
}

func helmChartConfig(key client.ObjectKey, values chartvalues.Values) string {
	content, _ := yaml.Marshal(values) // It came from JSON.
	manifest, _ := yaml.Marshal(map[string]any{
		"apiVersion": helmControllerAPI,
		"kind":       "HelmChartConfig",
		"metadata":   map[string]any{"name": key.Name, "namespace": key.Namespace},
		"spec":       map[string]any{"valuesContent": string(content)},
	})
	return string(manifest)
}

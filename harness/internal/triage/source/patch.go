package source

import (
	"encoding/json"
	"strings"

	"k8s.io/client-go/kubernetes/scheme"
	"sigs.k8s.io/controller-runtime/pkg/client/apiutil"
	"sigs.k8s.io/yaml"

	"github.com/ccm-repro/ccm-repro/harness/internal/triage/redact"
)

// patchPlaces say where the owners that take patches keep them.
var patchPlaces = map[Tool]string{
	FluxHelmRelease:   "spec.postRenderers[].kustomize.patches of the HelmRelease",
	FluxKustomization: "the patches of its kustomization, or make the change in the manifest itself",
	FleetBundle:       "the patches of a kustomization in the bundle, or make the change in the manifest or the template itself",
	ArgoApplication:   "the patches of its kustomization, or make the change in the manifest or the template itself",
}

// instructPatch gives the patches whole, as kustomize takes them, if each change has one.
func (a *adviser) instructPatch() {
	place := patchPlaces[a.owner.Tool]
	if place == "" {
		return
	}
	var documents []string
	for _, change := range a.changes {
		var fields map[string]any
		kind, err := apiutil.GVKForObject(change.After, scheme.Scheme)
		if err != nil || json.Unmarshal(change.Patch, &fields) != nil {
			return
		}
		text, _ := yaml.JSONToYAML(change.Object.Patch(kind.GroupVersion().String(), fields)) // It is JSON.
		documents = append(documents, string(text))
		if change.Redacted {
			a.note("Take care: %s.", redact.PatchWarning)
		}
	}
	a.advice.Instruction = "Commit this patch to " + place + "."
	a.advice.Manifest = strings.Join(documents, "---\n")
}

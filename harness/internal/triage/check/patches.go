package check

import (
	"cmp"
	"context"
	"encoding/json"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/check/manifest"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/redact"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/remedy"
)

// redactedSuffix ends the summary of a fix whose patch has lost a credential.
const redactedSuffix = " (" + redact.PatchWarning + ")"

// addPatches gives each cause the patch of its fix, where it has one. A patch builds on those of the causes before it.
func addPatches(ctx context.Context, objects []manifest.Object, causes []cause.Cause, options Options) {
	inputs := options.remedyInputs()
	patched := map[object.Ref]client.Object{}
	namesNamespace := map[object.Ref]bool{}
	for _, o := range objects {
		patched[o.Ref], _ = o.Typed.(client.Object)
		namesNamespace[o.Ref] = namesNamespace[o.Ref] || o.NamesNamespace()
	}
	for i := range causes {
		c := &causes[i]
		patched[c.Object] = remedy.PatchManifest(ctx, patched[c.Object], c, inputs)
		// kustomize would not find an object by a namespace that it was not written with.
		if !namesNamespace[cmp.Or(c.Detail.FieldIn, c.Object)] {
			c.Patch = withoutNamespace(c.Patch)
		}
	}
}

func (o Options) remedyInputs() remedy.Inputs {
	inputs := remedy.Inputs{KeepsSelector: o.keepsSelector}
	if !o.CheckImages {
		inputs.RegistryMirror = remedy.NoRegistry
	}
	return inputs
}

func withoutNamespace(patch json.RawMessage) json.RawMessage {
	var fields map[string]any
	if err := json.Unmarshal(patch, &fields); err != nil {
		return patch
	}
	unstructured.RemoveNestedField(fields, "metadata", "namespace")
	patch, _ = json.Marshal(fields) // It came from JSON.
	return patch
}

// redactPatches is needed because a patch repeats a whole list of arguments to change one.
func redactPatches(objects []runtime.Object, causes []cause.Cause) {
	if len(causes) == 0 {
		return
	}
	r := redact.ForObjects(objects...)
	for i := range causes {
		c := &causes[i]
		if len(c.Patch) == 0 {
			continue
		}
		// Making the patch has reworded the fix.
		fix := &c.Fixes[0]
		fix.Summary = r.Text(fix.Summary)
		patch, changed := r.Patch(c.Patch)
		c.Patch = patch
		if changed {
			fix.Summary += redactedSuffix
		}
	}
}

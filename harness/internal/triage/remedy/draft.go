package remedy

import (
	"cmp"
	"context"
	"encoding/json"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
)

// PatchManifest works a cause's best fix out against a manifest, with no cluster. It sets the cause's patch and
// returns the patched workload. Where the fix takes something that only a person knows, it changes nothing.
func PatchManifest(ctx context.Context, workload client.Object, found *cause.Cause, inputs Inputs) client.Object {
	if len(found.Fixes) == 0 || found.Fixes[0].ID == cause.Manual {
		return workload
	}
	e := &edit{inputs: inputs, cause: *found, workload: clone(workload)}
	e.spec = object.PodSpec(e.workload)
	var err error
	switch id := found.Fixes[0].ID; id {
	case cause.SupplyFile: // The Secret is the installer's to create.
		_, err = e.mountFromSecret()
	case cause.MatchNodeLabels:
		selectByPresence(e)
		err = matchNodeLabels(ctx, e)
	default:
		err = fixers[id](ctx, e)
	}
	if err != nil {
		return workload
	}
	var fields map[string]any
	if patch, err := readablePatch(workload, e.workload); err != nil || json.Unmarshal(patch, &fields) != nil || len(fields) == 0 {
		return workload
	}
	found.Fixes[0].Summary = cmp.Or(e.summary, found.Fixes[0].Summary)
	found.Patch = found.Object.Patch(workload.GetObjectKind().GroupVersionKind().GroupVersion().String(), fields)
	return e.workload
}

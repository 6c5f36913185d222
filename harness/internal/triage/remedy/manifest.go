package remedy

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
)

// PatchManifest applies a cause's best fix to a copy of a manifest's workload, without a cluster. It sets the cause's patch
// and returns the copy. If the fix needs an input that was not given, or has a risk, it returns the workload unchanged.
func PatchManifest(ctx context.Context, workload client.Object, found *cause.Cause, inputs Inputs) client.Object {
	if len(found.Fixes) == 0 || found.Fixes[0].ID == cause.Manual {
		return workload
	}
	fix := &found.Fixes[0]
	if fix.Risk != "" || object.PodSpec(workload) == nil {
		return workload
	}
	e := newEdit(workload, *found, inputs)
	if err := e.fixManifest(ctx, fix.ID); err != nil {
		if !errors.Is(err, errMissingInput) && !errors.Is(err, errNoRegistry) {
			found.Fixes = slices.Concat([]cause.Fix{byHand(*fix, []string{whyByHand(workload, err)})}, found.Fixes[1:])
		}
		return workload
	}
	patch, err := readablePatch(workload, e.workload)
	if err != nil {
		return workload
	}
	var fields map[string]any
	err = json.Unmarshal(patch, &fields)
	if err != nil || len(fields) == 0 {
		return workload
	}
	groupVersion := workload.GetObjectKind().GroupVersionKind().GroupVersion()
	fix.Summary = cmp.Or(e.summary, fix.Summary)
	found.Patch = found.Object.Patch(groupVersion.String(), fields)
	return e.workload
}

func (e *edit) fixManifest(ctx context.Context, id cause.FixID) error {
	switch id {
	case cause.SupplyFile: // The installer has to create the Secret.
		_, err := e.mountFromSecret()
		return err
	case cause.MatchNodeLabels:
		if !e.inputs.KeepsSelector {
			selectByLabelKey(e)
		}
		return matchNodeLabels(ctx, e)
	}
	return fixers[id](ctx, e)
}

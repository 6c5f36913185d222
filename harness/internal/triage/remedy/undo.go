package remedy

import (
	"encoding/json"
	"errors"
	"fmt"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
)

const undoVersion = "ccm-repro/undo/v1"

// Undo is the content of an undo file: the steps that revert one fix. It holds no Secret's data.
type Undo struct {
	APIVersion string      `json:"apiVersion"`
	Server     string      `json:"server"`
	Fix        cause.FixID `json:"fix"`
	Steps      []UndoStep  `json:"steps"`
}

// UndoStep restores one object.
type UndoStep struct {
	Object object.Ref `json:"object"`
	Action Action     `json:"action"`
	// Scope is what the digests cover. If it is set, the patch is a JSON merge patch, and else a strategic one.
	Scope Scope `json:"scope,omitzero"`
	// Data is the patch, or the object to recreate.
	Data json.RawMessage `json:"data,omitempty"`
	// Before and After digest the object's content around the fix. Empty means that it did not exist.
	Before string `json:"before"`
	After  string `json:"after"`
}

// ParseUndo reads an undo file.
func ParseUndo(content []byte) (Undo, error) {
	var undo Undo
	// A later version may have another shape, and the decoder reads on past a field that does not fit.
	err := json.Unmarshal(content, &undo)
	isOtherVersion := undo.APIVersion != "" && undo.APIVersion != undoVersion
	if err != nil && !isOtherVersion {
		return undo, fmt.Errorf("this is not an undo file, or not a whole one: %w", err)
	}
	if undo.APIVersion != undoVersion {
		const advice = "give a file that 'repro fix --apply' wrote, or upgrade repro"
		return undo, fmt.Errorf("its apiVersion is %q, and this repro reads %s: %s", undo.APIVersion, undoVersion, advice)
	}
	if len(undo.Steps) == 0 {
		return undo, errors.New("it has no steps, so it is not as 'repro fix --apply' wrote it")
	}
	for i, step := range undo.Steps {
		if !step.isValid() {
			return undo, fmt.Errorf("step %d is damaged, so it is not as 'repro fix --apply' wrote it", i+1)
		}
	}
	return undo, nil
}

func (step UndoStep) isValid() bool {
	namesObject := kube.Empty(step.Object.Kind) != nil && step.Object.Name != ""
	if !namesObject || step.After == "" {
		return false
	}
	switch step.Action {
	case Delete:
		return true
	case Patch, Recreate:
		return len(step.Data) > 0
	}
	return false
}

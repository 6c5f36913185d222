package remedy

import (
	"encoding/json"
	"fmt"
	"maps"
	"strings"

	udiff "github.com/aymanbagabas/go-udiff"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/redact"
)

// Action is how a change reaches the cluster.
type Action string

// The actions. A pod or a Job is recreated, because its containers cannot be patched.
const (
	Create   Action = "create"
	Patch    Action = "patch"
	Recreate Action = "recreate"
	Delete   Action = "delete"
)

func needsRecreating(ref object.Ref) bool { return ref.Kind == object.Pod || ref.Kind == object.Job }

// Change is what a fix does to one object.
type Change struct {
	Object object.Ref `json:"object"`
	Action Action     `json:"action"`
	Diff   string     `json:"diff"`
	// Patch is to carry to the object's source. It is a strategic merge patch for a workload's spec, and else a JSON merge patch.
	Patch json.RawMessage `json:"patch,omitempty"`
	// Redacted means that Patch has lost a credential, and must not be applied as it is.
	Redacted bool `json:"redacted,omitempty"`
	// Owner is a tool that would revert the change, for an object other than the cause's workload.
	Owner string `json:"owner,omitempty"`

	before, after client.Object // before is nil for Create
	// isInNewNamespace means that an earlier change of the fix creates the object's namespace.
	isInNewNamespace bool
	scope            Scope
}

func newChange(ref object.Ref, before, after client.Object) (Change, error) {
	change := Change{Object: ref, Action: Create, before: before, after: after}
	if before != nil {
		change.Action = Patch
	}
	redactor := redact.ForObjects(before, after)
	if before != nil && object.PodSpec(after) != nil {
		if needsRecreating(ref) {
			change.Action = Recreate
		}
		patch, err := readablePatch(before, after)
		if err != nil {
			return Change{}, err
		}
		change.Patch, change.Redacted = redactor.Patch(patch)
	}
	oldText := renderForDiff(redactor, before)
	newText := renderForDiff(redactor, after)
	change.Diff = udiff.Unified(ref.String(), ref.String(), oldText, newText)
	return change, nil
}

// readablePatch returns a strategic merge patch without the redundant directives, which kustomize does not know.
func readablePatch(before, after client.Object) ([]byte, error) {
	encoded, err := client.StrategicMergeFrom(before).Data(after)
	if err != nil {
		return nil, err
	}
	var patch any
	if err := json.Unmarshal(encoded, &patch); err != nil {
		return nil, err
	}
	dropDirectives(patch)
	return json.Marshal(patch)
}

func dropDirectives(value any) {
	switch value := value.(type) {
	case map[string]any:
		maps.DeleteFunc(value, func(key string, child any) bool {
			dropDirectives(child)
			return strings.HasPrefix(key, "$setElementOrder/") || key == "$retainKeys"
		})
	case []any:
		for _, item := range value {
			dropDirectives(item)
		}
	}
}

// renderForDiff returns an object's content as redacted YAML. The values of a Secret or a ConfigMap may be
// credentials, so only their sizes are shown.
func renderForDiff(r *redact.Redactor, o client.Object) string {
	if o == nil {
		return ""
	}
	redacted := clone(o)
	r.Object(redacted)
	shown := content(redacted)
	if data := kube.Data(o); data != nil {
		sizes := map[string]any{}
		for key, value := range data {
			sizes[key] = fmt.Sprintf("(%d bytes)", len(value))
		}
		shown = map[string]any{"data": sizes}
	}
	text, _ := yaml.Marshal(shown) // It came from JSON.
	return string(text)
}

package remedy

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"

	udiff "github.com/aymanbagabas/go-udiff"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/redact"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/source"
)

// change records a change to an object other than the cause's workload. For a creation, before is nil. The objects may be
// of any kind, typed or unstructured. Changes are made in the order of the calls, and before that of the workload.
// Each is first tried in a dry run, so none may rely on a kind that an earlier one creates. For a new namespace, see create.
func (e *edit) change(before, after client.Object) error {
	ref, after, err := kube.Normalize(after)
	if err != nil {
		return err
	}
	var change Change
	if before == nil {
		change, err = newCreation(ref, after)
	} else {
		change, err = newUpdate(ref, before, after)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", ref, err)
	}
	if change.Diff != "" {
		e.otherChanges = append(e.otherChanges, change)
	}
	return nil
}

func newCreation(ref object.Ref, o client.Object) (Change, error) {
	if isWorkloadOrConfig(o) {
		return newChange(ref, nil, o)
	}
	metadata := map[string]any{"name": ref.Name}
	if len(o.GetLabels()) > 0 {
		metadata["labels"] = o.GetLabels()
	}
	shown := topLevelFields(o)
	shown["metadata"] = metadata
	diff := udiff.Unified(ref.String(), ref.String(), "", renderFields(redact.ForObjects(o), shown))
	return Change{Object: ref, Action: Create, Diff: diff, after: o}, nil
}

func newUpdate(ref object.Ref, before, after client.Object) (Change, error) {
	_, before, err := kube.Normalize(before)
	if err != nil {
		return Change{}, err
	}
	scope := scopeOf(before, after)
	if kube.Data(before) != nil && !onlyAddsKeys(before, after) {
		return Change{}, errOnlyAddsKeys
	}
	if scope.isEmpty() {
		return Change{}, nil
	}
	if isWorkloadOrConfig(after) && !scope.hasMetadata() {
		return newChange(ref, before, after)
	}
	patch, err := scope.patch(before, after)
	if err != nil {
		return Change{}, err
	}
	redactor := redact.ForObjects(before, after)
	change := Change{Object: ref, Action: Patch, before: before, after: after, scope: scope}
	change.Patch, change.Redacted = redactor.Patch(patch)
	oldText := renderFields(redactor, scope.of(before))
	newText := renderFields(redactor, scope.of(after))
	change.Diff = udiff.Unified(ref.String(), ref.String(), oldText, newText)
	return change, nil
}

var errOnlyAddsKeys = errors.New("a fix may only add keys to it, since its undo file would have to hold the old values")

func onlyAddsKeys(before, after client.Object) bool {
	newData := kube.Data(after)
	for key, old := range kube.Data(before) {
		if value, kept := newData[key]; !kept || !bytes.Equal(old, value) {
			return false
		}
	}
	scope := scopeOf(before, after)
	return !scope.hasMetadata() && !slices.Contains(scope.Fields, "stringData")
}

var emptyMetadata = regexp.MustCompile(`(?m)^(  (?:labels|annotations):) \{\}$`)

// renderFields returns fields as redacted YAML. An empty map of labels has no braces, so that a diff shows only the label.
func renderFields(r *redact.Redactor, fields map[string]any) string {
	encoded, _ := json.Marshal(fields) // It came from JSON.
	redacted, _ := r.Patch(encoded)
	text, _ := yaml.JSONToYAML(redacted)
	return emptyMetadata.ReplaceAllString(string(text), "$1")
}

// findOwners names the tool that would revert each change to an object that exists.
func findOwners(ctx context.Context, c *kube.Client, changes []Change) {
	for i, change := range changes {
		if change.before != nil && change.Owner == "" {
			changes[i].Owner = source.OwnerOf(ctx, c, change.before).String()
		}
	}
}

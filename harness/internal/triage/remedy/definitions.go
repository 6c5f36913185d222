package remedy

import (
	"context"
	"fmt"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube"
)

const definitionKind = "CustomResourceDefinition.v1.apiextensions.k8s.io"

// checkDefinitionIsUnused refuses to delete a definition that has objects, which would all go with it.
// None of them is the fix's own, because an install creates no object of a kind that it defines.
func checkDefinitionIsUnused(ctx context.Context, c *kube.Client, step UndoStep, seen client.Object) error {
	definition, isUnstructured := seen.(*unstructured.Unstructured)
	if !isUnstructured || step.Object.Kind != definitionKind || step.Action != Delete {
		return nil
	}
	for _, kind := range servedKinds(definition) {
		var list unstructured.UnstructuredList
		list.SetGroupVersionKind(kind.GroupVersion().WithKind(kind.Kind + "List"))
		err := c.Objects.List(ctx, &list, client.Limit(1))
		if meta.IsNoMatchError(err) { // The API server has not taken it up yet.
			continue
		}
		if err == nil && len(list.Items) > 0 {
			err = fmt.Errorf("the %s %s would go with it; delete that first", kind.Kind, list.Items[0].GetName())
		}
		if err != nil {
			return fmt.Errorf("nothing was undone, because deleting %s could lose more than the fix created: %w", step.Object, err)
		}
	}
	return nil
}

// servedKinds ignores errors, since the API server has validated the definition.
func servedKinds(definition *unstructured.Unstructured) []schema.GroupVersionKind {
	group, _, _ := unstructured.NestedString(definition.Object, "spec", "group")
	kind, _, _ := unstructured.NestedString(definition.Object, "spec", "names", "kind")
	versions, _, _ := unstructured.NestedSlice(definition.Object, "spec", "versions")
	var served []schema.GroupVersionKind
	for _, item := range versions {
		version, _ := item.(map[string]any)
		name, _ := version["name"].(string)
		if isServed, _ := version["served"].(bool); isServed {
			served = append(served, schema.GroupVersionKind{Group: group, Version: name, Kind: kind})
		}
	}
	return served
}

package remedy

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/discovery"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
)

// This file keeps an undo from deleting a namespace or a definition together with other people's objects.

const definitionKind = "CustomResourceDefinition.v1.apiextensions.k8s.io"

// Kept is an object that a fix created, and that its undo leaves in place.
type Kept struct {
	Object object.Ref `json:"object"`
	Reason string     `json:"reason"`
}

func (k Kept) String() string { return fmt.Sprintf("%s, because %s", k.Object, k.Reason) }

// keepWhatIsInUse takes out the deletions that could lose more than the fix created.
func (r Reversal) keepWhatIsInUse(ctx context.Context, c *kube.Client) Reversal {
	var safe []pendingStep
	for _, step := range r.steps {
		if err := r.checkLosesNothing(ctx, c, step); err != nil {
			r.Kept = append(r.Kept, Kept{Object: step.Object, Reason: err.Error()})
		} else {
			safe = append(safe, step)
		}
	}
	r.steps = safe
	return r
}

// checkLosesNothing also fails where it cannot tell.
func (r Reversal) checkLosesNothing(ctx context.Context, c *kube.Client, step pendingStep) error {
	if step.Action != Delete {
		return nil
	}
	switch step.Object.Kind {
	case object.Namespace:
		return r.checkNamespaceIsOwn(ctx, c, step.Object.Name)
	case definitionKind:
		definition, _ := step.seen.(*unstructured.Unstructured) // A kind that is named in full is read so.
		return checkDefinitionIsUnused(ctx, c, definition)
	}
	return nil
}

// A member is an object in a namespace.
type member struct {
	metav1.ObjectMeta
	resource schema.GroupResource
}

func (r Reversal) checkNamespaceIsOwn(ctx context.Context, c *kube.Client, namespace string) error {
	members, err := listMembers(ctx, c, namespace)
	if err != nil {
		return fmt.Errorf("not all that it holds can be listed: %w", err)
	}
	members = slices.DeleteFunc(members, r.isFromKubernetes)

	deleted := map[types.UID]bool{}
	for _, step := range r.steps {
		mayBeKept := step.Object.Kind == object.Namespace || step.Object.Kind == definitionKind
		if step.Action == Delete && !mayBeKept {
			deleted[step.seen.GetUID()] = true
		}
	}
	// An object follows its owner, if that is deleted or is judged here. An owner outside the namespace would miss it.
	isOutside := func(owner metav1.OwnerReference) bool {
		return !deleted[owner.UID] && !slices.ContainsFunc(members, func(m member) bool { return m.UID == owner.UID })
	}
	for _, m := range members {
		followsOwners := len(m.OwnerReferences) > 0 && !slices.ContainsFunc(m.OwnerReferences, isOutside)
		if !deleted[m.UID] && !followsOwners && m.DeletionTimestamp == nil {
			return fmt.Errorf("it holds %s/%s, which the fix did not create", m.resource, m.Name)
		}
	}
	return nil
}

// isFromKubernetes is true for what Kubernetes adds to a namespace without giving it an owner.
func (r Reversal) isFromKubernetes(m member) bool {
	switch m.resource.String() {
	case "events", "events.events.k8s.io":
		return true
	case "configmaps":
		return m.Name == "kube-root-ca.crt"
	case "serviceaccounts":
		return m.Name == "default"
	case "endpoints":
		service := object.Ref{Kind: object.Service, Namespace: m.Namespace, Name: m.Name}
		return slices.ContainsFunc(r.steps, func(step pendingStep) bool { return step.Object == service })
	}
	return false
}

// listMembers returns all that deleting a namespace would delete. It asks for metadata alone, so no Secret's value is sent.
func listMembers(ctx context.Context, c *kube.Client, namespace string) ([]member, error) {
	ctx, cancel := context.WithTimeout(ctx, writeTimeout)
	defer cancel()
	served, err := c.Typed.Discovery().ServerPreferredNamespacedResourcesWithContext(ctx)
	if err != nil {
		return nil, err
	}
	resources, err := discovery.GroupVersionResources(discovery.FilteredBy(discovery.SupportsAllVerbs{Verbs: []string{"delete"}}, served))
	if err != nil {
		return nil, err
	}
	byName := func(a, b schema.GroupVersionResource) int { return cmp.Compare(a.String(), b.String()) }
	var members []member
	for _, resource := range slices.SortedFunc(maps.Keys(resources), byName) {
		list, err := c.Metadata.Resource(resource).Namespace(namespace).List(ctx, metav1.ListOptions{})
		if err != nil {
			return nil, err
		}
		for _, item := range list.Items {
			members = append(members, member{item.ObjectMeta, resource.GroupResource()})
		}
	}
	return members, nil
}

// checkDefinitionIsUnused fails for a definition that has objects.
// None of them is the fix's own, because an install creates no object of a kind that it defines.
func checkDefinitionIsUnused(ctx context.Context, c *kube.Client, definition *unstructured.Unstructured) error {
	for _, kind := range servedKinds(definition) {
		var list unstructured.UnstructuredList
		list.SetGroupVersionKind(kind.GroupVersion().WithKind(kind.Kind + "List"))
		err := c.Objects.List(ctx, &list, client.Limit(1))
		switch {
		case meta.IsNoMatchError(err): // The API server has not taken it up yet.
		case err != nil:
			return fmt.Errorf("its objects cannot be listed: %w", err)
		case len(list.Items) > 0:
			return fmt.Errorf("the %s %s would go with it", kind.Kind, list.Items[0].GetName())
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

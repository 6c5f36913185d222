package remedy

import (
	"maps"
	"reflect"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Scope is the part of an object that a change touches. Only an edit of that part stops the change or its undo, so a Node
// may change its status, its taints and its other labels meanwhile. The empty scope is the object's whole content.
type Scope struct {
	// Fields are at the object's top level, such as spec or subjects.
	Fields      []string `json:"fields,omitempty"`
	Labels      []string `json:"labels,omitempty"`
	Annotations []string `json:"annotations,omitempty"`
}

func scopeOf(before, after client.Object) Scope {
	return Scope{
		Fields:      differingKeys(topLevelFields(before), topLevelFields(after)),
		Labels:      differingKeys(before.GetLabels(), after.GetLabels()),
		Annotations: differingKeys(before.GetAnnotations(), after.GetAnnotations()),
	}
}

func differingKeys[V any](a, b map[string]V) []string {
	all := map[string]V{}
	maps.Copy(all, a)
	maps.Copy(all, b)
	return slices.DeleteFunc(slices.Sorted(maps.Keys(all)), func(key string) bool {
		first, inA := a[key]
		second, inB := b[key]
		return inA == inB && reflect.DeepEqual(first, second)
	})
}

func (s Scope) hasMetadata() bool { return len(s.Labels)+len(s.Annotations) > 0 }

func (s Scope) isEmpty() bool { return len(s.Fields) == 0 && !s.hasMetadata() }

// of returns what an object has within the scope. The maps of labels and annotations are there even if they are empty,
// so that a patch between two results removes single keys, and never a whole map.
func (s Scope) of(o client.Object) map[string]any {
	fields := pick(topLevelFields(o), s.Fields)
	metadata := map[string]any{}
	if len(s.Labels) > 0 {
		metadata["labels"] = pick(o.GetLabels(), s.Labels)
	}
	if len(s.Annotations) > 0 {
		metadata["annotations"] = pick(o.GetAnnotations(), s.Annotations)
	}
	if s.hasMetadata() {
		fields["metadata"] = metadata
	}
	return fields
}

func pick[V any](all map[string]V, keys []string) map[string]any {
	picked := map[string]any{}
	for _, key := range keys {
		if value, has := all[key]; has {
			picked[key] = value
		}
	}
	return picked
}

// digest is a hash of what an object has within the scope. It is empty for nil.
func (s Scope) digest(o client.Object) string {
	if s.isEmpty() || o == nil {
		return digest(o)
	}
	return hash(s.of(o))
}

// liveDigest counts an object that is being deleted as gone.
func (s Scope) liveDigest(o client.Object) string {
	if isTerminating(o) {
		return ""
	}
	return s.digest(o)
}

// patchType is a JSON merge patch where there is a scope, because a custom resource takes no other.
func (s Scope) patchType() types.PatchType {
	if s.isEmpty() {
		return types.StrategicMergePatchType
	}
	return types.MergePatchType
}

// patch returns the patch that takes the scope from one version of an object to another.
func (s Scope) patch(from, to client.Object) ([]byte, error) {
	if s.isEmpty() {
		return client.StrategicMergeFrom(from).Data(withMetadataOf(to, from))
	}
	return client.MergeFrom(&unstructured.Unstructured{Object: s.of(from)}).Data(&unstructured.Unstructured{Object: s.of(to)})
}

// withMetadataOf gives o the metadata and status of another, so that a patch between them holds neither.
func withMetadataOf(o, other client.Object) client.Object {
	o = clone(o)
	for _, name := range []string{"TypeMeta", "ObjectMeta", "Status"} {
		field := reflect.ValueOf(o).Elem().FieldByName(name)
		if field.IsValid() {
			field.Set(reflect.ValueOf(other).Elem().FieldByName(name))
		}
	}
	return o
}

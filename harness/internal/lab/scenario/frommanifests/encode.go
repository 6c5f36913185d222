package frommanifests

import (
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/kubernetes/scheme"
	"sigs.k8s.io/yaml"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
)

// Encode writes objects as one manifest, with what others depend on first.
func Encode(objects []runtime.Object) ([]byte, error) {
	var documents [4][]byte
	for _, o := range objects {
		fields, err := runtime.DefaultUnstructuredConverter.ToUnstructured(o)
		if err != nil {
			return nil, err
		}
		kinds, _, err := scheme.Scheme.ObjectKinds(o)
		if err != nil {
			return nil, err
		}
		fields["apiVersion"], fields["kind"] = kinds[0].ToAPIVersionAndKind()
		delete(fields, "status")
		for _, field := range []string{"uid", "resourceVersion", "creationTimestamp", "ownerReferences", "managedFields"} {
			unstructured.RemoveNestedField(fields, "metadata", field)
		}
		encoded, err := yaml.Marshal(fields)
		if err != nil {
			return nil, err
		}
		turn := turnOf(kinds[0].Kind, o)
		documents[turn] = slices.Concat(documents[turn], []byte("---\n"), encoded)
	}
	return slices.Concat(documents[:]...), nil
}

func turnOf(kind string, o runtime.Object) int {
	_, custom := o.(*unstructured.Unstructured)
	switch {
	case kind == object.Namespace || kind == "CustomResourceDefinition":
		return 0
	case object.PodSpec(o) != nil:
		return 2
	case custom:
		return 3
	}
	return 1
}

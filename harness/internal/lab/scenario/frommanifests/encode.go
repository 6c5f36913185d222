package frommanifests

import (
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/kubernetes/scheme"
	"sigs.k8s.io/yaml"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
)

// Objects are installed in this order, so that each finds what it depends on.
const (
	namespacesAndCRDs = iota
	otherObjects
	workloadObjects
	customResources
	installSteps
)

// The API server sets these fields of metadata.
var serverFields = []string{"uid", "resourceVersion", "creationTimestamp", "ownerReferences", "managedFields"}

// Encode writes objects as one manifest, with what others depend on first.
func Encode(objects []runtime.Object) ([]byte, error) {
	var documents [installSteps][]byte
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
		for _, field := range serverFields {
			unstructured.RemoveNestedField(fields, "metadata", field)
		}
		encoded, err := yaml.Marshal(fields)
		if err != nil {
			return nil, err
		}
		step := installStep(kinds[0].Kind, o)
		documents[step] = append(documents[step], "---\n"...)
		documents[step] = append(documents[step], encoded...)
	}
	return slices.Concat(documents[:]...), nil
}

func installStep(kind string, o runtime.Object) int {
	_, isCustom := o.(*unstructured.Unstructured)
	switch {
	case kind == object.Namespace || kind == crdKind:
		return namespacesAndCRDs
	case object.PodSpec(o) != nil:
		return workloadObjects
	case isCustom:
		return customResources
	}
	return otherObjects
}

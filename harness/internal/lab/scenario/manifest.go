package scenario

import (
	"errors"
	"fmt"

	"go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/serializer"
	"k8s.io/client-go/kubernetes/scheme"
	kubeyaml "sigs.k8s.io/yaml"

	"github.com/ccm-repro/ccm-repro/harness/internal/text/yamlnode"
)

var strictDecoder = serializer.NewCodecFactory(scheme.Scheme, serializer.EnableStrict).UniversalDeserializer()

// normaliseManifest finds mistakes before a cluster is booted for them, and returns the objects as
// plain UTF-8 documents. The decoder that applies them would skip such mistakes in silence.
func normaliseManifest(file string, content []byte, patches []*patch) ([]byte, error) {
	roots, err := documents(file, content)
	if err != nil {
		return nil, err
	}
	if len(roots) == 0 {
		return nil, fmt.Errorf("%s:1: there is no object in this manifest", file)
	}
	var normal []byte
	for _, root := range roots {
		encoded, err := normaliseObject(root)
		if err != nil {
			return nil, fmt.Errorf("%s:%d: in the object that starts here: %w", file, root.Line, err)
		}
		encoded, err = applyPatches(encoded, patches)
		if err != nil {
			return nil, err
		}
		normal = append(normal, "---\n"...)
		normal = append(normal, encoded...)
	}
	return normal, nil
}

func normaliseObject(root *yaml.Node) ([]byte, error) {
	encoded, _, err := decodeObject(root)
	if err != nil {
		return nil, err
	}
	return encoded, checkObject(encoded)
}

func decodeObject(root *yaml.Node) (encoded []byte, object unstructured.Unstructured, err error) {
	encoded, err = yaml.Marshal(root)
	if err != nil {
		return nil, object, err
	}
	if err := kubeyaml.Unmarshal(encoded, &object.Object); err != nil {
		return nil, object, fmt.Errorf("want a mapping, found %s", yamlnode.Describe(root))
	}
	if object.GetAPIVersion() == "" || object.GetKind() == "" || object.GetName() == "" {
		return nil, object, errors.New("give it an apiVersion, a kind and a metadata.name")
	}
	return encoded, object, nil
}

// checkObject refuses a field that one of Kubernetes' own kinds does not have.
func checkObject(encoded []byte) error {
	_, _, err := strictDecoder.Decode(encoded, nil, nil)
	if runtime.IsNotRegisteredError(err) {
		return nil
	}
	return err
}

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
func normaliseManifest(file string, content []byte) ([]byte, error) {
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
		normal = append(normal, "---\n"...)
		normal = append(normal, encoded...)
	}
	return normal, nil
}

func normaliseObject(root *yaml.Node) ([]byte, error) {
	encoded, err := yaml.Marshal(root)
	if err != nil {
		return nil, err
	}
	var generic unstructured.Unstructured
	if err := kubeyaml.Unmarshal(encoded, &generic.Object); err != nil {
		return nil, fmt.Errorf("want a mapping, found %s", yamlnode.Describe(root))
	}
	if generic.GetAPIVersion() == "" || generic.GetKind() == "" || generic.GetName() == "" {
		return nil, errors.New("give it an apiVersion, a kind and a metadata.name")
	}
	_, _, err = strictDecoder.Decode(encoded, nil, nil)
	if err != nil && !runtime.IsNotRegisteredError(err) {
		return nil, err
	}
	return encoded, nil
}

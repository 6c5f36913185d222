package scenario

import (
	"fmt"
	"path/filepath"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/strategicpatch"
	"k8s.io/client-go/kubernetes/scheme"
	kubeyaml "sigs.k8s.io/yaml"
)

// A patch is a strategic merge patch for the object that has its kind, namespace and name.
type patch struct {
	unstructured.Unstructured
	// position is its file and line.
	position string
	isUsed   bool
}

func (v validator) readPatches(at, file string) []*patch {
	if file == "" {
		return nil
	}
	content, found := v.readFile(at, file)
	if !found {
		return nil
	}
	shownPath := filepath.Join(filepath.Dir(v.file), file)
	roots, err := documents(shownPath, content)
	if err != nil {
		v.problems = append(v.problems, err)
		return nil
	}
	var patches []*patch
	for _, root := range roots {
		position := fmt.Sprintf("%s:%d", shownPath, root.Line)
		_, object, err := decodeObject(root)
		if err != nil {
			v.problems = append(v.problems, fmt.Errorf("%s: in the patch that starts here: %w", position, err))
			continue
		}
		patches = append(patches, &patch{Unstructured: object, position: position})
	}
	return patches
}

func (v validator) checkPatchesAreUsed() {
	for _, p := range v.overlay.patches {
		if !p.isUsed {
			v.problems = append(v.problems, fmt.Errorf("%s: no manifest has a %s named %s in the namespace %q",
				p.position, p.GetKind(), p.GetName(), p.GetNamespace()))
		}
	}
}

// applyPatches returns an object of a manifest with each of its patches applied.
func applyPatches(encoded []byte, patches []*patch) ([]byte, error) {
	for _, p := range patches {
		var object unstructured.Unstructured
		if err := kubeyaml.Unmarshal(encoded, &object.Object); err != nil {
			return nil, err
		}
		isTarget := p.GetKind() == object.GetKind() && p.GetNamespace() == object.GetNamespace() && p.GetName() == object.GetName()
		if !isTarget {
			continue
		}
		p.isUsed = true
		var err error
		encoded, err = p.applyTo(object)
		if err != nil {
			return nil, fmt.Errorf("%s: in the patch that starts here: %w", p.position, err)
		}
	}
	return encoded, nil
}

func (p *patch) applyTo(object unstructured.Unstructured) ([]byte, error) {
	typed, err := scheme.Scheme.New(object.GroupVersionKind())
	if err != nil {
		return nil, fmt.Errorf("a %s is not one of Kubernetes' own kinds, so replace its file with real.files", object.GetKind())
	}
	// Merging changes the patch too.
	merged, err := strategicpatch.StrategicMergeMapPatch(object.Object, p.DeepCopy().Object, typed)
	if err != nil {
		return nil, err
	}
	encoded, err := kubeyaml.Marshal(merged)
	if err != nil {
		return nil, err
	}
	return encoded, checkObject(encoded)
}

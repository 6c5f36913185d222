package manifest

import (
	"fmt"
	"path/filepath"
	"reflect"
	"slices"

	"go.yaml.in/yaml/v3"
	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/types"
)

const chartFile = "Chart.yaml"

var kustomizationNames = konfig.RecognizedKustomizationFileNames()

func kustomizationIn(folder string) (file string, found bool) {
	for _, name := range kustomizationNames {
		file := filepath.Join(folder, name)
		if isFile(file) {
			return file, true
		}
	}
	return "", false
}

// firstDocument gives a file's first document, or nil. Whatever is wrong with the file shows when it is rendered.
func firstDocument(file string) *yaml.Node {
	content, err := readFile(file, readText)
	if err != nil {
		return nil
	}
	roots, err := documents(file, content)
	if err != nil || len(roots) == 0 {
		return nil
	}
	return roots[0]
}

// installable drops what a walk found that is not installed by itself: a base of another
// kustomization there, a Component, and a library chart.
func installable(found []input) []input {
	used := map[string]bool{}
	for _, in := range found {
		if in.form == kustomization {
			markBases(in.path, used)
		}
	}
	return slices.DeleteFunc(found, func(in input) bool {
		switch in.form {
		case kustomization:
			return used[realPath(in.path)] || textAt(firstDocument(in.path), "kind") == types.ComponentKind
		case chart:
			return textAt(chartMetadata(in.path), "type") == "library"
		default:
			return false
		}
	})
}

func markBases(file string, used map[string]bool) {
	root := firstDocument(file)
	folder := realPath(filepath.Dir(file))
	for _, key := range []string{"resources", "bases", "components", "generators", "transformers"} {
		for _, item := range items(nodeAt(root, key)) {
			base, found := kustomizationIn(filepath.Join(folder, resolve(item).Value))
			if found && !used[realPath(base)] {
				used[realPath(base)] = true
				markBases(base, used)
			}
		}
	}
}

// overlays remembers what each kustomization that a walk found has rendered. Two that disagree
// are alternatives, and to let the later win would hide the defects of the earlier.
type overlays map[identity]rendering

type rendering struct {
	from   input
	object Object
}

func (seen overlays) add(in input, objects []Object) error {
	if in.form != kustomization || in.foundIn == "" {
		return nil
	}
	for _, o := range objects {
		first, isKnown := seen[o.identity()]
		inSameFolder := isKnown && first.from.foundIn == in.foundIn
		if inSameFolder && !reflect.DeepEqual(first.object.Raw(), o.Raw()) {
			return fmt.Errorf("%s: %s and %s each have their own %s, so they are not installed together: give one of them at a time",
				in.foundIn, filepath.Dir(first.from.path), filepath.Dir(in.path), o.Ref)
		}
		seen[o.identity()] = rendering{in, o}
	}
	return nil
}

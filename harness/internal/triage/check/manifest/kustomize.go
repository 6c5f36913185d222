package manifest

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"
	"sigs.k8s.io/kustomize/api/krusty"
	"sigs.k8s.io/kustomize/api/resmap"
	"sigs.k8s.io/kustomize/api/resource"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/filesys"

	"github.com/ccm-repro/ccm-repro/harness/internal/text/plain"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
)

func kustomize(ctx context.Context, in input, source Source) ([]Object, error) {
	file := in.path
	if textAt(firstDocument(file), "kind") == types.ComponentKind {
		return nil, fmt.Errorf("%s:1: a Component is not installed by itself: give a kustomization that lists it under components", file)
	}
	files := &sourceFiles{
		FileSystem: filesys.MakeFsOnDisk(),
		top:        file,
		unsaved:    source.Unsaved,
		cancelled:  ctx.Err,
		roots:      map[string][]*yaml.Node{},
	}
	folder := realPath(filepath.Dir(file))
	built, err := build(files, folder)
	if err != nil {
		return nil, files.explain(err)
	}
	// A file that was read, and that no object came from, is a patch.
	origins := map[*resource.Resource]string{}
	patches := slices.Clone(files.read)
	for _, r := range built.Resources() {
		origins[r] = file
		from, err := r.GetOrigin()
		if err == nil && from != nil && from.Repo == "" {
			relative := cmp.Or(from.Path, from.ConfiguredIn)
			origins[r] = files.displayPath(filepath.Join(folder, relative))
			patches = slices.DeleteFunc(patches, func(name string) bool { return name == origins[r] })
		}
	}
	if err := built.RemoveOriginAnnotations(); err != nil {
		return nil, files.explain(err)
	}
	var all []Object
	for _, r := range built.Resources() {
		output, err := r.AsYAML()
		if err != nil {
			return nil, files.explain(err)
		}
		name := file + ", as kustomize renders it"
		if err := checkSize(name, len(output)); err != nil {
			return nil, err
		}
		roots, err := documents(name, output)
		if err != nil {
			return nil, err
		}
		for _, root := range roots {
			objects, err := decoder{namespace: source.Namespace}.document(root, files.origin(origins[r], patches))
			if err != nil {
				return nil, err
			}
			all = append(all, objects...)
		}
	}
	return Input{input: in, read: files.read}.mark(all), nil
}

var building sync.Mutex

// build silences kustomize, which writes deprecation notices to the process's standard error and
// log, and has no option against that. It keeps its schema in a global too.
func build(files filesys.FileSystem, folder string) (built resmap.ResMap, err error) {
	building.Lock()
	defer building.Unlock()
	null, err := os.OpenFile(os.DevNull, os.O_WRONLY, 0)
	if err != nil {
		return nil, err
	}
	defer null.Close()
	stderr := os.Stderr
	logs := log.Writer()
	os.Stderr = null
	log.SetOutput(io.Discard)
	defer func() {
		os.Stderr = stderr
		log.SetOutput(logs)
		// Some malformed patches make it panic.
		if failure := recover(); failure != nil {
			err = fmt.Errorf("%v", failure)
		}
	}()
	// The defaults allow no plugins, and this order is kubectl's.
	options := krusty.MakeDefaultOptions()
	options.Reorder = krusty.ReorderOptionUnspecified
	return krusty.MakeKustomizer(options).Run(files, folder)
}

// explain prefers a mistake with a line of its own to kustomize's message, which has none.
func (s *sourceFiles) explain(failure error) error {
	if err := s.cancelled(); err != nil {
		return err
	}
	if err := s.likeliestCause(failure.Error()); err != nil {
		return err
	}
	message := plain.Text(failure.Error())
	if strings.Contains(message, "--enable-helm") || strings.Contains(message, "external plugins disabled") {
		message += "; plugins and helmCharts are never run here, so build it yourself and pipe the result to -"
	}
	return fmt.Errorf("%s: kustomize failed: %s", s.top, message)
}

// origin is for an object of file. A field that a patch set is found in that patch.
func (s *sourceFiles) origin(file string, patches []string) origin {
	return func(rendered *yaml.Node) locator {
		return func(path []any) cause.Position { return s.locate(file, patches, rendered, path) }
	}
}

func (s *sourceFiles) locate(file string, patches []string, rendered *yaml.Node, path []any) cause.Position {
	written := sourceDocument(s.roots[file], rendered)
	if written == nil {
		return cause.Position{File: file, Line: 1}
	}
	best := matchPath(written, rendered, path)
	bestFile := file
	for _, patch := range patches {
		for _, root := range s.roots[patch] {
			if textAt(root, "kind") != textAt(rendered, "kind") || !namesSameObject(root, written, rendered) {
				continue
			}
			found := matchPath(root, rendered, path)
			if found.betterThan(best) {
				best = found
				bestFile = patch
			}
		}
	}
	return cause.Position{File: bestFile, Line: best.line}
}

// namesSameObject allows for a patch between two layers that each add to the name.
func namesSameObject(patch, written, rendered *yaml.Node) bool {
	name := textAt(patch, "metadata", "name")
	return strings.Contains(name, textAt(written, "metadata", "name")) && strings.Contains(textAt(rendered, "metadata", "name"), name)
}

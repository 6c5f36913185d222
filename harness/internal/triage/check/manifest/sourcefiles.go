package manifest

import (
	"bytes"
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/filesys"

	"github.com/ccm-repro/ccm-repro/harness/internal/text/yamlnode"
)

// sourceFiles is the disk as kustomize sees it. It keeps what is read, by the names the user knows.
type sourceFiles struct {
	filesys.FileSystem
	top       string // the kustomization that is being built
	cancelled func() error

	read     []string
	roots    map[string][]*yaml.Node
	suspects []suspect
}

// A suspect is a file with a mistake, which matters only if the build fails: a generator's input may hold anything.
type suspect struct {
	file    string
	certain bool
	err     error
}

// shown turns kustomize's absolute path into one like the path that the user gave.
func (s *sourceFiles) shown(path string) string {
	folder := filepath.Dir(s.top)
	relative, err := filepath.Rel(realPath(folder), path)
	if shown := filepath.Join(folder, relative); err == nil && realPath(shown) == realPath(path) {
		return shown
	}
	return path
}

// ReadFile implements filesys.FileSystem.
func (s *sourceFiles) ReadFile(path string) ([]byte, error) {
	if err := s.cancelled(); err != nil {
		return nil, err
	}
	if !isFile(path) {
		return s.FileSystem.ReadFile(path)
	}
	file := s.shown(path)
	content, err := readFile(file)
	if err == nil {
		err = s.keep(file, content)
	}
	if err != nil {
		s.suspects = append(s.suspects, suspect{file, true, err})
		return nil, err
	}
	if realPath(path) == realPath(s.top) {
		return withOrigins(content), nil
	}
	return content, nil
}

// keep fails only for aliases that kustomize would expand without end.
func (s *sourceFiles) keep(file string, content []byte) error {
	if _, kept := s.roots[file]; kept {
		return nil
	}
	roots, err := documents(file, content)
	if err != nil {
		if parsed, syntax := yamlnode.Roots(content); syntax == nil && checkAliases(file, parsed) != nil {
			return err
		}
	}
	s.read, s.roots[file] = append(s.read, file), roots
	for _, root := range roots {
		if _, problem := valueOf(root); problem != nil && err == nil {
			err = problem.in(root, inFile(file))
		}
	}
	if err != nil {
		isYAML := slices.Contains(kustomizationNames, filepath.Base(file)) || (hasManifestExtension(file) && bytes.Contains(content, []byte("apiVersion")))
		s.suspects = append(s.suspects, suspect{file, isYAML, err})
	}
	return nil
}

// mistake gives the mistake that is likeliest to have caused a failure, or nil.
func (s *sourceFiles) mistake(failure string) error {
	for _, suspect := range slices.Backward(s.suspects) {
		if suspect.certain || strings.Contains(failure, filepath.Base(suspect.file)) {
			return suspect.err
		}
	}
	return nil
}

// withOrigins has a kustomization note each object's file. One that is unsound is left for kustomize to refuse.
func withOrigins(content []byte) []byte {
	var k types.Kustomization
	if k.Unmarshal(content) != nil || k.CheckEmpty() != nil {
		return content
	}
	k.BuildMetadata = append(k.BuildMetadata, types.OriginAnnotations)
	changed, err := json.Marshal(k)
	if err != nil {
		return content
	}
	return changed
}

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
	unsaved   Unsaved
	cancelled func() error

	read     []string
	roots    map[string][]*yaml.Node
	problems []fileProblem
}

// A fileProblem is a mistake in a file. It matters only if the build fails: a generator's input may hold anything.
type fileProblem struct {
	file string
	// certain means that kustomize has to parse the file, so that the mistake explains any failure.
	certain bool
	err     error
}

// displayPath turns kustomize's absolute path into one like the path that the user gave.
func (s *sourceFiles) displayPath(path string) string {
	folder := filepath.Dir(s.top)
	relative, err := filepath.Rel(realPath(folder), path)
	shown := filepath.Join(folder, relative)
	if err == nil && realPath(shown) == realPath(path) {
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
	file := s.displayPath(path)
	content, err := s.unsaved.readFile(file, readBytes) // A generator may take a binary file, which has to stay as it is.
	if err == nil {
		err = s.keep(file, content)
	}
	if err != nil {
		s.problems = append(s.problems, fileProblem{file, true, err})
		return nil, err
	}
	if realPath(path) == realPath(s.top) {
		return withOrigins(content), nil
	}
	return content, nil
}

// keep parses a file and remembers it. It fails only for aliases that kustomize would expand without end.
func (s *sourceFiles) keep(file string, content []byte) error {
	if _, kept := s.roots[file]; kept {
		return nil
	}
	text, err := readText(file, bytes.NewReader(content))
	if err != nil {
		return err
	}
	roots, err := documents(file, text)
	if err != nil {
		parsed, syntaxErr := yamlnode.Roots(text)
		if syntaxErr == nil && checkAliases(file, parsed) != nil {
			return err
		}
	}
	s.read = append(s.read, file)
	s.roots[file] = roots
	for _, root := range roots {
		_, problem := valueOf(root)
		if problem != nil && err == nil {
			err = problem.in(root, inFile(file))
		}
	}
	if err != nil {
		isKustomization := slices.Contains(kustomizationNames, filepath.Base(file))
		isManifest := hasManifestExtension(file) && bytes.Contains(text, []byte("apiVersion"))
		s.problems = append(s.problems, fileProblem{file, isKustomization || isManifest, err})
	}
	return nil
}

// likeliestCause gives the mistake that is likeliest to have caused a failure, or nil.
func (s *sourceFiles) likeliestCause(failure string) error {
	for _, problem := range slices.Backward(s.problems) {
		if problem.certain || strings.Contains(failure, filepath.Base(problem.file)) {
			return problem.err
		}
	}
	return nil
}

// withOrigins makes a kustomization record each object's file. One that is invalid is left for kustomize to refuse.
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

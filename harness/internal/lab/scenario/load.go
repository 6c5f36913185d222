package scenario

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing/fstest"

	"go.yaml.in/yaml/v3"

	"github.com/ccm-repro/ccm-repro/harness/internal/text/suggest"
	"github.com/ccm-repro/ccm-repro/harness/internal/text/yamlnode"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
	"github.com/ccm-repro/ccm-repro/scenarios"
)

const fileName = "scenario.yaml"

// Names lists the built-in scenarios in alphabetical order.
func Names() []string {
	folders, _ := fs.ReadDir(scenarios.FS, ".") // An embedded root always opens.
	names := make([]string, len(folders))
	for i, folder := range folders {
		names[i] = folder.Name()
	}
	return names
}

// All loads every built-in scenario.
func All() ([]*Scenario, error) {
	var all []*Scenario
	for _, name := range Names() {
		s, err := Open(name)
		if err != nil {
			return nil, err
		}
		all = append(all, s)
	}
	return all, nil
}

// Reproducing names the scenarios that have a cause. The one of that name comes first, and those that have to build a real program last.
func Reproducing(all []*Scenario, id cause.ID) []string {
	var namesake, withStandIns, withReal []string
	for _, s := range all {
		switch {
		case !slices.Contains(s.Causes(), string(id)):
		case s.Name == string(id):
			namesake = append(namesake, s.Name)
		case len(s.RealImages()) == 0:
			withStandIns = append(withStandIns, s.Name)
		default:
			withReal = append(withReal, s.Name)
		}
	}
	return slices.Concat(namesake, withStandIns, withReal)
}

// Open loads a built-in scenario by name, or else one from its folder or its scenario.yaml.
func Open(nameOrPath string) (*Scenario, error) {
	if slices.Contains(Names(), nameOrPath) {
		folder, err := fs.Sub(scenarios.FS, nameOrPath)
		if err != nil {
			return nil, err
		}
		return load(folder, nameOrPath, filepath.Join("scenarios", nameOrPath), "")
	}
	info, err := os.Stat(nameOrPath)
	switch {
	case errors.Is(err, fs.ErrNotExist) && !strings.ContainsRune(filepath.ToSlash(nameOrPath), '/'):
		return nil, fmt.Errorf("no scenario is named %q; %s", nameOrPath, suggest.Hint(nameOrPath, Names()))
	case err != nil:
		return nil, fmt.Errorf("%w; give a scenario's folder, or a name from 'repro list'", err)
	case info.IsDir():
		return openFolder(nameOrPath)
	case info.Name() == fileName:
		return openFolder(filepath.Dir(nameOrPath))
	}
	return nil, fmt.Errorf("%s is not a scenario: give a folder that holds a %s", nameOrPath, fileName)
}

// openFolder does not even follow a link out of the folder, so that a stranger's scenario cannot name the user's files.
func openFolder(path string) (*Scenario, error) {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	root, err := os.OpenRoot(path)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	return load(root.FS(), filepath.Base(absolute), path, absolute)
}

// Write returns the folder of a scenario that has no real section, as a map from each file's name to its content.
func Write(s *Scenario) (map[string][]byte, error) {
	var text bytes.Buffer
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	err := errors.Join(encoder.Encode(s), encoder.Close())
	files := map[string][]byte{fileName: text.Bytes()}
	maps.Copy(files, s.Files)
	for _, image := range s.Images {
		if image.Module != nil {
			for file, content := range image.Module.Files {
				files[path.Join(image.Module.Folder, file)] = content
			}
		}
	}
	return files, err
}

// Read loads what Write returned, with every check that a folder gets.
func Read(name string, files map[string][]byte) (*Scenario, error) {
	return load(asFolder(files), name, name, "")
}

func asFolder(files map[string][]byte) fs.FS {
	folder := fstest.MapFS{}
	for file, content := range files {
		folder[file] = &fstest.MapFile{Data: content}
	}
	return folder
}

func load(folder fs.FS, name, shownFolder, onDisk string) (*Scenario, error) {
	content, err := fs.ReadFile(folder, fileName)
	if err != nil {
		return nil, fmt.Errorf("%s is not a scenario's folder: %w", shownFolder, err)
	}
	d := &document{file: filepath.Join(shownFolder, fileName), lines: map[string]int{}, moved: map[string]string{}}
	root, err := onlyDocument(d.file, content)
	if err != nil {
		return nil, err
	}
	// Under another version every field might be unknown, so the version is checked first and alone.
	if err := checkVersion(d.file, root); err != nil {
		return nil, err
	}
	d.check(root, reflect.TypeFor[Scenario](), "")
	if err := d.err(); err != nil {
		return nil, err
	}

	build := func(finish func(validator)) (*Scenario, error) {
		s := &Scenario{Name: name, Files: map[string][]byte{}}
		if err := root.Decode(s); err != nil {
			return nil, yamlnode.SyntaxError(d.file, err)
		}
		if len(s.Cluster.Nodes) == 0 {
			s.Cluster.Nodes = []Node{{Role: ControlPlane}}
		}
		finish(validator{document: d, scenario: s, folder: folder, onDisk: onDisk})
		return s, d.err()
	}
	s, err := build(validator.validate)
	if err == nil && s.Real != nil {
		s.overlaid, err = build(validator.layRealOver)
	}
	if err != nil {
		return nil, err
	}
	return s, nil
}

func onlyDocument(file string, content []byte) (*yaml.Node, error) {
	roots, err := documents(file, content)
	switch {
	case err != nil:
		return nil, err
	case len(roots) == 0:
		return nil, fmt.Errorf("%s:1: the file is empty; it starts with 'apiVersion: %s'", file, APIVersion)
	case len(roots) > 1:
		return nil, fmt.Errorf("%s:%d: a second YAML document; a scenario is one, and manifests go in files of their own",
			file, roots[1].Line)
	}
	return roots[0], nil
}

func checkVersion(file string, root *yaml.Node) error {
	for _, entry := range yamlnode.Entries(root) {
		if entry.Key.Value == "apiVersion" && entry.Value.Value != APIVersion {
			return fmt.Errorf("%s:%d: apiVersion is %s, and this repro reads %s; correct it or upgrade repro",
				file, entry.Key.Line, yamlnode.Describe(entry.Value), APIVersion)
		}
	}
	return nil
}

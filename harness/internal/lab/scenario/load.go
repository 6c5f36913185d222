package scenario

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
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

// Reproducing names the scenarios that have a cause.
func Reproducing(all []*Scenario, id cause.ID) []string {
	var names []string
	for _, s := range all {
		if slices.Contains(s.Causes(), string(id)) {
			names = append(names, s.Name)
		}
	}
	return names
}

// Open loads a built-in scenario by name, or else one from its folder or its scenario.yaml.
func Open(nameOrPath string) (*Scenario, error) {
	if slices.Contains(Names(), nameOrPath) {
		folder, err := fs.Sub(scenarios.FS, nameOrPath)
		if err != nil {
			return nil, err
		}
		return load(folder, nameOrPath, filepath.Join("scenarios", nameOrPath))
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

// Not even a link leads out of the folder, so a stranger's scenario cannot name the user's files.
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
	return load(root.FS(), filepath.Base(absolute), path)
}

// Write returns a scenario's folder, as a map from each file's name to its content.
func Write(s *Scenario) (map[string][]byte, error) {
	var text bytes.Buffer
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	err := errors.Join(encoder.Encode(s), encoder.Close())
	files := map[string][]byte{fileName: text.Bytes()}
	maps.Copy(files, s.Files)
	return files, err
}

// Read loads what Write returned, with every check that a folder gets.
func Read(name string, files map[string][]byte) (*Scenario, error) {
	folder := fstest.MapFS{}
	for file, content := range files {
		folder[file] = &fstest.MapFile{Data: content}
	}
	return load(folder, name, name)
}

func load(folder fs.FS, name, shownFolder string) (*Scenario, error) {
	d := &document{file: filepath.Join(shownFolder, fileName), lines: map[string]int{}}
	content, err := fs.ReadFile(folder, fileName)
	if err != nil {
		return nil, fmt.Errorf("%s is not a scenario's folder: %w", shownFolder, err)
	}
	roots, err := documents(d.file, content)
	switch {
	case err != nil:
		return nil, err
	case len(roots) == 0:
		return nil, fmt.Errorf("%s:1: the file is empty; it starts with 'apiVersion: %s'", d.file, APIVersion)
	case len(roots) > 1:
		return nil, fmt.Errorf("%s:%d: a second YAML document; a scenario is one, and manifests go in files of their own", d.file, roots[1].Line)
	}
	// Under another version every field might be unknown, and only this is worth saying.
	for _, entry := range yamlnode.Entries(roots[0]) {
		if entry.Key.Value == "apiVersion" && entry.Value.Value != APIVersion {
			return nil, fmt.Errorf("%s:%d: apiVersion is %s, and this repro reads %s; correct it or upgrade repro",
				d.file, entry.Key.Line, yamlnode.Describe(entry.Value), APIVersion)
		}
	}
	if d.check(roots[0], reflect.TypeFor[Scenario](), ""); d.err() != nil {
		return nil, d.err()
	}

	s := &Scenario{Name: name, Files: map[string][]byte{}}
	if err := roots[0].Decode(s); err != nil {
		return nil, yamlnode.SyntaxError(d.file, err)
	}
	if len(s.Cluster.Nodes) == 0 {
		s.Cluster.Nodes = []Node{{Role: ControlPlane}}
	}
	if (validator{document: d, scenario: s, folder: folder}).validate(); d.err() != nil {
		return nil, d.err()
	}
	return s, nil
}

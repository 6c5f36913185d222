// Package scaffold writes the folder of a new scenario.
package scaffold

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"github.com/ccm-repro/ccm-repro/harness/internal/lab/scenario"
	"github.com/ccm-repro/ccm-repro/harness/internal/text/suggest"
	"github.com/ccm-repro/ccm-repro/scenarios"
)

const (
	scenarioFile = "scenario.yaml"
	schemaFile   = "scenario.schema.json"
	schemaLine   = "# yaml-language-server: $schema=./" + schemaFile + "\n"
)

//go:embed template
var template embed.FS

// Result is a folder that was written.
type Result struct {
	// Folder is a path that no built-in scenario's name can be taken for.
	Folder string   `json:"folder"`
	Files  []string `json:"files"`
	Next   []string `json:"next"`
}

// Write makes a folder, and its parents, with the template or with a copy of the built-in scenario named from.
func Write(folder, from string) (Result, error) {
	files, err := contents(from)
	if err != nil {
		return Result{}, err
	}
	return WriteFiles(folder, files)
}

// WriteFiles makes a new folder of a scenario's files, with the schema beside them.
func WriteFiles(folder string, files map[string][]byte) (Result, error) {
	if folder == "" {
		return Result{}, errors.New("the name is empty; give one such as my-scenario")
	}
	files, err := withSchema(maps.Clone(files))
	if err != nil {
		return Result{}, err
	}
	folder = filepath.Clean(folder)
	if err := create(folder, files); err != nil {
		return Result{}, err
	}
	if filepath.IsLocal(folder) {
		folder = "./" + folder
	}
	return Result{Folder: folder, Files: slices.Sorted(maps.Keys(files)), Next: []string{"repro run " + shellescape.Quote(folder)}}, nil
}

func contents(from string) (map[string][]byte, error) {
	source, root := template, "template"
	if from != "" {
		if !slices.Contains(scenario.Names(), from) {
			return nil, fmt.Errorf("no built-in scenario is named %q; %s", from, suggest.Hint(from, scenario.Names()))
		}
		source, root = scenarios.FS, from
	}
	files := map[string][]byte{}
	err := fs.WalkDir(source, root, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[strings.TrimPrefix(path, root+"/")], err = source.ReadFile(path)
		}
		return err
	})
	return files, err
}

func withSchema(files map[string][]byte) (map[string][]byte, error) {
	schema, err := scenario.Schema()
	// A built-in scenario that began here has a line already.
	text := string(files[scenarioFile])
	if strings.HasPrefix(text, "# yaml-language-server:") {
		_, text, _ = strings.Cut(text, "\n")
	}
	files[scenarioFile], files[schemaFile] = []byte(schemaLine+text), schema
	return files, err
}

func create(folder string, files map[string][]byte) (err error) {
	parents := missingParents(folder)
	defer func() {
		for _, parent := range parents {
			if err != nil {
				_ = os.Remove(parent) // It was never made, or somebody else has put something in it.
			}
		}
	}()
	if err := os.MkdirAll(filepath.Dir(folder), 0o777); err != nil {
		return fmt.Errorf("%w; choose another place", err)
	}
	// Making the folder is what claims it, so of two commands at once only one writes.
	if err := os.Mkdir(folder, 0o777); errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%s exists already; choose another name, or remove it", folder)
	} else if err != nil {
		return fmt.Errorf("%w; choose another name or place", err)
	}
	for name, content := range files {
		file := filepath.Join(folder, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o777), os.WriteFile(file, content, 0o666)); err != nil {
			return errors.Join(fmt.Errorf("cannot write %s: %w", folder, err), os.RemoveAll(folder))
		}
	}
	return nil
}

// missingParents lists the deepest first.
func missingParents(folder string) []string {
	var missing []string
	for parent := filepath.Dir(folder); parent != filepath.Dir(parent); parent = filepath.Dir(parent) {
		if _, err := os.Lstat(parent); err == nil {
			break
		}
		missing = append(missing, parent)
	}
	return missing
}

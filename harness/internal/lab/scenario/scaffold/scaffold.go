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
	// Folder is written so that it cannot be mistaken for the name of a built-in scenario.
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
	return Result{
		Folder: folder,
		Files:  slices.Sorted(maps.Keys(files)),
		Next:   []string{"repro run " + shellescape.Quote(folder)},
	}, nil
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
	if err != nil {
		return nil, err
	}
	// A built-in scenario that was started with 'repro new' may have such a line already.
	text := string(files[scenarioFile])
	if strings.HasPrefix(text, "# yaml-language-server:") {
		_, text, _ = strings.Cut(text, "\n")
	}
	files[scenarioFile] = []byte(schemaLine + text)
	files[schemaFile] = schema
	return files, nil
}

func create(folder string, files map[string][]byte) (err error) {
	parents := missingParents(folder)
	defer func() {
		if err == nil {
			return
		}
		for _, parent := range parents {
			_ = os.Remove(parent) // This fails if it was never made, or if somebody else has put something in it.
		}
	}()
	if err := os.MkdirAll(filepath.Dir(folder), 0o777); err != nil {
		return fmt.Errorf("%w; choose another place", err)
	}
	// Making the folder is what claims it, so of two commands at once only one writes.
	err = os.Mkdir(folder, 0o777)
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%s exists already; choose another name, or remove it", folder)
	}
	if err != nil {
		return fmt.Errorf("%w; choose another name or place", err)
	}
	for name, content := range files {
		file := filepath.Join(folder, name)
		if err := writeFile(file, content); err != nil {
			return errors.Join(fmt.Errorf("cannot write %s: %w", folder, err), os.RemoveAll(folder))
		}
	}
	return nil
}

func writeFile(file string, content []byte) error {
	if err := os.MkdirAll(filepath.Dir(file), 0o777); err != nil {
		return err
	}
	return os.WriteFile(file, content, 0o666)
}

// missingParents lists the parents of a folder that do not exist, the deepest first.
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

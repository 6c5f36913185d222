package manifest

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

const stdinName = "<stdin>"

type form int

const (
	plainFile form = iota
	standardInput
	kustomization
	chart
)

// An input is one thing to read or render.
type input struct {
	form form
	// path is a kustomization's file, but a chart's folder or archive.
	path string
	// foundIn is the folder that was searched for it. It is empty if the user named the input itself.
	foundIn string
}

func (in input) read(ctx context.Context, source Source) ([]Object, error) {
	var content []byte
	var err error
	switch in.form {
	case kustomization:
		return kustomize(ctx, in, source)
	case chart:
		objects, err := helm(ctx, in.path, source)
		return Input{input: in}.mark(objects), err
	case standardInput:
		if source.Stdin == nil {
			return nil, errors.New("there is no standard input to read for -: name a file instead")
		}
		content, err = readText(in.path, source.Stdin)
	case plainFile:
		content, err = source.Unsaved.readFile(in.path, readText)
	}
	if err != nil {
		return nil, err
	}
	objects, err := decoder{namespace: source.Namespace, lenient: in.foundIn != ""}.file(in.path, content)
	return Input{input: in}.mark(objects), err
}

func findInputs(ctx context.Context, paths []string) ([]input, error) {
	var all []input
	for _, path := range paths {
		inputs, err := inputsAt(ctx, path)
		if err != nil {
			return nil, err
		}
		all = append(all, inputs...)
	}
	return all, nil
}

func inputsAt(ctx context.Context, path string) ([]input, error) {
	if path == "-" {
		return []input{{form: standardInput, path: stdinName}}, nil
	}
	info, err := os.Stat(path)
	switch {
	case err != nil && strings.Contains(path, "://"):
		return nil, fmt.Errorf("%s: addresses are not fetched: download it first, or pipe it to -", path)
	case err != nil:
		return nil, unreadable(path, err)
	case info.IsDir():
		if in, ok := renderable(path); ok {
			return []input{in}, nil
		}
		w := walk{root: path, visited: map[string]bool{}}
		err := w.folder(ctx, path)
		return installable(w.found), err
	case slices.Contains(kustomizationNames, filepath.Base(path)):
		return []input{{form: kustomization, path: filepath.Clean(path)}}, nil
	case filepath.Base(path) == chartFile:
		return []input{{form: chart, path: filepath.Dir(path)}}, nil
	case strings.HasSuffix(path, ".tgz") || strings.HasSuffix(path, ".tar.gz"):
		return []input{{form: chart, path: path}}, nil
	}
	return []input{{form: plainFile, path: path}}, nil
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

// renderable prefers a chart, since a kustomization beside one works on the chart's output.
func renderable(folder string) (input, bool) {
	if isFile(filepath.Join(folder, chartFile)) {
		return input{form: chart, path: folder}, true
	}
	file, ok := kustomizationIn(folder)
	return input{form: kustomization, path: file}, ok
}

// realPath is the same for every way to name one file.
func realPath(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		path = resolved
	}
	return path
}

func hasManifestExtension(path string) bool {
	return slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(filepath.Ext(path)))
}

// A walk searches a folder for inputs. It follows links, and enters each folder once.
type walk struct {
	root    string
	visited map[string]bool
	found   []input
}

func (w *walk) folder(ctx context.Context, folder string) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	target := realPath(folder)
	if w.visited[target] {
		return nil
	}
	w.visited[target] = true
	if in, ok := renderable(folder); ok {
		in.foundIn = w.root
		w.found = append(w.found, in)
		return nil
	}
	entries, err := os.ReadDir(folder)
	if err != nil {
		return unreadable(folder, err)
	}
	for _, entry := range entries {
		path := filepath.Join(folder, entry.Name())
		hidden := strings.HasPrefix(entry.Name(), ".")
		info, err := os.Stat(path)
		switch {
		case err != nil:
			// Editors lock a file with a hidden link that leads nowhere.
			if hasManifestExtension(path) && !hidden {
				return unreadable(path, err)
			}
		case info.IsDir() && !hidden:
			if err := w.folder(ctx, path); err != nil {
				return err
			}
		case info.Mode().IsRegular() && hasManifestExtension(path):
			w.found = append(w.found, input{form: plainFile, path: path, foundIn: w.root})
		}
	}
	return nil
}

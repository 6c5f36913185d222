package manifest

import (
	"bytes"
	"cmp"
	"io"
	"path/filepath"
	"slices"
	"strings"
)

// Unsaved has the content of edited files, by their FileID.
type Unsaved map[string][]byte

// FileID is the same for every way to name one file.
func FileID(path string) string { return realPath(path) }

func (u Unsaved) readFile(path string, read func(string, io.Reader) ([]byte, error)) ([]byte, error) {
	if content, isEdited := u[FileID(path)]; isEdited {
		return read(path, bytes.NewReader(content))
	}
	return readFile(path, read)
}

// An Input is the file, kustomization or chart that an object came from.
type Input struct {
	input
	// read has the files that kustomize read.
	read []string
}

// Input returns what Read found the object in. The objects of one input have the same pointer.
func (o Object) Input() *Input { return o.input }

func (in Input) mark(objects []Object) []Object {
	for i := range objects {
		objects[i].input = &in
	}
	return objects
}

// Path is that of a plain file, of a kustomization's own file, or of a chart.
func (in Input) Path() string { return in.path }

// IsChart reports whether Helm rendered the objects.
func (in Input) IsChart() bool { return in.form == chart }

// IsKustomization reports whether kustomize rendered the objects.
func (in Input) IsKustomization() bool { return in.form == kustomization }

// IsStdin reports whether the objects came from standard input.
func (in Input) IsStdin() bool { return in.form == standardInput }

// OwnFiles lists the files of a kustomization that lie in the folder that the user named, in the order in which they were read.
// That leaves out remote bases, and those that other overlays may share.
func (in Input) OwnFiles() []string {
	named := realPath(cmp.Or(in.foundIn, filepath.Dir(in.path)))
	prefix := strings.TrimSuffix(named, string(filepath.Separator)) + string(filepath.Separator)
	return slices.DeleteFunc(slices.Clone(in.read), func(file string) bool {
		isInside := file == in.path || strings.HasPrefix(realPath(file), prefix)
		return !isInside || !isFile(file)
	})
}

// IsKustomizationFile reports whether a file has one of the names that kustomize looks for.
func IsKustomizationFile(path string) bool {
	return slices.Contains(kustomizationNames, filepath.Base(path))
}

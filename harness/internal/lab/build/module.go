package build

import (
	"context"
	"debug/buildinfo"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/ccm-repro/ccm-repro/harness/internal/lab/build/cache"
)

// Program is a real program that was built from a module.
type Program struct {
	// Key is a digest of all that it was built from.
	Key string
	// File is the executable, in the cache.
	File string
	// Origin is its package, with the version if the module has one.
	Origin string
}

// BuiltInModule returns a module that comes with repro. It is beside the binary in a release's archive, or else in the source.
func BuiltInModule(ctx context.Context, folder string) (fs.FS, error) {
	if shipped := besideRepro(folder); shipped != "" {
		return os.DirFS(shipped), nil
	}
	const advice = "set REPRO_SOURCE to a checkout that has it, or run repro from a release's archive"
	source, err := Source(ctx)
	if err != nil {
		return nil, fmt.Errorf("the module %s was not found: %s (%w)", folder, advice, err)
	}
	files := os.DirFS(filepath.Join(source, folder))
	if _, err := fs.Stat(files, "go.mod"); err != nil {
		return nil, fmt.Errorf("%s has no module %s, and 'go install' brings none: %s", source, folder, advice)
	}
	return files, nil
}

// CompileModule builds a package as a module pins it, unless the cache has the program.
func CompileModule(ctx context.Context, module fs.FS, pkg, architecture string, note func(string)) (Program, error) {
	const executable = "program"
	key, err := cache.Key(module, []string{"."}, pkg, architecture)
	if err != nil {
		return Program{}, err
	}
	shown := pkg
	if pkg == "." {
		shown = "the module's program"
	}
	waiting := func() { note("waiting for another run to compile " + shown) }
	folder, err := cache.Entry(ctx, "modules", key, waiting, func(folder string) error {
		if _, err := exec.LookPath("go"); err != nil {
			return errors.New("it is built with Go, which is not on the PATH: install it, or give an image with --image")
		}
		note("compiling " + shown + ", which takes minutes the first time")
		source := filepath.Join(folder, "source")
		if err := os.CopyFS(source, module); err != nil {
			return err
		}
		// The default mode would also take a package that is not a program.
		args := []string{"-mod=readonly", "-buildmode=exe", "-o", filepath.Join(folder, executable), pkg}
		if err := compile(ctx, source, architecture, note, args...); err != nil {
			return err
		}
		return os.RemoveAll(source)
	})
	if err != nil {
		return Program{}, fmt.Errorf("compiling %s: %w", pkg, err)
	}
	program := Program{Key: key, File: filepath.Join(folder, executable)}
	program.Origin, err = originOf(program.File)
	return program, err
}

// originOf asks the executable itself, which knows what go.mod made of the package.
func originOf(executable string) (string, error) {
	info, err := buildinfo.ReadFile(executable)
	if err != nil {
		return "", err
	}
	const noVersion = "(devel)"
	replacement := info.Main.Replace
	switch {
	case replacement != nil && replacement.Version == noVersion:
		return info.Path + " => " + replacement.Path, nil
	case replacement != nil:
		return info.Path + " => " + replacement.Path + "@" + replacement.Version, nil
	case info.Main.Version == noVersion:
		return info.Path, nil
	}
	return info.Path + "@" + info.Main.Version, nil
}

package build

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/ccm-repro/ccm-repro/harness/internal/lab/build/cache"
)

// Programs holds the Linux programs that run in clusters.
type Programs struct {
	Architecture string
	folder       string
}

var programFolders = []string{"images/ccm", "images/cloud", "images/cni", "images/machine-controller", "images/workload"}

// Read returns the executable that was built from a folder of images/.
func (p Programs) Read(name string) ([]byte, error) {
	content, err := os.ReadFile(filepath.Join(p.folder, name))
	if err != nil {
		return nil, fmt.Errorf("a stand-in is missing: %w; run this again, or unpack repro's archive again", err)
	}
	return content, nil
}

// Shipped returns the folder in which a release's archive has the programs, or "".
func Shipped(architecture string) string {
	executable, err := os.Executable()
	if err != nil {
		return ""
	}
	executable, err = filepath.EvalSymlinks(executable)
	if err != nil {
		return ""
	}
	folder := filepath.Join(filepath.Dir(executable), "stand-ins", "linux-"+architecture)
	if _, err := os.Stat(folder); err != nil {
		return ""
	}
	return folder
}

// CompilePrograms compiles the programs unless they came with repro or the cache has them.
func CompilePrograms(ctx context.Context, architecture string, note func(string)) (Programs, error) {
	if folder := Shipped(architecture); folder != "" {
		return Programs{Architecture: architecture, folder: folder}, nil
	}
	source, err := Source(ctx)
	if err != nil {
		return Programs{}, err
	}
	inputs := append([]string{"go.mod", "images/internal"}, programFolders...)
	key, err := cache.Key(os.DirFS(source), inputs, architecture)
	if err != nil {
		return Programs{}, err
	}
	waiting := func() { note("waiting for another run to compile the stand-ins") }
	folder, err := cache.Entry(ctx, "programs", key, waiting, func(folder string) error {
		note("compiling the stand-ins, which takes minutes the first time")
		args := []string{"go", "build", "-buildvcs=false", "-ldflags=-s -w", "-o", folder}
		for _, program := range programFolders {
			args = append(args, "./"+program)
		}
		return runBuildCommand(ctx, source, []string{"GOOS=linux", "GOARCH=" + architecture}, note, args...)
	})
	if err != nil {
		return Programs{}, fmt.Errorf("compiling the stand-ins: %w", err)
	}
	return Programs{Architecture: architecture, folder: folder}, nil
}

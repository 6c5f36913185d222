package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/tarball"

	"github.com/ccm-repro/ccm-repro/harness/internal/lab/build"
	"github.com/ccm-repro/ccm-repro/harness/internal/lab/cluster"
	"github.com/ccm-repro/ccm-repro/harness/internal/lab/host/engine"
	"github.com/ccm-repro/ccm-repro/harness/internal/lab/scenario"
)

// prepare warms the caches, and writes all that the script starts from, so that neither is timed.
func prepare(ctx context.Context, folder, scripted string) (engineName string, err error) {
	note := func(text string) { fmt.Fprintln(os.Stderr, text) }
	var spec cluster.Spec
	spec.Scenario, err = scenario.Open(scripted)
	if err != nil {
		return "", err
	}
	spec.Engine, err = engine.Detect(ctx)
	if err != nil {
		return "", err
	}
	spec.Image, err = build.EnsureNodeImage(ctx, spec.Engine, "", build.Kubernetes{}, note)
	if err != nil {
		return "", err
	}
	spec.Programs, err = build.CompilePrograms(ctx, spec.Engine.Architecture, note)
	if err != nil {
		return "", err
	}
	if err := writeFiles(spec, folder); err != nil {
		return "", err
	}
	return spec.Engine.Name, writeImages(spec, filepath.Join(folder, "images.tar"))
}

func writeFiles(spec cluster.Spec, folder string) error {
	config, err := spec.KindConfig()
	if err != nil {
		return err
	}
	cloud, err := spec.Programs.Read("cloud")
	if err != nil {
		return err
	}
	files := map[string][]byte{"kind.yaml": config, "cloud": cloud, "manifests/cni.yaml": cluster.DefaultCNI(false)}
	for _, step := range spec.Scenario.Install {
		if step.Apply != "" {
			files["manifests/"+step.Apply] = step.Manifest
		}
	}
	if err := os.Mkdir(filepath.Join(folder, "manifests"), 0o700); err != nil {
		return err
	}
	for file, content := range files {
		if err := os.WriteFile(filepath.Join(folder, file), content, 0o600); err != nil {
			return err
		}
	}
	return nil
}

func writeImages(spec cluster.Spec, file string) error {
	standIns, err := spec.StandIns()
	if err != nil {
		return err
	}
	images := map[name.Reference]v1.Image{}
	for reference, image := range standIns {
		tag, err := name.NewTag(reference)
		if err != nil {
			return err
		}
		images[tag] = image
	}
	return tarball.MultiRefWriteToFile(file, images)
}

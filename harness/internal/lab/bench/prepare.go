package main

import (
	"context"
	"errors"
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
	if spec.Scenario, err = scenario.Open(scripted); err != nil {
		return "", err
	}
	if spec.Engine, err = engine.Detect(ctx); err != nil {
		return "", err
	}
	if spec.Image, err = build.EnsureNodeImage(ctx, spec.Engine, "", build.Kubernetes{}, note); err != nil {
		return "", err
	}
	if spec.Programs, err = build.BuildPrograms(ctx, spec.Engine.Architecture, note); err != nil {
		return "", err
	}
	config, configErr := spec.KindConfig()
	cloud, cloudErr := spec.Programs.Read("cloud")
	files := map[string][]byte{"kind.yaml": config, "cloud": cloud, "manifests/cni.yaml": cluster.DefaultCNI(false)}
	for _, step := range spec.Scenario.Install {
		if step.Apply != "" {
			files["manifests/"+step.Apply] = step.Manifest
		}
	}
	problems := []error{configErr, cloudErr, os.Mkdir(filepath.Join(folder, "manifests"), 0o700), writeImages(spec, filepath.Join(folder, "images.tar"))}
	for file, content := range files {
		problems = append(problems, os.WriteFile(filepath.Join(folder, file), content, 0o600))
	}
	return spec.Engine.Name, errors.Join(problems...)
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

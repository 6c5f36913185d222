package run

import (
	"context"
	"fmt"
	"io/fs"

	"github.com/ccm-repro/ccm-repro/harness/internal/lab/build"
	"github.com/ccm-repro/ccm-repro/harness/internal/lab/cluster"
	"github.com/ccm-repro/ccm-repro/harness/internal/lab/scenario"
)

// An imageError means that a real image cannot be had. That says nothing about the scenarios that do without it.
type imageError struct {
	image string
	err   error
}

func (e imageError) Error() string { return fmt.Sprintf("the image %s: %v", e.image, e.err) }

func (e imageError) Unwrap() error { return e.err }

// prepareRealImages builds, pulls or checks each image of a scenario that is not a stand-in, and notes where it came from.
func (r *run) prepareRealImages(ctx context.Context, s *scenario.Scenario) error {
	r.spec.Modules = cluster.Modules{}
	r.result.RealImages = []string{}
	r.result.Origins = map[string]Origin{}
	for _, image := range s.Images {
		_, isReplaced := build.Replacing(r.Own, image.Name)
		if !isReplaced && !image.IsReal() {
			continue
		}
		origin, err := r.prepareRealImage(ctx, image)
		if err != nil {
			return imageError{image: image.Name, err: err}
		}
		r.result.RealImages = append(r.result.RealImages, image.Name)
		r.result.Origins[image.Name] = origin
	}
	return nil
}

func (r *run) prepareRealImage(ctx context.Context, image scenario.Image) (Origin, error) {
	own, isReplaced := build.Replacing(r.Own, image.Name)
	switch {
	case isReplaced:
		return Origin{Source: Given, From: own.Source}, own.CheckContent(ctx, r.spec.Engine, image.Name)
	case image.Published:
		return Origin{Source: Published, From: image.Name}, build.EnsurePublished(ctx, r.spec.Engine, image.Name, r.Progress.Note)
	case image.Archive != "":
		_, err := build.OpenArchive(image.ArchivePath, image.Name, r.spec.Engine.Architecture)
		return Origin{Source: Archive, From: image.Archive}, err
	}
	files, err := moduleFiles(ctx, *image.Module)
	if err != nil {
		return Origin{}, err
	}
	program, err := build.CompileModule(ctx, files, image.Module.Package, r.spec.Engine.Architecture, r.Progress.Note)
	r.spec.Modules[image.Name] = program
	return Origin{Source: Module, From: program.Origin}, err
}

func moduleFiles(ctx context.Context, module scenario.Module) (fs.FS, error) {
	if module.IsBuiltIn() {
		return build.BuiltInModule(ctx, module.Folder)
	}
	return module.FS(), nil
}

func (r *run) describePreparing() string {
	if len(r.scenario.RealImages()) > 0 {
		return "the node image, the stand-ins and the real programs"
	}
	return "the node image and the stand-ins"
}

func (r *run) describeInstalling() string {
	if len(r.result.RealImages) > 0 {
		return "the workloads, with stand-ins for the images that are not real"
	}
	return "the workloads, as stand-ins under their real names"
}

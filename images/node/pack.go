package main

import (
	"context"
	"runtime"

	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
)

const searchPath = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"

func (b build) pack(ctx context.Context) error {
	return b.writeImage(ctx, b.root(), v1.Config{
		Entrypoint: []string{"/" + entrypoint, "/sbin/init"},
		Env:        []string{"container=docker"},
		StopSignal: "SIGRTMIN+3",
	}, b.tag, b.output)
}

// writeImage archives a folder as an image of one layer.
func (b build) writeImage(ctx context.Context, folder string, config v1.Config, reference, archive string) error {
	tag, err := name.NewTag(reference)
	if err != nil {
		return err
	}
	layerFile := b.scratch("layer.tar")
	if err := run(command(ctx, "tar", "--create", "--numeric-owner", "--file", layerFile, "--directory", folder, ".")); err != nil {
		return err
	}
	layer, err := openUncompressedLayer(layerFile)
	if err != nil {
		return err
	}
	config.Env = append(config.Env, "PATH="+searchPath)
	image, err := mutate.ConfigFile(empty.Image, &v1.ConfigFile{
		OS: "linux", Architecture: runtime.GOARCH, Config: config, RootFS: v1.RootFS{Type: "layers"},
	})
	if err != nil {
		return err
	}
	image, err = mutate.AppendLayers(image, layer)
	if err != nil {
		return err
	}
	return tarball.WriteToFile(archive, tag, image)
}

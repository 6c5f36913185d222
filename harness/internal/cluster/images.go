package cluster

import (
	"archive/tar"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/google/go-containerregistry/pkg/v1/static"
	"github.com/google/go-containerregistry/pkg/v1/types"

	"github.com/ccm-repro/ccm-repro/harness/internal/scenario"
	"github.com/ccm-repro/ccm-repro/harness/internal/supply"
)

const programFolder = "/opt/stand-in"

// Registry is the host and port, on this machine, of the registry that the nodes pull from.
func (c *Cluster) Registry() string { return c.control }

func (c *Cluster) pushImages(ctx context.Context) error {
	layers := map[string]v1.Layer{}
	for _, served := range slices.Concat([]scenario.Image{defaultCNIImage}, c.spec.Scenario.Images, c.served) {
		if i := slices.IndexFunc(c.spec.Own, func(own supply.OwnImage) bool { return own.Replaces(served.Name) }); i >= 0 {
			if err := c.pushOwn(ctx, served, c.spec.Own[i]); err != nil {
				return err
			}
			continue
		}
		program := served.Program
		if program == "job" {
			program = "workload"
		}
		if layers[program] == nil {
			content, err := c.spec.Programs.Read(program)
			if err != nil {
				return err
			}
			header := tar.Header{Name: path.Join(programFolder, program)[1:], Mode: 0o755, Size: int64(len(content))}
			if layers[program], err = layerOf(header, content); err != nil {
				return err
			}
		}
		if err := c.push(ctx, served, program, layers[program]); err != nil {
			return fmt.Errorf("serving %s: %w", served.Name, err)
		}
	}
	return nil
}

// Serve adds a real image to the registry, for the cluster's life.
func (c *Cluster) Serve(ctx context.Context, own supply.OwnImage) error {
	if err := own.Check(ctx, c.spec.Engine); err != nil {
		return err
	}
	c.spec.Own, c.served = append(c.spec.Own, own), append(c.served, scenario.Image{Name: own.Name})
	return c.pushOwn(ctx, scenario.Image{Name: own.Name}, own)
}

func (c *Cluster) pushOwn(ctx context.Context, served scenario.Image, own supply.OwnImage) error {
	image, err := own.Open(ctx, c.spec.Engine, c.record.folder)
	if err != nil {
		return err
	}
	target, err := name.NewTag(c.control+"/"+served.Path(), name.Insecure)
	if err != nil {
		return err
	}
	return remote.Write(target, image, remote.WithContext(ctx))
}

// Each image adds its command as a link, so that all names of a program share the one large layer.
func (c *Cluster) push(ctx context.Context, served scenario.Image, program string, programLayer v1.Layer) error {
	command := cmp.Or(served.Command, program)
	if !path.IsAbs(command) {
		command = path.Join("/bin", command)
	}
	link, err := layerOf(tar.Header{Typeflag: tar.TypeSymlink, Name: command[1:], Linkname: path.Join(programFolder, program), Mode: 0o777}, nil)
	if err != nil {
		return err
	}
	platform := v1.Platform{OS: "linux", Architecture: cmp.Or(served.Architecture, c.spec.Programs.Architecture)}
	base := mutate.ConfigMediaType(mutate.MediaType(empty.Image, types.OCIManifestSchema1), types.OCIConfigJSON)
	image, err := mutate.ConfigFile(base, &v1.ConfigFile{
		OS: platform.OS, Architecture: platform.Architecture, RootFS: v1.RootFS{Type: "layers"},
		Config: v1.Config{Entrypoint: []string{command}, Env: imageEnv(served, c.spec.Scenario.Cloud)},
	})
	if err != nil {
		return err
	}
	if image, err = mutate.AppendLayers(image, programLayer, link); err != nil {
		return err
	}
	target, err := name.NewTag(c.control+"/"+served.Path(), name.Insecure)
	if err != nil {
		return err
	}
	index := mutate.AppendManifests(empty.Index, mutate.IndexAddendum{Add: image, Descriptor: v1.Descriptor{Platform: &platform}})
	return remote.WriteIndex(target, index, remote.WithContext(ctx))
}

func imageEnv(served scenario.Image, cloud scenario.Cloud) []string {
	env := []string{"PATH=/bin"}
	switch served.Program {
	case "job":
		env = append(env, "STAND_IN_JOB=true")
	case "ccm":
		env = append(env, "STAND_IN_PROVIDER="+cloud.Provider, "STAND_IN_ENDPOINT="+served.Endpoint, "STAND_IN_FEATURE_GATES="+strings.Join(served.FeatureGates, " "))
		if served.Lenient {
			env = append(env, "STAND_IN_TOKEN="+cloud.Token, "STAND_IN_REJECTS="+strings.Join(served.Rejects, " "))
		}
		if served.Routes {
			env = append(env, "STAND_IN_ROUTES=true")
		}
	}
	return env
}

// Layers stay uncompressed: they only cross a local bridge, where gzip costs more than it saves.
func layerOf(header tar.Header, content []byte) (v1.Layer, error) {
	var archive bytes.Buffer
	writer := tar.NewWriter(&archive)
	if err := writer.WriteHeader(&header); err != nil {
		return nil, err
	}
	_, err := writer.Write(content)
	if err = errors.Join(err, writer.Close()); err != nil {
		return nil, err
	}
	return static.NewLayer(archive.Bytes(), types.OCIUncompressedLayer), nil
}

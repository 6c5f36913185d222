package cluster

import (
	"context"
	"fmt"
	"net/http"
	"slices"

	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/remote"

	"github.com/ccm-repro/ccm-repro/harness/internal/lab/build"
	"github.com/ccm-repro/ccm-repro/harness/internal/lab/scenario"
)

// Registry is the host and port, on this machine, of the registry that the nodes pull from.
func (c *Cluster) Registry() string { return c.control }

func (c *Cluster) tagOf(served scenario.Image) (name.Tag, error) {
	return name.NewTag(c.control+"/"+served.Path(), name.Insecure)
}

// digestStandIns does the slow part of pushImages that needs no node.
func (c *Cluster) digestStandIns(context.Context) error {
	standIns, err := c.spec.StandIns()
	for _, image := range standIns {
		if _, err := image.Digest(); err != nil {
			return err
		}
	}
	return err
}

// pushImages serves each stand-in as an index, so that containerd itself refuses another architecture.
func (c *Cluster) pushImages(ctx context.Context) error {
	standIns, err := c.spec.StandIns()
	if err != nil {
		return err
	}
	indexes := map[name.Reference]remote.Taggable{}
	for _, served := range slices.Concat([]scenario.Image{defaultCNIImage}, c.spec.Scenario.Images, c.served) {
		i := slices.IndexFunc(c.spec.Own, func(own build.OwnImage) bool { return own.Replaces(served.Name) })
		if i >= 0 {
			if err := c.pushOwn(ctx, served, c.spec.Own[i]); err != nil {
				return err
			}
			continue
		}
		target, err := c.tagOf(served)
		if err != nil {
			return err
		}
		if err := c.uploadLayers(ctx, served, standIns[served.Name]); err != nil {
			return fmt.Errorf("serving the stand-ins: %w", err)
		}
		platform := c.spec.platformOf(served)
		entry := mutate.IndexAddendum{Add: standIns[served.Name], Descriptor: v1.Descriptor{Platform: &platform}}
		indexes[target] = mutate.AppendManifests(empty.Index, entry)
	}
	if err := remote.MultiWrite(indexes, remote.WithContext(ctx)); err != nil {
		return fmt.Errorf("serving the stand-ins: %w", err)
	}
	return nil
}

// uploadLayers sends each layer in one request, which the registry streams to its disk. The
// library would send it in two, and have the registry hold it in memory between them.
func (c *Cluster) uploadLayers(ctx context.Context, served scenario.Image, image v1.Image) error {
	target, err := c.tagOf(served)
	if err != nil {
		return err
	}
	layers, err := image.Layers()
	if err != nil {
		return err
	}
	for _, layer := range layers {
		digest, err := layer.Digest()
		if err != nil {
			return err
		}
		if c.uploaded[digest] {
			continue
		}
		content, err := layer.Compressed()
		if err != nil {
			return err
		}
		path := "/v2/" + target.RepositoryStr() + "/blobs/uploads/?digest=" + digest.String()
		if _, err := c.requestCloud(ctx, http.MethodPost, path, content); err != nil {
			return err
		}
		c.uploaded[digest] = true
	}
	return nil
}

// Serve adds a real image to the registry, for the cluster's life.
func (c *Cluster) Serve(ctx context.Context, own build.OwnImage) error {
	if err := own.Check(ctx, c.spec.Engine); err != nil {
		return err
	}
	c.spec.Own = append(c.spec.Own, own)
	c.served = append(c.served, scenario.Image{Name: own.Name})
	return c.pushOwn(ctx, scenario.Image{Name: own.Name}, own)
}

func (c *Cluster) pushOwn(ctx context.Context, served scenario.Image, own build.OwnImage) error {
	image, err := own.Open(ctx, c.spec.Engine, c.record.folder)
	if err != nil {
		return err
	}
	return c.push(ctx, served, image)
}

func (c *Cluster) push(ctx context.Context, served scenario.Image, image v1.Image) error {
	target, err := c.tagOf(served)
	if err != nil {
		return err
	}
	return remote.Write(target, image, remote.WithContext(ctx))
}

// unpackPrograms has the first node unpack the large programs while the control plane starts. They come under
// names of their own, so each image of a scenario is still pulled, or not found, when its pod asks for it.
// A cluster that will be reused gets the CCM's even if its first scenario has none, since a reset keeps them.
func (c *Cluster) unpackPrograms(ctx context.Context) error {
	programs := []string{"cni"}
	hasCCM := slices.ContainsFunc(c.spec.Scenario.Images, func(image scenario.Image) bool { return image.Program == "ccm" })
	if hasCCM || c.spec.Reusable {
		programs = append(programs, "ccm")
	}
	script := ""
	for _, program := range programs {
		served := scenario.Image{Name: "ccm-repro.test/stand-in/layers:" + program, Program: program, Command: "unpacked"}
		image, err := c.spec.standIn(served)
		if err != nil {
			return err
		}
		if err := c.uploadLayers(ctx, served, image); err != nil {
			return err
		}
		if err := c.push(ctx, served, image); err != nil {
			return err
		}
		script += "crictl --timeout 1m pull " + served.Name + "\n"
	}
	_, err := c.Shell(ctx, scenario.NodeName(0), script)
	return err
}

package cluster

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path"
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
		if _, isWrapped := standIns[served.Name]; !isWrapped {
			if err := c.pushAsItIs(ctx, served); err != nil {
				return fmt.Errorf("serving %s: %w", served.Name, err)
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
		upload := "/v2/" + target.RepositoryStr() + "/blobs/uploads/?digest=" + digest.String()
		if _, err := c.requestCloud(ctx, http.MethodPost, upload, content); err != nil {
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
	// It comes first, so that it is served even if an earlier image has its name.
	c.spec.Own = slices.Concat([]build.OwnImage{own}, c.spec.Own)
	c.served = append(c.served, scenario.Image{Name: own.Name})
	return c.pushAsItIs(ctx, scenario.Image{Name: own.Name})
}

// pushAsItIs serves an image from the engine or from an archive.
func (c *Cluster) pushAsItIs(ctx context.Context, served scenario.Image) (err error) {
	scratch, err := os.MkdirTemp(c.record.folder, "image-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(scratch)) }()
	image, err := c.spec.open(ctx, served, scratch)
	if err != nil {
		return err
	}
	return c.push(ctx, served, image)
}

func (s Spec) open(ctx context.Context, served scenario.Image, scratch string) (v1.Image, error) {
	own, isReplaced := build.Replacing(s.Own, served.Name)
	switch {
	case isReplaced:
		return own.Open(ctx, s.Engine, served.Name, scratch)
	case served.Published:
		return build.OpenInEngine(ctx, s.Engine, served.Name, scratch)
	}
	return build.OpenArchive(served.ArchivePath, served.Name, s.Engine.Architecture)
}

func (c *Cluster) push(ctx context.Context, served scenario.Image, image v1.Image) error {
	target, err := c.tagOf(served)
	if err != nil {
		return err
	}
	if err := c.uploadLayers(ctx, served, image); err != nil {
		return err
	}
	return remote.Write(target, image, remote.WithContext(ctx))
}

// unpackPrograms has the first node unpack the scenario's large programs while Kubernetes starts. They come under
// names of their own, so each image of a scenario is still pulled, or not found, when its pod asks for it.
// A reset keeps them, so a cluster unpacks each program once, for the first scenario that has it.
func (c *Cluster) unpackPrograms(ctx context.Context) error {
	script := ""
	for _, wrapped := range c.spec.wrappedImages() {
		isLarge := wrapped.Module != nil || wrapped.Program == "ccm" || wrapped.Program == "cni"
		p := c.spec.programOf(wrapped)
		if !isLarge || c.unpacked[p.file] {
			continue
		}
		served := scenario.Image{Name: "ccm-repro.test/stand-in/layers:" + path.Base(p.inImage), Command: "unpacked"}
		image, err := c.spec.wrap(served, p)
		if err != nil {
			return err
		}
		if err := c.push(ctx, served, image); err != nil {
			return err
		}
		c.unpacked[p.file] = true
		script += "unpack " + served.Name + "\n"
	}
	if script == "" {
		return nil
	}
	_, err := c.callOnNode(ctx, scenario.NodeName(0), script, nil)
	return err
}

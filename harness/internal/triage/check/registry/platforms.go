package registry

import (
	"slices"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/remote"
)

func platformsOf(manifest *remote.Descriptor) ([]string, error) {
	switch {
	case manifest.MediaType.IsIndex():
		index, err := manifest.ImageIndex()
		if err != nil {
			return nil, err
		}
		platforms, err := indexPlatforms(index)
		slices.Sort(platforms)
		return slices.Compact(platforms), err
	case manifest.MediaType.IsImage():
		image, err := manifest.Image()
		if err != nil {
			return nil, err
		}
		return imagePlatforms(image)
	default:
		return nil, nil
	}
}

func indexPlatforms(index v1.ImageIndex) ([]string, error) {
	manifest, err := index.IndexManifest()
	if err != nil {
		return nil, err
	}
	var platforms []string
	for _, entry := range manifest.Manifests {
		more, err := entryPlatforms(index, entry)
		if err != nil {
			return nil, err
		}
		platforms = append(platforms, more...)
	}
	return platforms, nil
}

// entryPlatforms looks inside an entry that names no platform, since a runtime may still pick it.
func entryPlatforms(index v1.ImageIndex, entry v1.Descriptor) ([]string, error) {
	switch {
	case entry.Annotations["vnd.docker.reference.type"] == "attestation-manifest":
		return nil, nil
	case entry.Platform != nil:
		return platformName(entry.Platform.OS, entry.Platform.Architecture), nil
	case entry.MediaType.IsIndex():
		inner, err := index.ImageIndex(entry.Digest)
		if err != nil {
			return nil, err
		}
		return indexPlatforms(inner)
	case entry.MediaType.IsImage():
		image, err := index.Image(entry.Digest)
		if err != nil {
			return nil, err
		}
		return imagePlatforms(image)
	default:
		return nil, nil
	}
}

func imagePlatforms(image v1.Image) ([]string, error) {
	manifest, err := image.Manifest()
	// Charts and signatures are stored as images too, but their config is something else.
	if err != nil || !manifest.Config.MediaType.IsConfig() {
		return nil, err
	}
	config, err := image.ConfigFile()
	if err != nil {
		return nil, err
	}
	return platformName(config.OS, config.Architecture), nil
}

// platformName leaves out unknown/unknown, which builders give to what must never be run.
func platformName(os, architecture string) []string {
	isKnown := func(part string) bool { return part != "" && part != "unknown" }
	if !isKnown(os) || !isKnown(architecture) {
		return nil
	}
	return []string{os + "/" + architecture}
}

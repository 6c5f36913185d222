package build

import (
	"encoding/json"
	"fmt"
	"slices"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/partial"
	"github.com/google/go-containerregistry/pkg/v1/types"
)

// A savedImage is one in an archive. Its layers are served as they lie there, where the library's own reader would gzip them twice.
type savedImage struct {
	names        []string
	architecture string
	config       *tarEntry
	layers       []*tarEntry
}

func (s *savedImage) isNamed(wanted string) bool {
	return slices.ContainsFunc(s.names, func(name string) bool { return OwnImage{Name: name}.Replaces(wanted) })
}

// MediaType implements partial.CompressedImageCore.
func (*savedImage) MediaType() (types.MediaType, error) { return types.OCIManifestSchema1, nil }

// RawConfigFile implements partial.CompressedImageCore.
func (s *savedImage) RawConfigFile() ([]byte, error) { return s.config.read() }

// RawManifest implements partial.CompressedImageCore.
func (s *savedImage) RawManifest() ([]byte, error) {
	manifest := v1.Manifest{SchemaVersion: 2, MediaType: types.OCIManifestSchema1, Config: s.config.descriptor}
	manifest.Config.MediaType = types.OCIConfigJSON
	for _, layer := range s.layers {
		manifest.Layers = append(manifest.Layers, layer.descriptor)
	}
	return json.Marshal(manifest)
}

// LayerByDigest implements partial.CompressedImageCore.
func (s *savedImage) LayerByDigest(digest v1.Hash) (partial.CompressedLayer, error) {
	for _, layer := range s.layers {
		if layer.descriptor.Digest == digest {
			return layer, nil
		}
	}
	return nil, fmt.Errorf("the image has no layer %s", digest)
}

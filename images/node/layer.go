package main

import (
	"io"
	"os"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/types"
)

// A plainLayer is a tar file that stays uncompressed. It never leaves this machine, and the library's
// own would have a first run spend half a minute on packing and unpacking it.
type plainLayer struct {
	file   string
	digest v1.Hash
	size   int64
}

func openPlainLayer(file string) (v1.Layer, error) {
	layer := plainLayer{file: file}
	content, err := layer.Uncompressed()
	if err != nil {
		return nil, err
	}
	defer content.Close()
	layer.digest, layer.size, err = v1.SHA256(content)
	return layer, err
}

func (l plainLayer) Uncompressed() (io.ReadCloser, error) { return os.Open(l.file) }
func (l plainLayer) Compressed() (io.ReadCloser, error)   { return l.Uncompressed() }
func (l plainLayer) Digest() (v1.Hash, error)             { return l.digest, nil }
func (l plainLayer) DiffID() (v1.Hash, error)             { return l.digest, nil }
func (l plainLayer) Size() (int64, error)                 { return l.size, nil }
func (plainLayer) MediaType() (types.MediaType, error)    { return types.DockerUncompressedLayer, nil }

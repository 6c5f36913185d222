package main

import (
	"io"
	"os"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/types"
)

// An uncompressedLayer is a plain tar file. The image never leaves this machine, and with the library's
// own layer type a first run would spend half a minute on compressing and decompressing it.
type uncompressedLayer struct {
	file   string
	digest v1.Hash
	size   int64
}

func openUncompressedLayer(file string) (v1.Layer, error) {
	layer := uncompressedLayer{file: file}
	content, err := layer.Uncompressed()
	if err != nil {
		return nil, err
	}
	defer content.Close()
	layer.digest, layer.size, err = v1.SHA256(content)
	return layer, err
}

func (l uncompressedLayer) Uncompressed() (io.ReadCloser, error) { return os.Open(l.file) }
func (l uncompressedLayer) Compressed() (io.ReadCloser, error)   { return l.Uncompressed() }
func (l uncompressedLayer) Digest() (v1.Hash, error)             { return l.digest, nil }
func (l uncompressedLayer) DiffID() (v1.Hash, error)             { return l.digest, nil }
func (l uncompressedLayer) Size() (int64, error)                 { return l.size, nil }
func (uncompressedLayer) MediaType() (types.MediaType, error) {
	return types.DockerUncompressedLayer, nil
}

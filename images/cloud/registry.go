package main

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"log"
	"net/http"
	"os"
	"path/filepath"

	"github.com/google/go-containerregistry/pkg/registry"
	v1 "github.com/google/go-containerregistry/pkg/v1"
)

func newRegistry(folder string) http.Handler {
	disk := registry.NewDiskBlobHandler(folder)
	store := blobStore{disk, disk.(registry.BlobPutHandler), folder}
	return registry.New(registry.WithBlobHandler(store), registry.Logger(log.New(io.Discard, "", 0)))
}

type blobStore struct {
	registry.BlobHandler
	registry.BlobPutHandler
	folder string
}

// Stat trusts the digest that was checked on upload. The library would digest the whole blob again for each request.
func (s blobStore) Stat(_ context.Context, _ string, digest v1.Hash) (int64, error) {
	info, err := os.Stat(filepath.Join(s.folder, digest.Algorithm, digest.Hex))
	if errors.Is(err, fs.ErrNotExist) {
		return 0, registry.ErrNotFound
	}
	if err != nil {
		return 0, err
	}
	return info.Size(), nil
}

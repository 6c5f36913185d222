package snapshot

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"os"
	"path/filepath"
)

// FileVersion marks a saved snapshot. Every version starts with FileFamily.
const (
	FileFamily  = "ccm-repro/snapshot/"
	FileVersion = FileFamily + "v1"
)

// File is a snapshot as Save writes it.
type File struct {
	APIVersion string `json:"apiVersion"`
	*Snapshot
}

// Save writes the snapshot as gzipped JSON.
func (s *Snapshot) Save(path string) error {
	var compressed bytes.Buffer
	writer := gzip.NewWriter(&compressed)
	if err := json.NewEncoder(writer).Encode(File{FileVersion, s}); err != nil {
		return err
	}
	if err := writer.Close(); err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o750); err != nil {
		return err
	}
	return os.WriteFile(path, compressed.Bytes(), 0o600)
}
